#include "shader_vm/kernel.h"

#include "shader_vm/interpreter/interpreter.h"
#include "shader_vm/jit/jit.h"

namespace tessera::vm {

std::unique_ptr<Kernel> compile(const Program& program, Backend backend, Isa isa) {
    if (backend == Backend::Jit) {
        if (std::unique_ptr<Kernel> kernel = jit::compile(program, isa)) return kernel;
    }
    return interpreter::compile(program, isa);
}

}  // namespace tessera::vm
