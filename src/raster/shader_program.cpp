#include "raster/shader_program.h"

#include "raster/geometry/vertex_stage.h"
#include "raster/tile/fragment_stage.h"

namespace tessera::raster {

ShaderProgram::ShaderProgram(vm::Program vertex, vm::Program fragment)
    : vertex_(std::make_shared<Shader>(std::move(vertex))),
      fragment_(std::make_shared<Shader>(std::move(fragment))) {}

std::shared_ptr<const VertexStage> ShaderProgram::vertexStage(const VertexKey& key) {
    return vertexStages_.get(key, vertex_, fragment_->varyingWords);
}

std::shared_ptr<const FragmentStage> ShaderProgram::fragmentStage(const FragmentKey& key) {
    return fragmentStages_.get(key, fragment_);
}

}  // namespace tessera::raster
