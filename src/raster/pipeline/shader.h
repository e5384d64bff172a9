#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/shader_interface.h"
#include "raster/texture/texture.h"
#include "shader_vm/memory.h"

namespace tessera::raster {

// One stage's IR, and what the pipeline has to know about it.
struct Shader {
    explicit Shader(vm::Program ir);

    // Roughly the memory of a stage that is built on it, with its kernels.
    size_t stageBytes() const { return 16384 + program.code.size() * 128; }

    vm::Program program;
    std::vector<int> attributes;  // The locations that it reads, in rising order.
    std::vector<int> samplers;    // Likewise.
    int varyingWords = 0;
    uint64_t varyingsRead = 0;  // A bit for each of those words that it reads.
    uint8_t colorOutputs = 0;   // A bit for each output that it writes.
    bool writesDepth = false;
    bool discards = false;
    bool readsLastColor = false;
    bool branches = false;
    bool loops = false;      // And so may overrun its budget.
    bool usesQuads = false;  // Takes differences between neighbouring lanes.
    int arithmeticCost = 0;  // Roughly, in vector instructions.
    int lookups = 0;
};

using ShaderRef = std::shared_ptr<const Shader>;

// What one stage gives a shader and takes from it.
struct StageInterface {
    std::function<vm::Id(shader::InputSlot)> input;
    std::function<void(shader::OutputSlot, vm::Id)> output;
};

// Inlines `shader`, answering itself what both stages have alike: uniforms, the depth range and textures.
// `draw` is the address of the Draw; `samplerKeys` go with shader.samplers.
void emitShader(const Shader& shader, vm::Address draw, std::span<const SamplerKey> samplerKeys,
                const StageInterface& stage);

}  // namespace tessera::raster
