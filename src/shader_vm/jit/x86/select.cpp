#include <algorithm>
#include <utility>

#include "shader_vm/jit/x86/selector.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit::x86 {
namespace {

// Whether the two halves of an item may differ in an instruction whose arguments are the same in both.
bool dependsOnLane(Op op) { return op == Op::LaneIndex || op == Op::Load || op == Op::LoadQuads; }

}  // namespace

Selector::Selector(const Schedule& schedule, int localWords, Isa isa, bool paired)
    : schedule_(schedule),
      localWords_(localWords),
      paired_(paired),
      partCount_(isa == Isa::Avx2 || paired ? 2 : 1),
      out_(isa, 2 * partCount_ * schedule.code.size()),
      values_(partCount_ * schedule.code.size()) {}

MachineProgram Selector::run() {
    lowerItemLoop();
    const size_t localVectors = static_cast<size_t>(localWords_) * (splitsItems() ? 1 : partCount_);
    return out_.finish((kStashVectors + localVectors) * kLanes * sizeof(uint32_t));
}

void Selector::lowerPrologue() {
    std::vector<uint8_t> differs(schedule_.code.size());
    const auto argumentDiffers = [&](Id id) {
        return differs[instruction(id).op == Op::Result ? instruction(id).args[0] : id] != 0;
    };
    for (Id id : schedule_.prologue) {
        const std::span<const Id> arguments = instruction(id).arguments();
        differs[id] = splitsItems() && (dependsOnLane(instruction(id).op) ||
                                        std::any_of(arguments.begin(), arguments.end(), argumentDiffers));
        part_ = 0;
        lower(id);
        const Operand shared = slotFor(id);
        for (part_ = 1; part_ < partCount_; ++part_) {
            if (differs[id]) {
                lower(id);
            } else {
                slotFor(id) = shared;
            }
        }
    }
}

void Selector::lowerItemLoop() {
    const std::array inputs{out_.newResult(Bank::General), out_.newResult(Bank::General)};
    out_.emitAsIs(Opcode::Enter, inputs);
    arguments_ = Emitter::source(inputs[0]);
    lowerPrologue();

    // The loop carries the number of items left, and each argument that moves.
    std::vector<Id> moving;
    std::vector<Operand> phis{out_.newResult(Bank::General), Emitter::source(inputs[1])};
    for (Id id : schedule_.body) {
        if (instruction(id).op != Op::Argument) continue;
        moving.push_back(id);
        phis.push_back(out_.newResult(Bank::General));
        phis.push_back(lowerScalar(id));
    }
    out_.emitFlow(Flow::Loop, phis);

    const int itemsPerRound = splitsItems() ? 1 : partCount_;
    const auto leftAfterRound = [&] { return out_.emit(Opcode::Lea, {memoryAt(phis[0], -itemsPerRound)}); };
    // An item with no partner pairs with itself: both copies read before either writes, and write the same.
    const Operand alone = out_.emit(Opcode::SarGeneral, {leftAfterRound()}, {.imm = 63});
    for (size_t i = 0; i < moving.size(); ++i) {
        const Operand pointer = Emitter::source(phis[2 * i + 2]);
        for (part_ = 0; part_ < partCount_; ++part_) slotFor(moving[i]) = pointer;
        if (itemsPerRound == 1) continue;
        const int32_t stride = instruction(moving[i]).imm2;
        const Operand back = out_.emit(Opcode::AndGeneral, {alone}, {.imm = -stride});
        part_ = 1;
        slotFor(moving[i]) = out_.emit(Opcode::Lea, {memoryAt(pointer, stride, back)});
    }

    const int together = paired_ ? partCount_ : 1;
    for (int first = 0; first < partCount_; first += together) lowerBody({first, first + together});

    std::vector<Operand> next{leftAfterRound()};
    for (size_t i = 0; i < moving.size(); ++i) {
        const int32_t step = instruction(moving[i]).imm2 * itemsPerRound;
        next.push_back(out_.emit(Opcode::Lea, {memoryAt(phis[2 * i + 2], step)}));
    }
    out_.emit(Opcode::TestGeneral, {next[0]});
    out_.emitFlow(Flow::Repeat, next, kIfPositive);
}

void Selector::lowerBody(Parts parts) {
    for (Id id : schedule_.body) {
        const Op op = instruction(id).op;
        if (effectOf(op) == Effect::Control || op == Op::AbortIf) {
            lowerControl(id, parts);
        } else if (op != Op::Argument) {
            for (part_ = parts.first; part_ < parts.end; ++part_) lower(id);
        }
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
    part_ = parts.first;
    const Operand first = inRegister(condition);
    part_ = parts.end - 1;
    const Operand last = inRegister(condition);
    if (out_.hasMaskRegisters() || !paired_) {
        out_.emit(Opcode::TestMasks, {first, last});
    } else {
        const Operand either = out_.emit(Opcode::Or, {first, last});
        out_.emit(Opcode::TestMasks, {either, either});
    }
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
    Id a = current.args[0];
    Id b = current.args[1];
    if (instruction(a).op == Op::Const) std::swap(a, b);
    if (instruction(b).op == Op::Const) return out_.emit(Opcode::Lea, {address(a, instruction(b).imm)});
    const Operand base = scalar(a);
    return out_.emit(Opcode::Lea, {memoryAt(base, 0, scalar(b))});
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

Operand Selector::scalar(Id id) {
    const Operand number = value(id);
    return isConstant(number) ? out_.emit(Opcode::Immediate, {}, {.imm = number.offset}) : number;
}

Operand Selector::inRegister(Id id) {
    return out_.inRegister(instruction(id).type == Type::Mask ? mask(id) : value(id));
}

// Folds additions into the addressing mode, unless that would keep two registers busy where one will do.
Operand Selector::address(Id base, int64_t offset) {
    constexpr int kMostUsesWorthFolding = 4;
    const Instruction& sum = instruction(base);
    if (sum.op == Op::SAdd) {
        for (int i = 0; i < 2; ++i) {
            const Instruction& term = instruction(sum.args[i]);
            const int64_t folded = offset + term.imm;
            if (term.op == Op::Const && std::in_range<int32_t>(folded) &&
                instruction(sum.args[1 - i]).op != Op::SAdd) {
                return memoryAt(scalar(sum.args[1 - i]), static_cast<int32_t>(folded));
            }
        }
        if (placement(base).region != kPrologue && placement(base).uses <= kMostUsesWorthFolding) {
            const Operand first = scalar(sum.args[0]);
            return memoryAt(first, static_cast<int32_t>(offset), scalar(sum.args[1]));
        }
    }
    return memoryAt(scalar(base), static_cast<int32_t>(offset));
}

bool Selector::canFuse(Id argument, Id user) const {
    return placement(argument).uses == 1 && placement(argument).region == placement(user).region;
}

MachineProgram selectInstructions(const Schedule& schedule, int localWords, Isa isa, bool paired) {
    return Selector(schedule, localWords, isa, paired).run();
}

}  // namespace tessera::vm::jit::x86
