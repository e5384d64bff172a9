#pragma once

#include "shader_vm/kernel.h"

namespace tessera::vm::interpreter {

// A kernel that needs no executable memory. The program need not be optimized.
std::unique_ptr<Kernel> compile(const Program& program, Isa isa);

}  // namespace tessera::vm::interpreter
