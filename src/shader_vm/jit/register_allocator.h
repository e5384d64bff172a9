// Assigns registers in one forward pass, evicting the value whose next use is furthest away.
//
// A value that is ever evicted is stored once, straight after its definition. Its slot is then valid on
// every path, so eviction costs nothing, and paths that meet need only agree on what the registers hold.
#pragma once

#include "shader_vm/jit/machine_program.h"
#include "shader_vm/jit/parallel_move.h"

namespace tessera::vm::jit {

struct RegisterBank {
    int count = 0;  // Numbered from 0, the cheapest first. Number `count` is a scratch register for moves.
    int slotBytes = 0;
};
using RegisterFile = PerBank<RegisterBank>;

struct Allocation {
    static constexpr int kNoSlot = -1;

    std::vector<Move> moves;
    std::vector<uint32_t> firstMove;  // Of each instruction, and one past the last.
    std::vector<int> slots;           // Each value's offset from the frame pointer.
    size_t slotBytes = 0;
    PerBank<uint32_t> usedRegisters{};

    // The moves to make before an instruction. But those of an EndIf are for when its body was skipped,
    // and those of a Repeat for when it goes round again.
    std::span<const Move> movesAt(size_t position) const {
        return {moves.data() + firstMove[position], moves.data() + firstMove[position + 1]};
    }
    int offsetOf(Location slot) const { return slot == kSpareSlot ? 0 : slots[slot.slotOf]; }
};

// Fills in the registers of the program's operands. The encoder must store each result that has a slot.
Allocation allocateRegisters(MachineProgram& program, const RegisterFile& file);

}  // namespace tessera::vm::jit
