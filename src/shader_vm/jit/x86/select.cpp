#include <algorithm>
#include <utility>

#include "shader_vm/jit/x86/selector.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit::x86 {
namespace {

// Which instructions may differ between the lanes of one item.
std::vector<uint8_t> findVarying(const Schedule& schedule) {
    std::vector<uint8_t> varies(schedule.code.size());
    for (size_t id = 0; id < varies.size(); ++id) {
        const Instruction& instruction = schedule.code[id];
        const Op op = instruction.op;
        const std::span<const Id> arguments = instruction.arguments();
        varies[id] =
            op == Op::LaneIndex || op == Op::Load || op == Op::LoadQuads || effectOf(op) != Effect::None ||
            std::any_of(arguments.begin(), arguments.end(), [&](Id argument) { return varies[argument]; });
    }
    return varies;
}

// Quads that are loaded from different places seldom fetch from one window.
bool hasUnrelatedQuads(const Schedule& schedule) {
    return std::any_of(schedule.code.begin(), schedule.code.end(),
                       [](const Instruction& instruction) { return instruction.op == Op::LoadQuads; });
}

}  // namespace

Selector::Selector(const Schedule& schedule, int localWords, Isa isa, int width)
    : schedule_(schedule),
      localWords_(localWords),
      width_(width),
      partsPerItem_(vectorsPerItem(isa)),
      partCount_(std::max(width, partsPerItem_)),
      triesWindows_(isa == Isa::Avx512 && !hasUnrelatedQuads(schedule)),
      out_(isa, (partCount_ + partsPerItem_) * schedule.code.size()),
      values_(partCount_ * schedule.code.size()),
      varies_(findVarying(schedule)) {}

MachineProgram Selector::run() {
    const std::array inputs{out_.newResult(Bank::General), out_.newResult(Bank::General)};
    out_.emitAsIs(Opcode::Enter, inputs);
    arguments_ = Emitter::source(inputs[0]);
    const Operand items = Emitter::source(inputs[1]);
    lowerPrologue();

    const int itemsPerRound = partCount_ / partsPerItem_;
    if (itemsPerRound == 1) {
        lowerItemLoop(1, {}, items);
    } else {
        const auto loopOverAny = [&](int perRound, const Operand& first, int32_t countMask) {
            const Operand count = out_.emit(Opcode::AndGeneral, {items}, {.imm = countMask});
            out_.emit(Opcode::TestGeneral, {count});
            out_.emitFlow(Flow::If);
            lowerItemLoop(perRound, first, count);
            out_.emitFlow(Flow::EndIf);
            return count;
        };
        const Operand inWholeRounds = loopOverAny(itemsPerRound, {}, -itemsPerRound);
        loopOverAny(1, inWholeRounds, itemsPerRound - 1);
    }
    const size_t localVectors = static_cast<size_t>(localWords_) * itemsPerRound;
    return out_.finish((kStashVectors + localVectors) * kLanes * sizeof(uint32_t));
}

void Selector::lowerPrologue() {
    for (Id id : schedule_.prologue) {
        for (part_ = 0; part_ < partCount_; ++part_) {
            const int distinct = varies_[id] ? partsPerItem_ : 1;
            part_ < distinct ? lower(id) : copyFromEarlierPart(id, distinct);
        }
    }
}

void Selector::copyFromEarlierPart(Id id, int partsBack) { slotFor(id) = (&slotFor(id))[-partsBack]; }

// `count` is a positive multiple of `itemsPerRound`. No `firstItem` means zero.
void Selector::lowerItemLoop(int itemsPerRound, const Operand& firstItem, const Operand& count) {
    // The loop carries the number of items left, and each argument that moves.
    std::vector<Id> moving;
    std::vector<Operand> phis{out_.newResult(Bank::General), count};
    for (Id id : schedule_.body) {
        if (instruction(id).op != Op::Argument) continue;
        Operand pointer = lowerScalar(id);
        if (firstItem.exists()) {
            const Operand skipped = out_.emit(Opcode::MulGeneral, {firstItem}, {.imm = instruction(id).imm2});
            pointer = out_.emit(Opcode::Lea, {memoryAt(pointer, 0, skipped)});
        }
        moving.push_back(id);
        phis.insert(phis.end(), {out_.newResult(Bank::General), pointer});
    }
    out_.emitFlow(Flow::Loop, phis);

    const int parts = itemsPerRound * partsPerItem_;
    for (size_t i = 0; i < moving.size(); ++i) {
        for (part_ = 0; part_ < parts; ++part_) {
            slotFor(moving[i]) = memoryAt(phis[2 * i + 2], item() * instruction(moving[i]).imm2);
        }
    }
    const int together = std::min(width_, parts);
    for (int first = 0; first < parts; first += together) lowerBody({first, first + together});

    std::vector<Operand> next{out_.emit(Opcode::Lea, {memoryAt(phis[0], -itemsPerRound)})};
    for (size_t i = 0; i < moving.size(); ++i) {
        const int32_t step = instruction(moving[i]).imm2 * itemsPerRound;
        next.push_back(out_.emit(Opcode::Lea, {memoryAt(phis[2 * i + 2], step)}));
    }
    out_.emit(Opcode::TestGeneral, {next[0]});
    out_.emitFlow(Flow::Repeat, next);
}

// Parts take turns. An address stays with its user, or those of all parts would be live at once.
void Selector::lowerBody(Parts parts) {
    out_.shareConstants(parts.end - parts.first > 1);
    const std::vector<Id>& body = schedule_.body;
    const auto isControl = [&](Id id) {
        return effectOf(instruction(id).op) == Effect::Control || instruction(id).op == Op::AbortIf;
    };
    for (auto first = body.begin(); first != body.end();) {
        if (isControl(*first)) {
            lowerControl(*first++, parts);
            continue;
        }
        auto end = std::find_if_not(first, body.end(), [&](Id id) { return isAddressing(instruction(id)); });
        if (end != body.end() && !isControl(*end)) ++end;
        for (part_ = parts.first; part_ < parts.end; ++part_) {
            for (Id id : std::span(first, end)) {
                if (instruction(id).op == Op::Argument) continue;
                const bool followsOtherHalf = firstLane() > 0 && part_ > parts.first;
                followsOtherHalf && !varies_[id] ? copyFromEarlierPart(id, 1) : lower(id);
            }
        }
        first = end;
    }
}

void Selector::lowerControl(Id id, Parts parts) {
    const Instruction& control = instruction(id);
    switch (control.op) {
        case Op::If:
            testAnyLane(control.args[0], parts);
            out_.emitFlow(Flow::If);
            break;
        case Op::EndIf: out_.emitFlow(Flow::EndIf); break;
        case Op::Loop:
            openLoops_.push_back(id);
            lowerPhis(id, Flow::Loop, parts);
            break;
        case Op::Repeat:
            // Loading a constant for a phi leaves the flags alone.
            testAnyLane(control.args[0], parts);
            lowerPhis(openLoops_.back(), Flow::Repeat, parts);
            openLoops_.pop_back();
            break;
        case Op::AbortIf:
            testAnyLane(control.args[0], parts);
            out_.emit(Opcode::Abort, {});
            break;
        default: break;
    }
}

void Selector::lowerPhis(Id loop, Flow flow, Parts parts) {
    std::vector<Operand> operands;
    for (Id phi = loop + 1; instruction(phi).op == Op::Phi; ++phi) {
        for (part_ = parts.first; part_ < parts.end; ++part_) {
            if (flow == Flow::Loop) {
                operands.push_back(
                    out_.newResult(instruction(phi).type == Type::Mask ? out_.maskBank() : Bank::Vector));
                slotFor(phi) = Emitter::source(operands.back());
            }
            operands.push_back(inRegister(instruction(phi).args[flow == Flow::Loop ? 0 : 1]));
        }
    }
    out_.emitFlow(flow, operands);
}

void Selector::testAnyLane(Id condition, Parts parts) {
    // AVX-512's test joins the last two masks by itself.
    const bool wide = out_.hasMaskRegisters();
    part_ = parts.end - 1;
    const Operand last = inRegister(condition);
    Operand others = last;
    for (part_ = parts.first; part_ < parts.end - 1; ++part_) {
        const Operand lanes = inRegister(condition);
        others = wide && part_ == parts.first
                     ? lanes
                     : out_.emit(wide ? Opcode::MaskOr : Opcode::Or, {others, lanes});
    }
    out_.emit(Opcode::TestMasks, {others, wide ? last : others});
}

void Selector::lower(Id id) {
    const Instruction& current = instruction(id);
    const bool readsAddress = current.argCount > 0 && instruction(current.args[0]).type == Type::Scalar;
    if (current.op == Op::Const) {
        slotFor(id) = constant(current.imm);
    } else if (current.type == Type::Scalar) {
        slotFor(id) = lowerScalar(id);
    } else if (readsAddress || effectOf(current.op) != Effect::None) {
        slotFor(id) = lowerMemory(id);
    } else {
        slotFor(id) = lowerArithmetic(id);
    }
}

Operand Selector::lowerScalar(Id id) {
    const Instruction& current = instruction(id);
    const auto withImmediate = [&](Opcode opcode) {
        return out_.emit(opcode, {scalar(current.args[0])}, {.imm = current.imm});
    };
    switch (current.op) {
        case Op::Argument:
            return out_.emit(Opcode::LoadGeneral, {memoryAt(arguments_, current.imm * 8)}, {.bytes = 8});
        case Op::SLoad:
            return out_.emit(Opcode::LoadGeneral, {address(current.args[0], current.imm)},
                             {.bytes = current.imm2});
        case Op::SAnd: return withImmediate(Opcode::AndGeneral);
        case Op::SShl: return withImmediate(Opcode::ShlGeneral);
        case Op::SShr: return withImmediate(Opcode::ShrGeneral);
        default: break;
    }
    // An addressing mode adds for free, but keeps both terms in registers for as long as the sum is needed.
    constexpr int kMostUsesWorthFolding = 4;
    const Operand sum = sumOf(current.args[0], current.args[1]);
    const bool isBrief = placement(id).region != kPrologue && placement(id).uses <= kMostUsesWorthFolding;
    return sum.index == kNoValue || isBrief ? sum : out_.emit(Opcode::Lea, {sum});
}

Operand Selector::sumOf(Id a, Id b) {
    if (isConstant(value(a))) std::swap(a, b);
    if (isConstant(value(b))) return address(a, value(b).offset);
    const Operand base = plainAddress(a, 0);
    const Operand index = plainAddress(b, base.offset);
    return {.kind = Operand::Kind::Memory, .value = base.value, .index = index.value, .offset = index.offset};
}

Operand Selector::value(Id id) {
    const Instruction& definition = instruction(id);
    if (definition.op != Op::Result) return slotFor(id);
    return quartets_[slotFor(definition.args[0]).offset][definition.imm];
}

Operand Selector::mask(Id id) {
    const Operand lanes = value(id);
    if (!out_.hasMaskRegisters() || !isConstant(lanes)) return lanes;
    return out_.emit(Opcode::MaskConstant, {}, {.imm = lanes.offset});
}

// A Scalar's value is a register, a constant, or a Memory operand that stands for its own address.
Operand Selector::scalar(Id id) {
    const Operand number = value(id);
    if (number.isRegister()) return number;
    if (isConstant(number)) return out_.emit(Opcode::Immediate, {}, {.imm = number.offset});
    return out_.emit(Opcode::Lea, {number});
}

Operand Selector::inRegister(Id id) {
    return out_.inRegister(instruction(id).type == Type::Mask ? mask(id) : value(id));
}

Operand Selector::address(Id base, int64_t offset) {
    Operand place = value(base);
    if (place.kind != Operand::Kind::Memory || !std::in_range<int32_t>(place.offset + offset)) {
        return memoryAt(scalar(base), static_cast<int32_t>(offset));
    }
    place.offset += static_cast<int32_t>(offset);
    return place;
}

// An address that leaves room for an index.
Operand Selector::plainAddress(Id base, int32_t offset) {
    return value(base).index == kNoValue ? address(base, offset) : memoryAt(scalar(base), offset);
}

bool Selector::canFuse(Id argument, Id user) const {
    return placement(argument).uses == 1 && placement(argument).region == placement(user).region;
}

MachineProgram selectInstructions(const Schedule& schedule, int localWords, Isa isa, int width) {
    return Selector(schedule, localWords, isa, width).run();
}

}  // namespace tessera::vm::jit::x86
