// Moves the constant parts of addresses into the instructions that use them.
#include "shader_vm/rules/site.h"

namespace tessera::vm::rules {
namespace {

bool fitsImmediate(int64_t value) { return value == static_cast<int32_t>(value); }

int64_t valueOf(const Site& s, Id constant) { return s.graph[constant].imm; }

Id scalarConstant(const Site& s, int64_t value) {
    return fitsImmediate(value) ? s.constant(static_cast<uint32_t>(value)) : kNoRule;
}

Id scalarSum(const Site& s) {
    if (!s.graph.isConstant(s.b)) return kNoRule;
    if (s.equals(s.b, 0)) return s.a;
    if (s.graph.isConstant(s.a)) return scalarConstant(s, valueOf(s, s.a) + valueOf(s, s.b));
    if (!s.isWithConstant(s.a, Op::SAdd)) return kNoRule;
    const Id total = scalarConstant(s, valueOf(s, s.arg(s.a, 1)) + valueOf(s, s.b));
    return total == kNoRule ? kNoRule : s.become(Op::SAdd, {s.arg(s.a, 0), total});
}

// Argument number `index` is a sum with a constant, which moves to imm.
Id absorbConstant(const Site& s, int index) {
    const Id sum = s.instruction.args[index];
    const int64_t offset = s.instruction.imm + valueOf(s, s.arg(sum, 1));
    if (!fitsImmediate(offset)) return kNoRule;
    s.instruction.args[index] = s.arg(sum, 0);
    s.instruction.imm = static_cast<int32_t>(offset);
    return kRewritten;
}

Id address(const Site& s) { return s.isWithConstant(s.a, Op::SAdd) ? absorbConstant(s, 0) : kNoRule; }

Id becomeSplat(const Site& s, const Instruction& gather, int word) {
    const int64_t offset = gather.imm + valueOf(s, gather.args[1]) + int64_t{4} * word;
    return fitsImmediate(offset) ? s.become(Op::Splat, {gather.args[0]}, static_cast<int32_t>(offset))
                                 : kNoRule;
}

Id gather(const Site& s) {
    if (s.op == Op::Gather && s.graph.isConstant(s.b)) return becomeSplat(s, s.instruction, 0);
    // Offsets stay non-negative, and a sum that is known to be cannot have wrapped.
    const bool hasConstantPart =
        s.isWithConstant(s.b, Op::IAdd) && s.facts(s.b).low >= 0 && s.facts(s.arg(s.b, 0)).low >= 0;
    return hasConstantPart ? absorbConstant(s, 1) : address(s);
}

}  // namespace

Id memoryRules(const Site& s) {
    switch (s.op) {
        case Op::SAdd: return scalarSum(s);
        case Op::SAnd: return s.instruction.imm == -1 ? s.a : kNoRule;
        case Op::SShl:
        case Op::SShr: return s.instruction.imm == 0 ? s.a : kNoRule;
        case Op::SLoad:
        case Op::Splat:
        case Op::Load:
        case Op::GatherGrid:
        case Op::GatherGrid2x2:
        case Op::Reload:
        case Op::LoadMask:
        case Op::Store:
        case Op::StoreRows:
        case Op::StoreMask: return address(s);
        case Op::Gather:
        case Op::GatherRow: return gather(s);
        case Op::Result:
            return s.isWithConstant(s.a, Op::GatherRow) ? becomeSplat(s, s.graph[s.a], s.instruction.imm)
                                                        : kNoRule;
        default: return kNoRule;
    }
}

}  // namespace tessera::vm::rules
