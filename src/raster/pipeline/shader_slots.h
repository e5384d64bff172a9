// For the shaders that the rasterizer writes itself.
#pragma once

#include "base/shader_interface.h"
#include "shader_vm/values.h"

namespace tessera::raster {

template <typename T>
T importValue(shader::Input kind, int index = 0) {
    return vm::emitWithImmediate<T>(vm::Op::Import, shader::InputSlot{kind, index}.id());
}

inline void exportValue(shader::Output kind, int index, vm::Id value) {
    vm::Builder::current().emit(vm::Op::Export, vm::Type::None, {value},
                                shader::OutputSlot{kind, index}.id());
}

}  // namespace tessera::raster
