// A kernel as one processor's instructions, in SSA over unlimited registers. Only that processor's own
// code knows what an opcode means; the register allocator sees operands and control flow.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tessera::vm::jit {

// A set of registers that can stand in for each other.
enum class Bank : uint8_t { Vector, Mask, General };
constexpr std::array kBanks{Bank::Vector, Bank::Mask, Bank::General};

template <typename T>
struct PerBank : std::array<T, kBanks.size()> {
    T& operator[](Bank bank) { return this->data()[static_cast<size_t>(bank)]; }
    const T& operator[](Bank bank) const { return this->data()[static_cast<size_t>(bank)]; }
};

using VirtualRegister = int32_t;
constexpr VirtualRegister kNoValue = -1;

struct Operand {
    enum class Kind : uint8_t {
        None,
        Register,  // `value`
        Slot,      // `value`, which the allocator left in memory
        Memory,    // at `value` + `index` + `offset`
        Frame,     // at `offset` from the frame pointer
        Pool,      // at `offset` in the constants
        Constant,  // `offset` in every lane; becomes one of the above before it joins an instruction
    };
    enum class Role : uint8_t {
        Source,
        Result,     // One that nothing reads is a temporary.
        WriteMask,  // The lanes to write.
        Merge,      // What the other lanes get.
    };

    Kind kind = Kind::None;
    Role role = Role::Source;
    bool broadcast : 1 = false;  // One word of memory for all lanes.
    bool mayBeSlot : 1 = false;  // The allocator may leave one such operand of an instruction in memory.
    bool mayBeOverwritten : 1 = false;  // By the first result, if this is the value's last use.
    uint8_t reg = 0;                    // The allocator's choices for `value` and `index`.
    uint8_t indexReg = 0;
    VirtualRegister value = kNoValue;
    VirtualRegister index = kNoValue;
    int32_t offset = 0;

    bool exists() const { return kind != Kind::None; }
    bool isRegister() const { return kind == Kind::Register; }
    bool isResult() const { return role == Role::Result; }
};

// Branches test the processor's flags, which the allocator's moves must leave alone.
enum class Flow : uint8_t {
    Straight,
    If,
    EndIf,
    Loop,    // Operands: each phi, followed by its first value.
    Repeat,  // Operands: each phi's next value.
};

struct MachineInstruction {
    Flow flow = Flow::Straight;
    uint8_t opcode = 0;
    uint8_t bytes = 0;  // How wide the operation is.
    int32_t imm = 0;
    uint32_t firstOperand = 0;
    uint32_t operandCount = 0;
};

// An instruction that has results has no other effect, unless it is a Loop.
struct MachineProgram {
    std::vector<MachineInstruction> code;
    std::vector<Operand> operands;
    std::vector<Bank> banks;  // Of each virtual register.
    std::vector<uint32_t> constants;
    size_t bytesBelowFrame = 0;  // Frame operands have negative offsets, and slots positive ones.

    std::span<Operand> operandsOf(const MachineInstruction& instruction) {
        return {operands.data() + instruction.firstOperand, instruction.operandCount};
    }
    std::span<const Operand> operandsOf(const MachineInstruction& instruction) const {
        return {operands.data() + instruction.firstOperand, instruction.operandCount};
    }
};

// Calls `visit` with each virtual register that `operand` reads.
void forEachRead(const Operand& operand, auto visit) {
    if (operand.isResult() || operand.value == kNoValue) return;
    visit(operand.value);
    if (operand.index != kNoValue) visit(operand.index);
}

}  // namespace tessera::vm::jit
