#pragma once

#include <string_view>
#include <unordered_map>

#include "glsl/compiler.h"
#include "glsl/lowering/layout.h"

namespace tessera::glsl {

// Gives the active uniforms of both stages their words and sampler numbers, and lists them in the program.
class UniformAllocator {
public:
    explicit UniformAllocator(Program& program) : program_(program) {}

    void allocate(StageLayout& stage);

private:
    struct Allocation {
        int firstWord = 0;
        std::vector<SamplerSlot> samplers;
    };

    void flatten(const std::string& name, const Type& type, Allocation& allocation);

    Program& program_;
    std::unordered_map<std::string_view, Allocation> allocations_;
};

}  // namespace tessera::glsl
