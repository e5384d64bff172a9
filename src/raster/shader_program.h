#pragma once

#include <memory>

#include "raster/pipeline/variant_cache.h"
#include "shader_vm/program.h"

namespace tessera::raster {

struct Shader;
struct VertexKey;
struct VertexStage;
struct FragmentKey;
struct FragmentStage;

// A vertex and a fragment shader that follow base/shader_interface.h, and the kernels made from them so far.
// Any number of queues may draw with it at once.
class ShaderProgram {
public:
    ShaderProgram(vm::Program vertex, vm::Program fragment);

    const Shader& vertex() const { return *vertex_; }
    const Shader& fragment() const { return *fragment_; }

    std::shared_ptr<const VertexStage> vertexStage(const VertexKey& key);
    std::shared_ptr<const FragmentStage> fragmentStage(const FragmentKey& key);

private:
    std::shared_ptr<const Shader> vertex_;
    std::shared_ptr<const Shader> fragment_;
    VariantCache<VertexKey, VertexStage> vertexStages_;
    VariantCache<FragmentKey, FragmentStage> fragmentStages_;
};

using ShaderProgramRef = std::shared_ptr<ShaderProgram>;

}  // namespace tessera::raster
