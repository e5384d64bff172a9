#pragma once

#include <memory>

#include "shader_vm/program.h"

namespace tessera::raster {

// A vertex and a fragment shader that follow base/shader_interface.h, and the kernels made from them so far.
// Any number of queues may draw with it at once.
class ShaderProgram {
public:
    ShaderProgram(vm::Program vertex, vm::Program fragment);
};

using ShaderProgramRef = std::shared_ptr<ShaderProgram>;

}  // namespace tessera::raster
