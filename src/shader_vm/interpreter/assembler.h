#pragma once

#include <vector>

#include "shader_vm/interpreter/scalars.h"
#include "shader_vm/interpreter/step.h"

namespace tessera::vm::interpreter {

// No Scalar depends on a lane, so they all go first.
struct Routine {
    std::vector<ScalarStep> scalars;
    std::vector<Step> steps;
};

struct Assembly {
    Routine prologue;  // What is the same for all items. It runs once, as if for one.
    Routine body;
    size_t registerBytes = 0;
};

Assembly assemble(const Program& program, const Machine& machine);

}  // namespace tessera::vm::interpreter
