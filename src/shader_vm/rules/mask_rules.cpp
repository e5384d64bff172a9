// The algebra of masks and of what they select. No rule may bring a value from a closed If out from under
// the mask that hides it.
#include "shader_vm/rules/site.h"

namespace tessera::vm::rules {
namespace {

// How many levels of a mask's definition a proof may open.
constexpr int kProofDepth = 3;

// A mask or its complement.
struct Lanes {
    Id id;
    bool inverted = false;

    Lanes operator~() const { return {id, !inverted}; }
};

Lanes withoutNot(const Site& s, Lanes lanes) {
    return s.is(lanes.id, Op::MaskNot) ? Lanes{s.arg(lanes.id, 0), !lanes.inverted} : lanes;
}

// Whether `lanes` is an intersection, and if so of what.
bool splitIntersection(const Site& s, Lanes lanes, std::array<Lanes, 2>& parts) {
    const Op op = s.graph[lanes.id].op;
    if (lanes.inverted ? op != Op::MaskOr : op != Op::MaskAnd && op != Op::MaskAndNot) return false;
    parts = {Lanes{s.arg(lanes.id, 0), lanes.inverted}, Lanes{s.arg(lanes.id, 1), op != Op::MaskAnd}};
    return true;
}

// Whether every lane of `inner` is provably in `outer`.
bool within(const Site& s, Lanes inner, Lanes outer, int depth = kProofDepth) {
    if (!s.graph.isVisible(inner.id) || !s.graph.isVisible(outer.id)) return false;
    inner = withoutNot(s, inner);
    outer = withoutNot(s, outer);
    if (inner.id == outer.id) return inner.inverted == outer.inverted;
    if (depth == 0) return false;

    // A mask can be made only of older ones, so it is the younger that must be opened.
    if (inner.id < outer.id) {
        const Lanes complement = ~inner;
        inner = ~outer;
        outer = complement;
    }
    std::array<Lanes, 2> parts{};
    if (splitIntersection(s, inner, parts)) {
        return within(s, parts[0], outer, depth - 1) || within(s, parts[1], outer, depth - 1);
    }
    return splitIntersection(s, ~inner, parts) && within(s, ~parts[0], outer, depth - 1) &&
           within(s, ~parts[1], outer, depth - 1);
}

Id valueOf(const Site& s, Lanes lanes) {
    return lanes.inverted ? s.become(Op::MaskNot, {lanes.id}) : lanes.id;
}

// Simplifies a & b, or with `inverted` its complement, which is how De Morgan writes an Or.
Id intersection(const Site& s, Lanes a, Lanes b, bool inverted) {
    const auto answer = [&](Lanes lanes) { return valueOf(s, inverted ? ~lanes : lanes); };
    const uint32_t nothing = lane::asMask(inverted);
    if (s.graph.isConstant(a.id)) std::swap(a, b);
    if (s.graph.isConstant(b.id))
        return s.bits(b.id) == lane::asMask(b.inverted) ? s.constant(nothing) : answer(a);
    if (within(s, a, ~b)) return s.constant(nothing);
    if (within(s, a, b)) return answer(a);
    if (within(s, b, a)) return answer(b);
    return kNoRule;
}

Id conjunction(const Site& s) {
    const Lanes a{s.a};
    const Lanes b{s.b, s.op == Op::MaskAndNot};
    if (const Id result = intersection(s, a, b, false); result != kNoRule) return result;

    if (s.is(s.b, Op::MaskNot))
        return s.become(b.inverted ? Op::MaskAnd : Op::MaskAndNot, {s.a, s.arg(s.b, 0)});
    if (s.is(s.a, Op::MaskNot) && !b.inverted) return s.become(Op::MaskAndNot, {s.b, s.arg(s.a, 0)});

    // a & ~(a & x) is a & ~x: what is left of the active lanes after some of them leave.
    std::array<Lanes, 2> parts{};
    if (!b.inverted || !s.graph.isVisible(s.b) || !splitIntersection(s, ~b, parts)) return kNoRule;
    if (!within(s, a, parts[0])) std::swap(parts[0], parts[1]);
    if (!within(s, a, parts[0]) || !s.graph.isVisible(parts[1].id)) return kNoRule;
    return s.become(parts[1].inverted ? Op::MaskAnd : Op::MaskAndNot, {s.a, parts[1].id});
}

Id difference(const Site& s) {
    if (s.a == s.b) return s.constant(0);
    return s.graph.isConstant(s.b) ? valueOf(s, {s.a, s.bits(s.b) != 0}) : kNoRule;
}

// What `value` is in the given lanes, if it is a Select that always goes one way there.
Id narrowed(const Site& s, Id value, Lanes lanes) {
    if (!s.is(value, Op::Select)) return value;
    const Lanes mask{s.arg(value, 0)};
    return within(s, lanes, mask) ? s.arg(value, 1) : within(s, lanes, ~mask) ? s.arg(value, 2) : value;
}

Id selection(const Site& s) {
    if (s.graph.isConstant(s.a)) return s.bits(s.a) != 0 ? s.b : s.c;
    if (s.b == s.c) return s.b;
    if (s.is(s.a, Op::MaskNot)) return s.become(Op::Select, {s.arg(s.a, 0), s.c, s.b});

    const Lanes mask{s.a};
    const Id yes = narrowed(s, s.b, mask);
    const Id no = narrowed(s, s.c, ~mask);
    if (yes != s.b || no != s.c) return s.become(Op::Select, {s.a, yes, no});

    // An arm may already be the other arm wherever that one would be chosen.
    if (narrowed(s, s.b, ~mask) == s.c) return s.b;
    if (narrowed(s, s.c, mask) == s.b) return s.c;
    return kNoRule;
}

Id quadShuffle(const Site& s) {
    constexpr int32_t kInOrder = 0b11'10'01'00;
    const int32_t pattern = s.instruction.imm;
    if (pattern == kInOrder || s.facts(s.a).uniform) return s.a;
    if (!s.is(s.a, Op::QuadShuffle)) return kNoRule;

    int32_t composed = 0;
    for (int shift = 0; shift < 8; shift += 2) {
        composed |= (s.graph[s.a].imm >> 2 * (pattern >> shift & 3) & 3) << shift;
    }
    return s.become(Op::QuadShuffle, {s.arg(s.a, 0)}, composed);
}

}  // namespace

Id maskRules(const Site& s) {
    switch (s.op) {
        case Op::MaskAnd:
        case Op::MaskAndNot: return conjunction(s);
        case Op::MaskOr: return intersection(s, ~Lanes{s.a}, ~Lanes{s.b}, true);
        case Op::MaskXor: return difference(s);
        case Op::MaskNot:
            if (s.is(s.a, Op::MaskNot)) return s.arg(s.a, 0);
            if (s.is(s.a, Op::FEq)) return s.become(Op::FNe, {s.arg(s.a, 0), s.arg(s.a, 1)});
            return kNoRule;
        case Op::Select: return selection(s);
        case Op::QuadShuffle: return quadShuffle(s);
        default: return kNoRule;
    }
}

}  // namespace tessera::vm::rules
