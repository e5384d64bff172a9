// The vocabulary of the simplifier's rules.
#pragma once

#include "shader_vm/evaluate.h"
#include "shader_vm/graph.h"

namespace tessera::vm::rules {

// A rule returns the Id of an equal value, or one of these.
constexpr Id kNoRule = kNoId;
constexpr Id kRewritten = -2;

// An instruction that is about to be emitted. If it commutes, a constant argument comes second.
struct Site {
    Graph& graph;
    Instruction& instruction;
    Op op = instruction.op;
    Id a = instruction.args[0];
    Id b = instruction.args[1];
    Id c = instruction.args[2];

    // Whether rules may look inside `id` and find `wanted`. A value from a closed If is opaque: nothing holds
    // for garbage.
    bool is(Id id, Op wanted) const { return graph[id].op == wanted && graph.isVisible(id); }
    // The same, and its second argument is a constant.
    bool isWithConstant(Id id, Op wanted) const { return is(id, wanted) && graph.isConstant(arg(id, 1)); }
    Id arg(Id id, int index) const { return graph[id].args[index]; }

    uint32_t bits(Id id) const { return static_cast<uint32_t>(graph[id].imm); }
    bool equals(Id id, uint32_t pattern) const { return graph.isConstant(id, pattern); }
    bool equalsFloat(Id id, float value) const { return equals(id, lane::asBits(value)); }
    const Facts& facts(Id id) const { return graph.facts(id); }

    // These have the instruction's type.
    Id constant(uint32_t pattern) const { return graph.constant(instruction.type, pattern); }
    Id become(Op newOp, std::initializer_list<Id> args, int32_t imm = 0) const {
        instruction = makeInstruction(newOp, instruction.type, args, imm);
        return kRewritten;
    }
};

Id floatRules(const Site& site);
Id integerRules(const Site& site);
Id byteRules(const Site& site);
Id maskRules(const Site& site);
Id memoryRules(const Site& site);

}  // namespace tessera::vm::rules
