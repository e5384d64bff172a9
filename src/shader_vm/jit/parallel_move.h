#pragma once

#include "shader_vm/jit/machine_program.h"

namespace tessera::vm::jit {

// A register, or the frame slot of a value.
struct Location {
    static constexpr int kInMemory = -1;

    int reg = kInMemory;
    VirtualRegister slotOf = kNoValue;

    bool isRegister() const { return reg != kInMemory; }
    bool operator==(const Location&) const = default;
    bool operator<(const Location& other) const {
        return reg != other.reg ? reg < other.reg : slotOf < other.slotOf;
    }
};

// Names the one slot that belongs to no value.
constexpr Location kSpareSlot{};

struct Move {
    Bank bank;
    Location to;
    Location from;
};

// Appends moves that, made one by one, do what `parallel` would do all at once. `parallel` is all of one
// bank and has no destination twice. No appended move is from memory to memory.
// They may overwrite the register `scratch` and kSpareSlot.
void sequenceMoves(std::vector<Move>& parallel, int scratch, std::vector<Move>& sequence);

}  // namespace tessera::vm::jit
