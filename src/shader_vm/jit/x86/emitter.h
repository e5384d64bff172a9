#pragma once

#include <initializer_list>
#include <unordered_map>

#include "base/settings.h"
#include "shader_vm/jit/machine_program.h"
#include "shader_vm/jit/x86/opcodes.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit::x86 {

inline Operand constant(int32_t bits) { return {.kind = Operand::Kind::Constant, .offset = bits}; }
inline Operand inFrame(int32_t offset) { return {.kind = Operand::Kind::Frame, .offset = offset}; }
inline Operand memoryAt(const Operand& base, int32_t offset, const Operand& index = {}) {
    return {.kind = Operand::Kind::Memory, .value = base.value, .index = index.value, .offset = offset};
}
inline bool isConstant(const Operand& operand) { return operand.kind == Operand::Kind::Constant; }
inline bool isConstant(const Operand& operand, int32_t bits) {
    return isConstant(operand) && operand.offset == bits;
}

struct Options {
    int32_t imm = 0;
    int bytes = 0;  // Zero for a whole vector.
    Operand mask;   // AVX-512 only. The other lanes of the result come from `merge`, or else are zero.
    Operand merge;
};

// Appends to a machine program, and makes each instruction legal: a source may be given as a constant or
// a place in memory, and is loaded first only if the instruction cannot take it as it is.
class Emitter {
public:
    explicit Emitter(Isa isa, size_t expectedInstructions);

    Isa isa() const { return isa_; }
    bool hasMaskRegisters() const { return isa_ == Isa::Avx512; }
    int lanes() const { return vectorBytes(isa_) / 4; }
    Bank maskBank() const { return hasMaskRegisters() ? Bank::Mask : Bank::Vector; }

    Operand emit(Opcode opcode, std::initializer_list<Operand> sources, const Options& options = {});

    // For instructions of irregular shape, whose operands are legal already. No result replaces a source.
    void emitAsIs(Opcode opcode, std::span<const Operand> operands, int32_t imm = 0);
    void emitFlow(Flow flow, std::span<const Operand> operands = {});

    // A new virtual register, as the operand that defines it. source() turns that into one that reads it.
    Operand newResult(Bank bank);
    static Operand source(Operand result);

    Operand inRegister(const Operand& vector);

    // While each instruction is being repeated for several vectors, one load of a constant serves them all.
    void shareConstants(bool share) { sharesConstants_ = share; }

    // A vector in the constant pool, whose lane k is `first + k * step`.
    Operand ramp(uint32_t first, uint32_t step);
    Operand pooled(std::span<const uint32_t> words);

    MachineProgram finish(size_t bytesBelowFrame);

private:
    struct RecentLoad {
        Operand from;
        Operand result;
        size_t position = 0;
    };

    Operand legalize(const Operand& operand, bool mayBeMemory, bool mayBroadcast);
    Operand pooledWord(int32_t bits);

    Isa isa_;
    bool sharesConstants_ = false;
    MachineProgram program_;
    std::unordered_map<uint64_t, int32_t> ramps_;  // Offsets in the pool.
    std::unordered_map<int32_t, int32_t> words_;
    size_t nextFreeWord_ = 0;                  // Single words share vector-sized chunks of the pool.
    std::array<RecentLoad, 4> recentLoads_{};  // Since the last branch or label.
    size_t loadCount_ = 0;
};

}  // namespace tessera::vm::jit::x86
