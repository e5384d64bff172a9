#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "base/settings.h"
#include "shader_vm/program.h"

namespace tessera::vm {

using Arguments = std::array<const void*, kMaxArguments>;

// A program made ready to run. Any number of threads may run it at once.
class Kernel {
public:
    virtual ~Kernel() = default;

    // Runs the program for `items` items. What is the same for all of them is computed once per call.
    // The thread must be in ScopedFloatMode. Returns false if AbortIf fired. Throws std::bad_alloc.
    virtual bool run(const Arguments& arguments, size_t items) const = 0;

    // Whether several items run at once. If so, no item of one call may read a word that another writes,
    // though they may use different lanes of one vector. If not, each item sees the writes of those before.
    virtual bool overlapsItems() const = 0;
};

// Compiles an optimized program. Where the JIT cannot get executable memory, the interpreter stands in.
std::unique_ptr<Kernel> compile(const Program& program, Backend backend, Isa isa);

}  // namespace tessera::vm
