#include "shader_vm/facts.h"

#include <algorithm>

#include "shader_vm/evaluate.h"

namespace tessera::vm {
namespace {

Facts integerRange(int64_t low, int64_t high) {
    if (low < INT32_MIN || high > INT32_MAX) return {};
    return {static_cast<int32_t>(low), static_cast<int32_t>(high)};
}

Facts withBits(uint32_t possibleBits) { return {.possibleBits = possibleBits}; }

Facts eitherOf(const Facts& a, const Facts& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high), a.possibleBits | b.possibleBits};
}

// Lets an integer's bounds and bits tighten each other.
Facts reconciled(Facts facts) {
    if ((facts.possibleBits & kSignBit) == 0) {
        facts.low = std::max(facts.low, 0);
        facts.high = std::min(facts.high, static_cast<int32_t>(facts.possibleBits));
    }
    if (facts.low >= 0) facts.possibleBits &= (1U << std::bit_width(static_cast<uint32_t>(facts.high))) - 1;
    return facts;
}

uint32_t bitsAt(int32_t rank) { return static_cast<uint32_t>(floatRank(rank)); }
int32_t rankOf(uint32_t bits) { return floatRank(static_cast<int32_t>(bits)); }

Facts productRange(const Facts& a, const Facts& b) {
    const auto [low, high] = std::minmax(
        {int64_t{a.low} * b.low, int64_t{a.low} * b.high, int64_t{a.high} * b.low, int64_t{a.high} * b.high});
    return integerRange(low, high);
}

Facts shifted(Op op, const Facts& a, const Facts& count) {
    if (count.low != count.high || count.low < 0 || count.low > 31) return {};
    Facts facts = withBits(fold(op, a.possibleBits, count.possibleBits));
    if (op == Op::Sar || (op == Op::Shr && a.low >= 0)) {
        facts.low = a.low >> count.low;
        facts.high = a.high >> count.low;
    }
    return facts;
}

Facts masked(const Facts& a, const Facts& b) {
    Facts facts = withBits(a.possibleBits & b.possibleBits);
    if (a.low >= 0) facts.high = a.high;
    if (b.low >= 0) facts.high = std::min(facts.high, b.high);
    return facts;
}

Facts converted(Op op, const Facts& a) {
    const auto low = static_cast<int32_t>(fold(op, bitsAt(a.low)));
    const auto high = static_cast<int32_t>(fold(op, bitsAt(a.high)));
    return low == INT32_MIN || high == INT32_MIN ? Facts{} : Facts{low, high};
}

Facts integerFacts(const Instruction& instruction, const Facts& a, const Facts& b, const Facts& c) {
    const Op op = instruction.op;
    const uint32_t anyBits = a.possibleBits | b.possibleBits;
    switch (op) {
        case Op::Const: return {instruction.imm, instruction.imm, static_cast<uint32_t>(instruction.imm)};
        case Op::LaneIndex: return {0, kLanes - 1};
        case Op::Truncate:
        case Op::RoundToInt: return a.isFinite() ? converted(op, a) : Facts{};
        case Op::IAdd: return integerRange(int64_t{a.low} + b.low, int64_t{a.high} + b.high);
        case Op::ISub: return integerRange(int64_t{a.low} - b.high, int64_t{a.high} - b.low);
        case Op::IMul: return productRange(a, b);
        case Op::IMin: return {std::min(a.low, b.low), std::min(a.high, b.high), anyBits};
        case Op::IMax: return {std::max(a.low, b.low), std::max(a.high, b.high), anyBits};
        case Op::UMin:
            if (a.low < 0 && b.low < 0) return {};
            return {0, std::min(a.low < 0 ? INT32_MAX : a.high, b.low < 0 ? INT32_MAX : b.high), anyBits};
        case Op::And: return masked(a, b);
        case Op::AndNot: return masked(a, {});
        case Op::Or:
        case Op::Xor:
        case Op::Min16:
        case Op::Max16: return withBits(anyBits);
        case Op::Shl:
        case Op::Shr:
        case Op::Sar: return shifted(op, a, b);
        case Op::Shl16:
        case Op::Shr16:
        case Op::ShuffleBytes: return withBits(fold(op, a.possibleBits, 0, 0, instruction.imm));
        case Op::Select: return eitherOf(b, c);
        case Op::QuadShuffle: return a;
        default: return {};
    }
}

// For an operation that is monotonic in each argument, so that its extremes lie at the corners.
Facts cornerRange(Op op, const Facts& a, const Facts& b, const Facts& c) {
    if (!a.isFinite() || !b.isFinite() || !c.isFinite()) return {};
    Facts facts{INT32_MAX, INT32_MIN};
    for (int corner = 0; corner < 8; ++corner) {
        const bool repeats = ((corner & 1) != 0 && a.low == a.high) ||
                             ((corner & 2) != 0 && b.low == b.high) || ((corner & 4) != 0 && c.low == c.high);
        if (repeats) continue;
        const auto end = [corner](const Facts& of, int bit) {
            return bitsAt((corner & bit) != 0 ? of.high : of.low);
        };
        const int32_t rank = rankOf(fold(op, end(a, 1), end(b, 2), end(c, 4)));
        facts.low = std::min(facts.low, rank);
        facts.high = std::max(facts.high, rank);
    }
    return facts;
}

Facts negated(const Facts& a) { return {~a.high, ~a.low}; }

Facts maximumRange(const Facts& a, const Facts& b) {
    if (!b.isNumber()) return {};
    Facts facts{b.low, std::max(std::min(a.high, kInfinityRank), b.high)};
    // Of two zeros the result is b's, whatever their signs.
    if (a.isNumber()) facts.low = std::max(b.low, a.low == kPlusZeroRank ? kMinusZeroRank : a.low);
    return facts;
}

Facts floatFacts(const Instruction& instruction, const Facts& a, const Facts& b, const Facts& c) {
    const Op op = instruction.op;
    constexpr Facts kUnused{0, 0};
    switch (op) {
        case Op::Const: {
            const bool isDenormal =
                (instruction.imm & kInfinityRank) == 0 && (instruction.imm & INT32_MAX) != 0;
            return isDenormal ? Facts{} : Facts{floatRank(instruction.imm), floatRank(instruction.imm)};
        }
        case Op::FFloor:
        case Op::FCeil:
        case Op::FRound: return cornerRange(op, a, kUnused, kUnused);
        case Op::FSqrt: return a.low >= kPlusZeroRank ? cornerRange(op, a, kUnused, kUnused) : Facts{};
        case Op::FAdd:
        case Op::FSub:
        case Op::FMul: return cornerRange(op, a, b, kUnused);
        case Op::FDiv: return b.low > kPlusZeroRank ? cornerRange(op, a, b, kUnused) : Facts{};
        case Op::FMulAdd:
        case Op::FMulSub:
        case Op::FNegMulAdd: return cornerRange(op, a, b, c);
        case Op::FMax: return maximumRange(a, b);
        case Op::FMin: return negated(maximumRange(negated(a), negated(b)));
        case Op::FNeg: return negated(a);
        case Op::FAbs: return a.isNumber() ? Facts{kPlusZeroRank, std::max(a.high, ~a.low)} : Facts{};
        case Op::ToFloat:
            return {rankOf(lane::asBits(static_cast<float>(a.low))),
                    rankOf(lane::asBits(static_cast<float>(a.high)))};
        case Op::Select: return eitherOf(b, c);
        case Op::QuadShuffle: return a;
        default: return {};
    }
}

}  // namespace

Facts deduceFacts(const Instruction& instruction, const Facts* known) {
    static constexpr Facts kAbsent{.uniform = true};
    const auto argument = [&](int index) -> const Facts& {
        return index < instruction.argCount ? known[instruction.args[index]] : kAbsent;
    };
    const Facts& a = argument(0);
    const Facts& b = argument(1);
    const Facts& c = argument(2);

    Facts facts;
    if (instruction.type == Type::F32) facts = floatFacts(instruction, a, b, c);
    if (instruction.type == Type::I32) facts = reconciled(integerFacts(instruction, a, b, c));
    facts.uniform = instruction.op == Op::Const || instruction.op == Op::Splat ||
                    (isLanewise(instruction.op) && a.uniform && b.uniform && c.uniform);
    return facts;
}

}  // namespace tessera::vm
