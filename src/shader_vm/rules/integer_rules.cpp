#include "shader_vm/rules/site.h"

namespace tessera::vm::rules {
namespace {

// The second argument that makes `op` return its first.
bool isIdentity(Op op, uint32_t b) {
    switch (op) {
        case Op::IAdd:
        case Op::Or:
        case Op::Xor:
        case Op::Shl:
        case Op::Shr:
        case Op::Sar:
        case Op::Add16:
        case Op::Sub16:
        case Op::SubSatU16:
        case Op::AddSatU8: return b == 0;
        case Op::Mul16: return b == 0x10001;
        default: return false;
    }
}

bool isProduct(Op op) {
    return op == Op::IMul || op == Op::Mul16 || op == Op::MulHighU16 || op == Op::MulRound16 ||
           op == Op::Dot16 || op == Op::DotU8S8;
}

bool associates(Op op) { return op == Op::IAdd || op == Op::And || op == Op::Or || op == Op::Xor; }

Id withConstant(const Site& s) {
    const uint32_t b = s.bits(s.b);
    if (isIdentity(s.op, b)) return s.a;
    if (isProduct(s.op) && b == 0) return s.b;
    if (associates(s.op) && s.isWithConstant(s.a, s.op)) {
        return s.become(s.op, {s.arg(s.a, 0), s.constant(fold(s.op, s.bits(s.arg(s.a, 1)), b))});
    }
    switch (s.op) {
        case Op::ISub: return s.become(Op::IAdd, {s.a, s.constant(0 - b)});
        case Op::AndNot: return s.become(Op::And, {s.a, s.constant(~b)});
        case Op::IMul:
            if (!std::has_single_bit(b)) return kNoRule;
            return s.become(Op::Shl, {s.a, s.constant(static_cast<uint32_t>(std::countr_zero(b)))});
        case Op::And: return (s.facts(s.a).possibleBits & ~b) == 0 ? s.a : kNoRule;
        case Op::Or: return (s.facts(s.a).possibleBits & ~b) == 0 ? s.b : kNoRule;
        case Op::Shl:
        case Op::Shr:
            if (b >= 32) return s.constant(0);
            if (!s.isWithConstant(s.a, s.op)) return kNoRule;
            return s.become(s.op, {s.arg(s.a, 0), s.constant(s.bits(s.arg(s.a, 1)) + b)});
        case Op::Sar: return s.facts(s.a).low >= 0 ? s.become(Op::Shr, {s.a, s.b}) : kNoRule;
        default: return kNoRule;
    }
}

Id withItself(const Site& s) {
    switch (s.op) {
        case Op::And:
        case Op::Or:
        case Op::IMin:
        case Op::IMax:
        case Op::UMin:
        case Op::Min16:
        case Op::Max16: return s.a;
        case Op::ISub:
        case Op::Xor:
        case Op::AndNot:
        case Op::Sub16:
        case Op::IEq:
        case Op::ILt:
        case Op::ULt: return s.constant(fold(s.op, 0, 0));
        default: return kNoRule;
    }
}

Id byRange(const Site& s) {
    const Facts a = s.facts(s.a);
    const Facts b = s.facts(s.b);
    if ((s.op == Op::UMin || s.op == Op::ULt) && (a.low < 0 || b.low < 0)) return kNoRule;
    switch (s.op) {
        case Op::IMin:
        case Op::UMin: return a.high <= b.low ? s.a : b.high <= a.low ? s.b : kNoRule;
        case Op::IMax: return a.high <= b.low ? s.b : b.high <= a.low ? s.a : kNoRule;
        case Op::ILt:
        case Op::ULt: return a.high < b.low ? s.constant(~0U) : a.low >= b.high ? s.constant(0) : kNoRule;
        case Op::IEq: return a.high < b.low || b.high < a.low ? s.constant(0) : kNoRule;
        case Op::And: return (a.possibleBits & b.possibleBits) == 0 ? s.constant(0) : kNoRule;
        default: return kNoRule;
    }
}

}  // namespace

Id integerRules(const Site& s) {
    if (s.instruction.argCount == 1) {
        return s.op != Op::ShuffleBytes && s.instruction.imm == 0 ? s.a : byteRules(s);
    }
    Id result = s.a == s.b ? withItself(s) : byRange(s);
    if (result == kNoRule && s.graph.isConstant(s.b)) result = withConstant(s);
    return result == kNoRule ? byteRules(s) : result;
}

}  // namespace tessera::vm::rules
