#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <span>

#include "base/float_mode.h"
#include "shader_vm/control_flow.h"
#include "shader_vm/jit/jit.h"
#include "shader_vm/memory.h"

namespace tessera::vm {

constexpr size_t kItemBytes = kLanes * sizeof(uint32_t);

struct Target {
    const char* name;
    Isa isa;
    int width;
};

inline const auto kTargets =
    testing::Values(Target{"Avx2x1", Isa::Avx2, 1}, Target{"Avx2x2", Isa::Avx2, 2},
                    Target{"Avx2x4", Isa::Avx2, 4}, Target{"Avx512x1", Isa::Avx512, 1},
                    Target{"Avx512x2", Isa::Avx512, 2}, Target{"Avx512x4", Isa::Avx512, 4});

inline std::string targetName(const testing::TestParamInfo<Target>& info) { return info.param.name; }

// Runs once for each shape of code that the JIT can make on this processor.
class JitTest : public testing::TestWithParam<Target> {
protected:
    void SetUp() override {
        if (bestIsa() < GetParam().isa) GTEST_SKIP() << "This processor lacks " << GetParam().name;
    }

    static std::unique_ptr<Kernel> compiled(const Program& program) {
        return jit::compile(program, GetParam().isa, GetParam().width);
    }
};

inline Program build(const std::function<void()>& emitBody) {
    Builder builder;
    emitBody();
    return builder.finish();
}

inline bool run(const Kernel& kernel, const Arguments& arguments, size_t items) {
    const ScopedFloatMode mode;
    return kernel.run(arguments, items);
}

// Words between two pages that fault. They touch one of the two, and both if they fill whole pages.
class GuardedWords {
public:
    GuardedWords(size_t count, bool touchEnd) {
        const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
        const size_t usable = (count * sizeof(uint32_t) + page - 1) / page * page;
        size_ = usable + 2 * page;
        mapping_ = static_cast<char*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        EXPECT_EQ(mprotect(mapping_ + page, usable, PROT_READ | PROT_WRITE), 0);
        char* first = mapping_ + page + (touchEnd ? usable - count * sizeof(uint32_t) : 0);
        words_ = {reinterpret_cast<uint32_t*>(first), count};
    }
    ~GuardedWords() { munmap(mapping_, size_); }
    GuardedWords(const GuardedWords&) = delete;
    GuardedWords& operator=(const GuardedWords&) = delete;

    std::span<uint32_t> words() const { return words_; }

private:
    char* mapping_;
    size_t size_;
    std::span<uint32_t> words_;
};

}  // namespace tessera::vm
