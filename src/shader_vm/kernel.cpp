#include "shader_vm/kernel.h"

#include "shader_vm/interpreter/interpreter.h"

namespace tessera::vm {

std::unique_ptr<Kernel> compile(const Program& program, Backend /*backend*/, Isa isa) {
    return interpreter::compile(program, isa);
}

}  // namespace tessera::vm
