#pragma once

#include <vector>

#include "shader_vm/interpreter/step.h"

namespace tessera::vm::interpreter {

struct Assembly {
    std::vector<Step> prologue;  // What is the same for all items. It runs once, as if for one.
    std::vector<Step> body;
    size_t registerBytes = 0;
};

Assembly assemble(const Program& program, const Handlers& handlers);

}  // namespace tessera::vm::interpreter
