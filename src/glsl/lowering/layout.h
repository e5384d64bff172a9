#pragma once

#include <vector>

#include "glsl/ast.h"

namespace tessera::glsl {

struct SamplerSlot {
    int word = 0;  // Among the uniform words.
    int number = 0;
    BasicType type = BasicType::Sampler2D;
};

// Where the linker has put what one stage reads.
struct StageLayout {
    explicit StageLayout(const Shader& stage) : shader(stage), firstWords(stage.variableCount) {}

    const Shader& shader;
    // By Variable::number, for active globals: where a uniform or a fragment shader's varying starts,
    // or four times an attribute's location.
    std::vector<int> firstWords;
    std::vector<SamplerSlot> samplers;
};

}  // namespace tessera::glsl
