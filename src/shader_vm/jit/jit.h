// The back end that turns a program into machine code:
//   schedule -> interleave -> choose instructions -> allocate registers -> encode -> map as executable.
// Choosing and encoding belong to the processor's folder; the other steps know no instruction set.
#pragma once

#include <memory>

#include "shader_vm/kernel.h"

namespace tessera::vm::jit {

// By then, a kernel has lost about as much time by being narrow as it takes to compile it wide.
constexpr size_t kItemsBeforeWidening = 1 << 14;

// Null if there is no JIT for `isa` on this processor, or the system refuses executable memory.
std::unique_ptr<Kernel> compile(const Program& program, Isa isa);

// The same, but `width` vectors run side by side from the start: 1, 2 or 4.
std::unique_ptr<Kernel> compile(const Program& program, Isa isa, int width);

}  // namespace tessera::vm::jit
