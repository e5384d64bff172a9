// The ways to run a program on this CPU.
#pragma once

#include <string>
#include <vector>

#include "base/float_mode.h"
#include "shader_vm/kernel.h"

namespace tessera::vm {

// The portable interpreter, which is the reference, comes first.
inline std::vector<Settings> allMachines() {
    std::vector<Settings> machines;
    for (const Backend backend : {Backend::Interpreter, Backend::Jit}) {
        for (const Isa isa : {Isa::Portable, Isa::Avx2, Isa::Avx512}) {
            if (isa <= bestIsa() && (backend == Backend::Interpreter || isa != Isa::Portable))
                machines.push_back({backend, isa});
        }
    }
    return machines;
}

inline std::string nameOf(const Settings& machine) {
    constexpr std::array kIsas{"portable", "AVX2", "AVX-512"};
    return std::string(machine.backend == Backend::Jit ? "JIT, " : "interpreter, ") +
           kIsas[static_cast<int>(machine.isa)];
}

inline bool run(const Program& program, const Settings& machine, const Arguments& arguments, size_t items) {
    const auto kernel = compile(program, machine.backend, machine.isa);
    const ScopedFloatMode floatMode;
    return kernel->run(arguments, items);
}

}  // namespace tessera::vm
