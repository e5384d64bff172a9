#pragma once

#include "shader_vm/program.h"

namespace tessera::vm::interpreter {

// The same program, reordered so that as many instructions as possible come straight after an argument that
// nothing else uses. Such an argument passes through the accumulator and is never stored.
Program chainSingleUses(const Program& program);

}  // namespace tessera::vm::interpreter
