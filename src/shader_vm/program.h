// The IR: straight-line SSA over 16 lanes, with structured control flow under masks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "shader_vm/ops.h"

namespace tessera::vm {

// A kernel runs once for each item of a list, and an item is this many lanes on every back end.
// Lanes meet only within aligned groups of four, so a back end may split or join items as it likes.
constexpr int kLanes = 16;
constexpr int kMaxArguments = 6;

// An instruction with no value, or with several (read by Result), has type None.
enum class Type : uint8_t { None, F32, I32, Mask, Scalar };

// The index of the instruction that defines a value.
using Id = int32_t;
constexpr Id kNoId = -1;

struct Instruction {
    Op op = Op::Const;
    Type type = Type::None;
    uint8_t argCount = 0;
    int32_t imm = 0;
    int32_t imm2 = 0;
    std::array<Id, 6> args{kNoId, kNoId, kNoId, kNoId, kNoId, kNoId};

    std::span<const Id> arguments() const { return {args.data(), argCount}; }
    bool operator==(const Instruction&) const = default;
};

// Invariants:
// - Arguments precede their users, except for a Phi's second.
// - Everything is computed in all lanes. An If only permits skipping: a store inside it carries its own
//   mask, and a value from inside it (garbage, if skipped) is used after the EndIf only where the If's mask
//   hides it, as in Select(mask, inside, before) or MaskAnd(mask, inside). No Scalar leaves an If.
// - A Loop runs at least once, and its last round's values stay visible after it. Lanes that have left
//   keep their values by Selects, so extra rounds on behalf of other lanes change nothing.
struct Program {
    std::vector<Instruction> code;
    int localWords = 0;  // Per lane, for LoadLocal and StoreLocal. They start out undefined.
};

// A two-dimensional array of words, for GatherGrid. Neighbouring lanes usually want neighbouring words, so
// a back end may read any of the readable area, to replace a gather with row loads and permutes.
// A point has x in its low half and y in its high half, both below 32768.
struct Grid {
    static constexpr int kMinWidth = 16;
    static constexpr int kMinHeight = 8;

    Grid() = default;
    Grid(const uint32_t* origin, int rowStep, int width, int height)
        : words(origin),
          pitch(static_cast<int16_t>(rowStep)),
          readableWidth(static_cast<uint16_t>(width)),
          readableHeight(static_cast<uint16_t>(height)) {}

    const uint32_t* words = nullptr;  // (0, 0)
    int16_t columnStep = 1;           // Always. So a point's offset is its Dot16 with this and the pitch.
    int16_t pitch = 0;                // Words from one row to the next. May be negative.
    uint16_t readableWidth = 0;       // At least kMinWidth.
    uint16_t readableHeight = 0;      // At least kMinHeight.
};
static_assert(sizeof(Grid) == 16);

// One instruction a line.
std::string print(const Program& program);

// Simplifies, removes dead code, and drops Ifs too cheap to branch around. Changes no result's bits.
Program optimize(const Program& program);

}  // namespace tessera::vm
