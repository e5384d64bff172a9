// The back end that turns a program into machine code:
//   schedule -> choose instructions -> allocate registers -> encode -> map as executable.
// Choosing and encoding belong to the processor's folder; the other steps know no instruction set.
#pragma once

#include <memory>

#include "shader_vm/kernel.h"

namespace tessera::vm::jit {

// Whether a kernel runs two vectors side by side, so that each fills the other's waits: two items under
// AVX-512, or an item's two halves under AVX2.
enum class Pairing : uint8_t { WhereItPays, Never, Always };

// Null if there is no JIT for `isa` on this processor, or the system refuses executable memory.
std::unique_ptr<Kernel> compile(const Program& program, Isa isa, Pairing pairing = Pairing::WhereItPays);

}  // namespace tessera::vm::jit
