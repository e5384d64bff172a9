// Identities of IEEE arithmetic. They respect the sign of zero; which NaN results is not defined.
#include "shader_vm/rules/site.h"

namespace tessera::vm::rules {
namespace {

float valueAt(int32_t rank) { return lane::asFloat(static_cast<uint32_t>(floatRank(rank))); }

// Whether adding the constant `zero` to `x` gives `x`. Only -0 + +0 does not.
bool addsNothing(const Site& s, Id x, uint32_t zero) {
    return zero == kSignBit || (zero == 0 && !s.facts(x).mayBe(kMinusZeroRank));
}

Id sum(const Site& s) {
    const bool subtracts = s.op == Op::FSub;
    if (s.graph.isConstant(s.b) && addsNothing(s, s.a, s.bits(s.b) ^ (subtracts ? kSignBit : 0))) return s.a;
    if (s.is(s.b, Op::FNeg)) return s.become(subtracts ? Op::FAdd : Op::FSub, {s.a, s.arg(s.b, 0)});
    if (!subtracts && s.is(s.a, Op::FNeg)) return s.become(Op::FSub, {s.b, s.arg(s.a, 0)});
    if (subtracts && s.a == s.b && s.facts(s.a).isFinite()) return s.constant(0);
    return kNoRule;
}

bool isZeroProduct(const Site& s) {
    return s.equalsFloat(s.b, 0) && s.facts(s.a).isFinite() && s.facts(s.a).low >= kPlusZeroRank;
}

Id product(const Site& s) {
    if (s.equalsFloat(s.b, 1)) return s.a;
    if (s.equalsFloat(s.b, -1)) return s.become(Op::FNeg, {s.a});
    if (isZeroProduct(s)) return s.b;
    if (!s.is(s.a, Op::FNeg)) return kNoRule;
    if (s.is(s.b, Op::FNeg)) return s.become(Op::FMul, {s.arg(s.a, 0), s.arg(s.b, 0)});
    if (s.graph.isConstant(s.b))
        return s.become(Op::FMul, {s.arg(s.a, 0), s.constant(s.bits(s.b) ^ kSignBit)});
    return kNoRule;
}

Id quotient(const Site& s) {
    if (!s.graph.isConstant(s.b)) return kNoRule;
    const uint32_t exponent = s.bits(s.b) >> 23 & 0xff;
    const bool hasExactReciprocal = (s.bits(s.b) & 0x7fffff) == 0 && exponent >= 1 && exponent <= 253;
    if (!hasExactReciprocal) return kNoRule;
    return s.become(Op::FMul, {s.a, s.constant(lane::asBits(1 / lane::asFloat(s.bits(s.b))))});
}

// The fused operation, when its product is exactly `exact`.
Id unfuse(const Site& s, Id exact) {
    if (s.op == Op::FNegMulAdd) return s.become(Op::FSub, {s.c, exact});
    return s.become(s.op == Op::FMulAdd ? Op::FAdd : Op::FSub, {exact, s.c});
}

Id fused(const Site& s) {
    if (s.equalsFloat(s.b, 1)) return unfuse(s, s.a);
    if (isZeroProduct(s)) return unfuse(s, s.b);
    if (s.op == Op::FMulSub) return kNoRule;

    const Op opposite = s.op == Op::FMulAdd ? Op::FNegMulAdd : Op::FMulAdd;
    if (s.equalsFloat(s.b, -1)) return s.become(opposite, {s.a, s.constant(lane::asBits(1)), s.c});
    if (s.is(s.a, Op::FNeg)) return s.become(opposite, {s.arg(s.a, 0), s.b, s.c});
    if (s.is(s.b, Op::FNeg)) return s.become(opposite, {s.a, s.arg(s.b, 0), s.c});
    if (s.op != Op::FMulAdd) return kNoRule;

    const bool isPositive =
        s.a == s.b || (s.facts(s.a).low >= kPlusZeroRank && s.facts(s.b).low >= kPlusZeroRank);
    if (s.equals(s.c, kSignBit) || (s.equals(s.c, 0) && isPositive)) return s.become(Op::FMul, {s.a, s.b});
    if (s.is(s.c, Op::FNeg)) return s.become(Op::FMulSub, {s.a, s.b, s.arg(s.c, 0)});
    return kNoRule;
}

Id extreme(const Site& s) {
    if (s.a == s.b || (s.is(s.a, s.op) && s.arg(s.a, 1) == s.b)) return s.a;
    Facts a = s.facts(s.a);
    Facts b = s.facts(s.b);
    if (!a.isNumber() || !b.isNumber()) return kNoRule;
    if (s.op == Op::FMin) {
        a = {~a.high, ~a.low};
        b = {~b.high, ~b.low};
    }
    // Now it is a maximum, and a tie gives b. That matters only for zeros of different signs.
    if (a.high <= b.low) return s.b;
    const bool zerosMayDiffer = a.mayBe(kPlusZeroRank) && b.mayBe(kMinusZeroRank);
    return a.low >= b.high && !zerosMayDiffer ? s.a : kNoRule;
}

Id comparison(const Site& s) {
    const Facts a = s.facts(s.a);
    const Facts b = s.facts(s.b);
    if (!a.isNumber() || !b.isNumber()) return kNoRule;
    if (s.a == s.b) return s.constant(fold(s.op, 0, 0));
    if (valueAt(a.high) < valueAt(b.low)) return s.constant(fold(s.op, 0, lane::asBits(1)));
    if (valueAt(a.low) > valueAt(b.high)) return s.constant(fold(s.op, lane::asBits(1), 0));
    if (s.op == Op::FLt && valueAt(a.low) >= valueAt(b.high)) return s.constant(0);
    if (s.op == Op::FLe && valueAt(a.high) <= valueAt(b.low)) return s.constant(~0U);
    return kNoRule;
}

bool isWhole(const Site& s, Id id) {
    return s.is(id, Op::ToFloat) || s.is(id, Op::FFloor) || s.is(id, Op::FCeil) || s.is(id, Op::FRound);
}

// Finds integers that went through float and came back, such as a colour that is decoded and encoded.
Id toInteger(const Site& s) {
    if (s.is(s.a, Op::FRound)) return s.become(Op::RoundToInt, {s.arg(s.a, 0)});

    Id source = s.a;
    double scale = 1;
    for (int factors = 0; factors < 2 && s.op == Op::RoundToInt && s.isWithConstant(source, Op::FMul);
         ++factors) {
        const float factor = lane::asFloat(s.bits(s.arg(source, 1)));
        if (!(factor > 0x1p-32F && factor < 0x1p32F)) return kNoRule;
        scale *= factor;
        source = s.arg(source, 0);
    }
    if (!s.is(source, Op::ToFloat)) return kNoRule;

    // Each of the roundings on the way errs by less than 2^-23 of the value.
    const Id integer = s.arg(source, 0);
    const double largest =
        std::max(-static_cast<double>(s.facts(integer).low), static_cast<double>(s.facts(integer).high));
    return largest * (__builtin_fabs(scale - 1) + 0x1p-22) < 0.49 ? integer : kNoRule;
}

}  // namespace

Id floatRules(const Site& s) {
    switch (s.op) {
        case Op::FAdd:
        case Op::FSub: return sum(s);
        case Op::FMul: return product(s);
        case Op::FDiv: return quotient(s);
        case Op::FMulAdd:
        case Op::FMulSub:
        case Op::FNegMulAdd: return fused(s);
        case Op::FMin:
        case Op::FMax: return extreme(s);
        case Op::FAbs:
            if (s.is(s.a, Op::FAbs) || s.is(s.a, Op::FNeg)) return s.become(Op::FAbs, {s.arg(s.a, 0)});
            return s.facts(s.a).low >= kPlusZeroRank ? s.a : kNoRule;
        case Op::FNeg:
        case Op::Bitcast: return s.is(s.a, s.op) ? s.arg(s.a, 0) : kNoRule;
        case Op::FFloor:
        case Op::FCeil:
        case Op::FRound: return isWhole(s, s.a) ? s.a : kNoRule;
        case Op::FEq:
        case Op::FNe:
        case Op::FLt:
        case Op::FLe: return comparison(s);
        case Op::Truncate:
        case Op::RoundToInt: return toInteger(s);
        default: return kNoRule;
    }
}

}  // namespace tessera::vm::rules
