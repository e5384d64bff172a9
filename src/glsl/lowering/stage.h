#pragma once

#include <span>

#include "glsl/lowering/layout.h"
#include "shader_vm/program.h"

namespace tessera::glsl {

// One word of one of the vertex shader's varyings.
struct VaryingWord {
    const Variable* variable = nullptr;
    int word = 0;
};

// The optimized IR of a whole stage. `varyings` are those that a vertex shader exports, in order.
vm::Program lowerStage(const StageLayout& layout, std::span<const VaryingWord> varyings = {});

}  // namespace tessera::glsl
