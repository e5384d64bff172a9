#include "shader_vm/jit/x86/emitter.h"

namespace tessera::vm::jit::x86 {
namespace {

using Kind = Operand::Kind;
using Role = Operand::Role;

bool namesTheSame(const Operand& a, const Operand& b) {
    return a.kind == b.kind && a.offset == b.offset && a.value == b.value && a.index == b.index &&
           a.broadcast == b.broadcast;
}

}  // namespace

Emitter::Emitter(Isa isa, size_t expectedInstructions) : isa_(isa) {
    program_.code.reserve(expectedInstructions);
    program_.banks.reserve(expectedInstructions);
    program_.operands.reserve(3 * expectedInstructions);
}

Operand Emitter::newResult(Bank bank) {
    program_.banks.push_back(bank);
    return {.kind = Kind::Register,
            .role = Role::Result,
            .value = static_cast<VirtualRegister>(program_.banks.size() - 1)};
}

Operand Emitter::source(Operand result) {
    result.role = Role::Source;
    return result;
}

void Emitter::emitAsIs(Opcode opcode, std::span<const Operand> operands, int32_t imm) {
    program_.code.push_back({.opcode = static_cast<uint8_t>(opcode),
                             .bytes = static_cast<uint8_t>(vectorBytes(isa_)),
                             .imm = imm,
                             .firstOperand = static_cast<uint32_t>(program_.operands.size()),
                             .operandCount = static_cast<uint32_t>(operands.size())});
    for (const Operand& operand : operands) program_.operands.push_back(operand);
}

void Emitter::emitFlow(Flow flow, std::span<const Operand> operands) {
    emitAsIs(Opcode::Flow, operands);
    program_.code.back().flow = flow;
    recentLoads_ = {};
}

Operand Emitter::emit(Opcode opcode, std::initializer_list<Operand> sources, const Options& options) {
    const unsigned traits = traitsOf(opcode);
    std::array<Operand, 6> operands;
    const size_t first = traits & kNoResult ? 0 : 1;
    size_t count = first + sources.size();

    bool readsMemory = false;
    for (size_t i = sources.size(); i-- > 0;) {
        Operand& operand = operands[first + i];
        operand = sources.begin()[i];
        if (operand.isRegister() || (i == 0 && (traits & kAddress))) continue;
        operand = legalize(operand, !readsMemory && (traits & (kMemoryA << i)), traits & kLanewise);
        readsMemory |= !operand.isRegister();
    }
    for (size_t i = 0; i < sources.size(); ++i) {
        Operand& operand = operands[first + i];
        operand.mayBeSlot =
            !readsMemory && (traits & (kMemoryA << i)) && operand.value != options.merge.value;
        operand.mayBeOverwritten = !options.merge.exists();
    }
    if (options.mask.exists()) {
        operands[count] = options.mask;
        operands[count].mayBeOverwritten = true;
        operands[count++].role = Role::WriteMask;
    }
    if (options.merge.exists()) {
        operands[count] = inRegister(options.merge);
        operands[count].mayBeOverwritten = true;
        operands[count++].role = Role::Merge;
    }
    if (first == 1) {
        operands[0] = newResult(traits & kToGeneral ? Bank::General
                                : traits & kToMask  ? maskBank()
                                                    : Bank::Vector);
    }

    emitAsIs(opcode, {operands.data(), count}, options.imm);
    if (options.bytes != 0) program_.code.back().bytes = static_cast<uint8_t>(options.bytes);
    return first == 1 ? source(operands[0]) : Operand{};
}

Operand Emitter::legalize(const Operand& operand, bool mayBeMemory, bool mayBroadcast) {
    mayBroadcast &= isa_ == Isa::Avx512;
    if (!mayBeMemory || (operand.broadcast && !mayBroadcast)) return inRegister(operand);
    if (sharesConstants_ && (isConstant(operand) || operand.kind == Kind::Pool)) return inRegister(operand);
    if (!isConstant(operand)) return operand;
    return mayBroadcast ? pooledWord(operand.offset) : ramp(operand.offset, 0);
}

// Loading again is cheaper than keeping a register for long, so only the latest loads are reused.
Operand Emitter::inRegister(const Operand& vector) {
    constexpr size_t kReach = 8;
    if (vector.isRegister()) return vector;
    for (RecentLoad& load : recentLoads_) {
        if (namesTheSame(load.from, vector) && program_.code.size() - load.position <= kReach) {
            load.position = program_.code.size();
            return load.result;
        }
    }
    const Operand result =
        isConstant(vector, 0) ? emit(Opcode::Zero, {})
                              : emit(Opcode::Load, {isConstant(vector) ? pooledWord(vector.offset) : vector});
    recentLoads_[loadCount_++ % recentLoads_.size()] = {vector, result, program_.code.size()};
    return result;
}

Operand Emitter::pooled(std::span<const uint32_t> words) {
    const auto offset = static_cast<int32_t>(program_.constants.size() * sizeof(uint32_t));
    program_.constants.insert(program_.constants.end(), words.begin(), words.end());
    return {.kind = Kind::Pool, .offset = offset};
}

Operand Emitter::ramp(uint32_t first, uint32_t step) {
    const auto [entry, isNew] = ramps_.try_emplace(uint64_t{step} << 32 | first);
    if (isNew) {
        std::array<uint32_t, 16> words{};
        for (int lane = 0; lane < lanes(); ++lane) words[lane] = first + lane * step;
        entry->second = pooled(std::span(words).first(lanes())).offset;
    }
    return {.kind = Kind::Pool, .offset = entry->second};
}

Operand Emitter::pooledWord(int32_t bits) {
    const auto [entry, isNew] = words_.try_emplace(bits);
    if (isNew) {
        if (nextFreeWord_ % lanes() == 0) {
            nextFreeWord_ = program_.constants.size();
            program_.constants.resize(nextFreeWord_ + lanes());
        }
        entry->second = static_cast<int32_t>(nextFreeWord_ * sizeof(uint32_t));
        program_.constants[nextFreeWord_++] = bits;
    }
    return {.kind = Kind::Pool, .broadcast = true, .offset = entry->second};
}

MachineProgram Emitter::finish(size_t bytesBelowFrame) {
    program_.bytesBelowFrame = bytesBelowFrame;
    return std::move(program_);
}

}  // namespace tessera::vm::jit::x86
