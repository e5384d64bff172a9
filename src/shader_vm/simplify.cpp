#include "shader_vm/simplify.h"

#include "shader_vm/rules/site.h"

namespace tessera::vm {
namespace {

// Keeps the cost of one instruction constant, however long a chain of Selects it could see through.
constexpr int kMaxRewrites = 8;

// A constant goes second, and otherwise the older argument first, so that twins look alike.
void orderArguments(const Graph& graph, Instruction& instruction) {
    if (!firstTwoCommute(instruction.op)) return;
    Id& a = instruction.args[0];
    Id& b = instruction.args[1];
    if (!graph.isConstant(b) && (graph.isConstant(a) || a > b)) std::swap(a, b);
}

Id foldConstants(Graph& graph, const Instruction& instruction) {
    std::array<uint32_t, 3> bits{};
    for (int i = 0; i < instruction.argCount; ++i) {
        if (!graph.isConstant(instruction.args[i])) return rules::kNoRule;
        bits[i] = static_cast<uint32_t>(graph[instruction.args[i]].imm);
    }
    return graph.constant(instruction.type, fold(instruction.op, bits[0], bits[1], bits[2], instruction.imm));
}

// ops.h lists each family of operations together.
Id applyOneRule(Graph& graph, Instruction& instruction) {
    const Op op = instruction.op;
    if (isLanewise(op)) {
        if (const Id folded = foldConstants(graph, instruction); folded != rules::kNoRule) return folded;
    }
    const rules::Site site{graph, instruction};
    if (op <= Op::Bitcast) return rules::floatRules(site);
    if (op <= Op::ShuffleBytes) return rules::integerRules(site);
    if (op <= Op::QuadShuffle) return rules::maskRules(site);
    return rules::memoryRules(site);
}

}  // namespace

Id simplify(Graph& graph, Instruction& instruction) {
    if (instruction.argCount == 0) return kNoId;
    for (int rewrites = 0; rewrites < kMaxRewrites; ++rewrites) {
        orderArguments(graph, instruction);
        const Id result = applyOneRule(graph, instruction);
        if (result != rules::kRewritten) return result;
    }
    return kNoId;
}

}  // namespace tessera::vm
