#pragma once

#include <vector>

#include "shader_vm/program.h"

namespace tessera::vm::interpreter {

inline int resultCount(const Instruction& instruction) {
    if (instruction.op == Op::GatherRow || instruction.op == Op::GatherGrid2x2) return 4;
    return instruction.type == Type::None ? 0 : 1;
}

// The stretch of a program for which a register is taken.
struct Lifetime {
    Id first;
    Id last;
    bool isInvariant;  // The same for all items, so that it is computed before them and kept.
};

// Values that can live in one register share a lifetime: a Bitcast and its argument, a Result and its part of
// the operation before, and usually a Phi and what it is in the next round.
struct Lifetimes {
    explicit Lifetimes(const Program& program);

    std::vector<Lifetime> all;
    std::vector<int> of;  // For each instruction, its first result's place in `all`; the others follow.
};

}  // namespace tessera::vm::interpreter
