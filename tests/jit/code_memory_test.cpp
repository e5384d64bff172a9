#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <fstream>
#include <thread>

#include "jit/support.h"

namespace tessera::vm {
namespace {

Program storeLaneIndex() {
    return build([] { store(argument(0, kItemBytes), laneIndex()); });
}

size_t mappedBytes(const std::string& permissions) {
    std::ifstream maps("/proc/self/maps");
    size_t total = 0;
    size_t start = 0;
    size_t end = 0;
    char dash = 0;
    for (std::string found, rest;
         maps >> std::hex >> start >> dash >> end >> found && std::getline(maps, rest);) {
        if (found.starts_with(permissions)) total += end - start;
    }
    return total;
}

// Makes this process's own mprotect fail for executable memory, as a strict sandbox does.
bool refuseExecutableMemory() {
    std::array<sock_filter, 6> filter{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args) + 2 * sizeof(uint64_t)),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog program{filter.size(), filter.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

using CodeMemory = JitTest;

TEST_P(CodeMemory, IsNeverWritableAndGoesWithItsKernel) {
    const size_t before = mappedBytes("r-x");
    std::vector<std::unique_ptr<Kernel>> kernels(50);
    for (auto& kernel : kernels) kernel = compiled(storeLaneIndex());
    EXPECT_GT(mappedBytes("r-x"), before);
    EXPECT_EQ(mappedBytes("rwx"), 0);
    kernels.clear();
    EXPECT_EQ(mappedBytes("r-x"), before);
}

TEST_P(CodeMemory, WhenRefusedOldKernelsRunAndNewOnesAreInterpreted) {
    const auto works = [](const Kernel& kernel) {
        std::array<int, kLanes> lanes{};
        return run(kernel, {lanes.data()}, 1) && lanes.back() == kLanes - 1;
    };
    const auto survivesRefusal = [&] {
        const auto old = compiled(storeLaneIndex());
        return refuseExecutableMemory() && !compiled(storeLaneIndex()) && works(*old) &&
               works(*compile(storeLaneIndex(), Backend::Jit, GetParam().isa));
    };
    EXPECT_EXIT(_exit(survivesRefusal() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_P(CodeMemory, AKernelWidensWhileOtherThreadsRunIt) {
    constexpr int kSteps = 100;  // One long chain, which gains from any width.
    const Program program = build([] {
        I32 sum = load<I32>(argument(0, kItemBytes));
        for (int step = 0; step < kSteps; ++step) sum = sum + laneIndex();
        store(argument(0, kItemBytes), sum);
    });
    const auto kernel = jit::compile(program, GetParam().isa);
    const size_t narrowBytes = mappedBytes("r-x");
    const auto runOften = [&] {
        constexpr int kItems = 7;
        constexpr int kCalls = jit::kItemsBeforeWidening / kItems;
        std::array<int, size_t{kItems} * kLanes> words{};
        for (int call = 0; call < kCalls; ++call) run(*kernel, {words.data()}, kItems);
        for (int i = 0; i < std::ssize(words); ++i) ASSERT_EQ(words[i], kCalls * kSteps * (i % kLanes));
    };
    std::thread other(runOften);
    runOften();
    other.join();
    EXPECT_GT(mappedBytes("r-x"), narrowBytes);
}

INSTANTIATE_TEST_SUITE_P(Jit, CodeMemory, kTargets, targetName);

}  // namespace
}  // namespace tessera::vm
