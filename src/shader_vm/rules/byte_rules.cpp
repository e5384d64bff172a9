// Masks, shifts and shuffles that move whole bytes compose into one, so that unpacking and repacking a
// pixel costs one operation or none.
#include <optional>

#include "shader_vm/rules/site.h"

namespace tessera::vm::rules {
namespace {

constexpr uint32_t kInOrder = 0x03020100;
constexpr uint32_t kAllZero = 0x80808080;
constexpr uint32_t kZero = 0x80;

// A value that equals ShuffleBytes of `source`.
struct ByteView {
    Id source;
    uint32_t pattern;
};

// 0xff in each byte that the pattern takes from its source.
uint32_t takenBytes(uint32_t pattern) { return lane::shuffleBytes(~0U, pattern); }

// The pattern of an operation that moves or clears whole bytes, which shows on a word of numbered bytes.
std::optional<uint32_t> patternOf(const Site& s, const Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::ShuffleBytes) return static_cast<uint32_t>(instruction.imm);
    uint32_t operand = 0;
    if (op == Op::And || op == Op::Shl || op == Op::Shr) {
        if (!s.graph.isConstant(instruction.args[1])) return std::nullopt;
        operand = s.bits(instruction.args[1]);
        if (op == Op::And ? operand != (operand & 0x01010101) * 0xff : operand % 8 != 0) return std::nullopt;
    } else if ((op != Op::Shl16 && op != Op::Shr16) || instruction.imm != 8) {
        return std::nullopt;
    }
    return fold(op, kInOrder | kAllZero, operand, 0, instruction.imm) ^ kAllZero;
}

ByteView viewOf(const Site& s, Id id) {
    const auto pattern = s.graph.isVisible(id) ? patternOf(s, s.graph[id]) : std::nullopt;
    return pattern ? ByteView{s.arg(id, 0), *pattern} : ByteView{id, kInOrder};
}

bool givesZero(const Site& s, const ByteView& view) {
    return lane::shuffleBytes(s.facts(view.source).possibleBits, view.pattern) == 0;
}

// The plainest operation that gives the view.
Id becomeView(const Site& s, const ByteView& view) {
    if (givesZero(s, view)) return s.constant(0);
    const uint32_t taken = takenBytes(view.pattern);
    if ((view.pattern & taken) == (kInOrder & taken))
        return s.become(Op::And, {view.source, s.constant(taken)});
    return s.become(Op::ShuffleBytes, {view.source}, static_cast<int32_t>(view.pattern));
}

Id joinViews(const Site& s) {
    const ByteView a = viewOf(s, s.a);
    const ByteView b = viewOf(s, s.b);
    if (a.source != b.source || (takenBytes(a.pattern) & takenBytes(b.pattern)) != 0) return kNoRule;
    return becomeView(s, {a.source, a.pattern ^ b.pattern ^ kAllZero});
}

}  // namespace

Id byteRules(const Site& s) {
    if (s.op == Op::Or) return joinViews(s);
    const auto pattern = patternOf(s, s.instruction);
    if (!pattern) return kNoRule;
    if (*pattern == kInOrder) return s.a;
    if (givesZero(s, {s.a, *pattern})) return s.constant(0);

    if (s.is(s.a, Op::Or)) {
        for (int side = 0; side < 2; ++side) {
            if (givesZero(s, {s.arg(s.a, side), *pattern}))
                return becomeView(s, {s.arg(s.a, 1 - side), *pattern});
        }
    }
    const ByteView inner = viewOf(s, s.a);
    if (inner.source == s.a) return kNoRule;
    return becomeView(s, {inner.source, lane::shuffleBytes(inner.pattern, *pattern, kZero)});
}

}  // namespace tessera::vm::rules
