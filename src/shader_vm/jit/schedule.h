// Decides where each instruction runs: as seldom as possible, and no sooner than its value is wanted.
#pragma once

#include <vector>

#include "shader_vm/program.h"

namespace tessera::vm::jit {

// A region is the prologue, the loop over items, or the body of an If or a Loop.
constexpr int kPrologue = 0;
constexpr int kItemLoop = 1;

struct Placement {
    int region = kPrologue;
    int uses = 0;
    bool escapes = false;  // Used after its region has ended, so possibly without having run.
};

struct Schedule {
    std::vector<Instruction> code;      // The program's, with arguments that look through Bitcasts.
    std::vector<Placement> placements;  // One for each of `code`.
    // What runs once for each call and once for each item, in order. Neither lists Bitcasts or Results.
    std::vector<Id> prologue;
    std::vector<Id> body;

    // The instruction that computes `value`: itself, unless it is a Result.
    Id producer(Id value) const { return code[value].op == Op::Result ? code[value].args[0] : value; }
};

// These take no vector instruction: they only say where a later one finds its operands.
constexpr bool isAddressing(const Instruction& instruction) {
    return instruction.type == Type::Scalar || instruction.op == Op::Splat;
}
constexpr bool isGridFetch(Op op) { return op == Op::GatherGrid || op == Op::GatherGrid2x2; }
constexpr bool isGather(Op op) { return op == Op::Gather || op == Op::GatherRow || isGridFetch(op); }

Schedule schedule(const Program& program);

}  // namespace tessera::vm::jit
