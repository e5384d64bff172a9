#include <algorithm>
#include <limits>
#include <optional>

#include "shader_vm/jit/x86/selector.h"

namespace tessera::vm::jit::x86 {
namespace {

constexpr int32_t kSignBit = std::numeric_limits<int32_t>::min();

// One instruction that takes an operation's arguments as they come.
struct Simple {
    Opcode opcode;
    int32_t imm = 0;
};

std::optional<Simple> simpleForm(const Instruction& instruction) {
    constexpr int kQuietly = 8;  // Rounds without raising the inexact flag.
    switch (instruction.op) {
#define TESSERA_X86_SAME_NAME(name, ...) \
    case Op::name: return Simple{Opcode::name};
        TESSERA_X86_BINARY_OPCODES(TESSERA_X86_SAME_NAME)
        TESSERA_X86_SAME_NAME(FSqrt, )
        TESSERA_X86_SAME_NAME(FMulAdd, )
        TESSERA_X86_SAME_NAME(FMulSub, )
        TESSERA_X86_SAME_NAME(FNegMulAdd, )
        TESSERA_X86_SAME_NAME(Truncate, )
        TESSERA_X86_SAME_NAME(RoundToInt, )
        TESSERA_X86_SAME_NAME(ToFloat, )
        TESSERA_X86_SAME_NAME(And, )
        TESSERA_X86_SAME_NAME(Or, )
        TESSERA_X86_SAME_NAME(Xor, )
#undef TESSERA_X86_SAME_NAME
        case Op::FRound: return Simple{Opcode::Round, kQuietly | 0};
        case Op::FFloor: return Simple{Opcode::Round, kQuietly | 1};
        case Op::FCeil: return Simple{Opcode::Round, kQuietly | 2};
        case Op::Shl16: return Simple{Opcode::Shl16By, instruction.imm};
        case Op::Shr16: return Simple{Opcode::Shr16By, instruction.imm};
        case Op::QuadShuffle: return Simple{Opcode::ShuffleQuad, instruction.imm};
        default: return std::nullopt;
    }
}

bool isLogic(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::AndNot; }

int applyLogic(Op op, int a, int b) {
    return op == Op::And ? a & b : op == Op::Or ? a | b : op == Op::Xor ? a ^ b : a & ~b;
}

// The immediates of vcmpps and vpcmpd for `a op b`, and for the same test with its operands exchanged.
struct Comparison {
    Opcode opcode;
    int predicate;
    int exchanged;
};
constexpr int kInvertPredicate = 4;

std::optional<Comparison> comparisonFor(Op op) {
    switch (op) {
        case Op::FEq: return Comparison{Opcode::CompareFloat, 0, 0};
        case Op::FLt: return Comparison{Opcode::CompareFloat, 1, 14};
        case Op::FLe: return Comparison{Opcode::CompareFloat, 2, 13};
        case Op::FNe: return Comparison{Opcode::CompareFloat, 4, 4};
        case Op::IEq: return Comparison{Opcode::CompareSigned, 0, 0};
        case Op::ILt: return Comparison{Opcode::CompareSigned, 1, 6};
        case Op::ULt: return Comparison{Opcode::CompareUnsigned, 1, 6};
        default: return std::nullopt;
    }
}

}  // namespace

Operand Selector::lowerArithmetic(Id id) {
    const Instruction& current = instruction(id);
    const auto argument = [&](int i) { return value(current.args[i]); };
    switch (current.op) {
        case Op::LaneIndex: return out_.ramp(firstLane(), 1);
        case Op::FAbs: return out_.emit(Opcode::And, {argument(0), constant(~kSignBit)});
        case Op::FNeg: return out_.emit(Opcode::Xor, {argument(0), constant(kSignBit)});
        case Op::Shl: return lowerShift(id, Opcode::Shl, Opcode::ShlBy);
        case Op::Shr: return lowerShift(id, Opcode::Shr, Opcode::ShrBy);
        case Op::Sar: return lowerShift(id, Opcode::Sar, Opcode::SarBy);
        case Op::Select: return lowerSelect(id);
        case Op::ShuffleBytes:
            // vpshufb reads the low four bits of each index, and the sign, which adding 60 leaves alone.
            return out_.emit(Opcode::ShuffleBytes, {argument(0), out_.ramp(current.imm, 0x04040404)});
        default: break;
    }
    if (isLogic(current.op)) return lowerLogic(id);
    if (comparisonFor(current.op)) return lowerCompare(id, false, {});
    return current.type == Type::Mask ? lowerMaskLogic(id) : lowerSimple(id, {});
}

Operand Selector::lowerSimple(Id id, Options options) {
    const Instruction& current = instruction(id);
    const auto [opcode, imm] = simpleForm(current).value_or(Simple{});
    const auto argument = [&](int i) { return value(current.args[i]); };
    options.imm = imm;
    switch (current.argCount) {
        case 1: return out_.emit(opcode, {argument(0)}, options);
        case 2: return out_.emit(opcode, {argument(0), argument(1)}, options);
        default: return out_.emit(opcode, {argument(0), argument(1), argument(2)}, options);
    }
}

Operand Selector::lowerShift(Id id, Opcode byLane, Opcode byImmediate) {
    const Operand words = value(instruction(id).args[0]);
    const Operand count = value(instruction(id).args[1]);
    if (!isConstant(count)) return out_.emit(byLane, {words, count});
    return out_.emit(byImmediate, {words},
                     {.imm = static_cast<int32_t>(std::min<uint32_t>(count.offset, 32))});
}

Operand Selector::lowerLogic(Id id) {
    const Instruction& outer = instruction(id);
    for (int side = 0; side < 2 && out_.hasMaskRegisters(); ++side) {
        const Instruction& inner = instruction(outer.args[side]);
        if (!isLogic(inner.op) || !canFuse(outer.args[side], id)) continue;
        // The truth table is the expression applied to these columns.
        constexpr int kA = 0xf0, kB = 0xcc, kC = 0xaa;
        const int innerTable = applyLogic(inner.op, kA, kB);
        const int table =
            side == 0 ? applyLogic(outer.op, innerTable, kC) : applyLogic(outer.op, kC, innerTable);
        return out_.emit(Opcode::Ternary,
                         {value(inner.args[0]), value(inner.args[1]), value(outer.args[1 - side])},
                         {.imm = table & 0xff});
    }
    if (outer.op != Op::AndNot) return lowerSimple(id, {});
    return out_.emit(Opcode::NotAnd, {value(outer.args[1]), value(outer.args[0])});
}

Operand Selector::lowerCompare(Id id, bool inverted, const Operand& under) {
    const Instruction& current = instruction(id);
    auto [opcode, predicate, exchanged] = comparisonFor(current.op).value_or(Comparison{});
    if (opcode != Opcode::CompareFloat && !out_.hasMaskRegisters()) {
        const Operand result = lowerIntegerCompareAvx2(id);
        return inverted ? out_.emit(Opcode::Xor, {result, constant(-1)}) : result;
    }
    Operand a = value(current.args[0]);
    Operand b = value(current.args[1]);
    if (!a.isRegister()) {
        std::swap(a, b);
        predicate = exchanged;
    }
    return out_.emit(opcode, {a, b},
                     {.imm = inverted ? predicate ^ kInvertPredicate : predicate, .mask = under});
}

Operand Selector::lowerIntegerCompareAvx2(Id id) {
    const Instruction& current = instruction(id);
    const auto argument = [&](int i) {
        const Operand words = value(current.args[i]);
        if (current.op != Op::ULt) return words;
        return isConstant(words) ? constant(words.offset ^ kSignBit)
                                 : out_.emit(Opcode::Xor, {words, constant(kSignBit)});
    };
    return out_.emit(current.op == Op::IEq ? Opcode::Equal : Opcode::Greater, {argument(1), argument(0)});
}

Operand Selector::lowerMaskLogic(Id id) {
    const Instruction& current = instruction(id);
    const auto [a, b] = std::pair(current.args[0], current.args[1]);
    const bool wide = out_.hasMaskRegisters();
    const auto isFusableCompare = [&](Id argument) {
        return comparisonFor(instruction(argument).op) && canFuse(argument, id);
    };
    switch (current.op) {
        case Op::MaskNot:
            if (isFusableCompare(a)) return lowerCompare(a, true, {});
            return wide ? out_.emit(Opcode::MaskNot, {mask(a)})
                        : out_.emit(Opcode::Xor, {mask(a), constant(-1)});
        case Op::MaskAnd:
            if (wide && isFusableCompare(b)) return lowerCompare(b, false, mask(a));
            if (wide && isFusableCompare(a)) return lowerCompare(a, false, mask(b));
            return out_.emit(wide ? Opcode::MaskAnd : Opcode::And, {mask(a), mask(b)});
        case Op::MaskAndNot:
            if (wide && isFusableCompare(b)) return lowerCompare(b, true, mask(a));
            return out_.emit(wide ? Opcode::MaskNotAnd : Opcode::NotAnd, {mask(b), mask(a)});
        case Op::MaskOr: return out_.emit(wide ? Opcode::MaskOr : Opcode::Or, {mask(a), mask(b)});
        default: return out_.emit(wide ? Opcode::MaskXor : Opcode::Xor, {mask(a), mask(b)});
    }
}

Operand Selector::lowerSelect(Id id) {
    const Instruction& current = instruction(id);
    const Operand condition = mask(current.args[0]);
    const Id yes = current.args[1];
    const Operand no = value(current.args[2]);
    const Instruction& producer = instruction(yes);
    const std::optional<Simple> form = simpleForm(producer);
    if (out_.hasMaskRegisters() && form && (traitsOf(form->opcode) & kLanewise) && canFuse(yes, id)) {
        if (isConstant(no, 0)) return lowerSimple(yes, {.mask = condition});
        // A fused multiply-add can keep only the lanes of one of its own sources.
        const auto sources = producer.arguments();
        const bool keepsSource =
            no.isRegister() && std::count(sources.begin(), sources.end(), current.args[2]) > 0;
        if (producer.argCount < 3 || keepsSource) return lowerSimple(yes, {.mask = condition, .merge = no});
    }
    return blend(condition, value(yes), no);
}

Operand Selector::blend(const Operand& condition, const Operand& yes, const Operand& no) {
    if (out_.hasMaskRegisters()) {
        if (isConstant(no, 0)) return out_.emit(Opcode::Copy, {yes}, {.mask = condition});
        return out_.emit(Opcode::Blend, {no, yes}, {.mask = condition});
    }
    if (isConstant(no, 0)) return out_.emit(Opcode::And, {condition, yes});
    if (isConstant(yes, 0)) return out_.emit(Opcode::NotAnd, {condition, no});
    return out_.emit(Opcode::Blend, {no, yes, condition});
}

}  // namespace tessera::vm::jit::x86
