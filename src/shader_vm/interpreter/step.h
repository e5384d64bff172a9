// The interpreter's code: a list of steps, each of which does one operation for a whole batch of items.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

#include "shader_vm/kernel.h"

namespace tessera::vm::interpreter {

// Enough to spread the cost of a dispatch, and few enough that the registers stay in the first-level cache.
constexpr size_t kMaxBatchItems = 8;
// One item's F32, I32 or Mask. Each lane of a Mask is 0 or ~0.
constexpr size_t kItemBytes = kLanes * sizeof(uint32_t);

// The start of a run's registers. The locals follow it.
struct alignas(kItemBytes) RunState {
    bool aborted = false;
};
constexpr size_t kLocalWordBytes = kMaxBatchItems * kItemBytes;

// A register. One that is the same for all items holds only one, and has no stride.
struct Operand {
    std::byte* at;
    size_t stride;

    uint32_t* words(size_t item) const { return reinterpret_cast<uint32_t*>(at + item * stride); }
    uint64_t& scalar(size_t item) const { return *reinterpret_cast<uint64_t*>(at + item * stride); }
    std::byte* address(size_t item, int32_t offset) const {
        return std::bit_cast<std::byte*>(scalar(item) + static_cast<uint64_t>(offset));
    }
};

// A function whose real type only its Machine knows.
using Handler = void (*)();

// An operation's operands are its results, then its arguments. Those that do not fit, and imm2, are in the
// steps that follow. A result may share its register with an argument, unless there are several.
struct Step {
    static constexpr int kOperands = 4;

    Handler handler = nullptr;
    int32_t imm = 0;
    std::array<uint8_t, kOperands> strides{};
    std::array<uint32_t, kOperands> offsets{};

    Operand operand(std::byte* registers, int index) const {
        const Step& holder = this[index / kOperands];
        return {registers + holder.offsets[index % kOperands], holder.strides[index % kOperands]};
    }
    int32_t imm2() const { return this[1].imm; }
};
static_assert(sizeof(Step) == 32);

// How many steps an operation takes up.
constexpr int lengthOf(Op op) {
    switch (op) {
        case Op::LoadQuads:
        case Op::ReloadQuads:
        case Op::GatherRow:
        case Op::GatherGrid2x2:
        case Op::StoreQuads:
        case Op::StoreRows: return 2;
        default: return 1;
    }
}

// Control flow is lowered, and lends its names to what it becomes. Jumps go imm steps.
constexpr Op kJumpIfEmpty = Op::If;
constexpr Op kJump = Op::Repeat;
constexpr Op kCopy = Op::Bitcast;
constexpr Op kStop = Op::EndIf;

// Where a step finds an argument. The accumulator is the last step's result, still in the CPU's registers.
enum class Source : uint8_t { Accumulator, Varying, Invariant };
constexpr int kSourceCount = 3;

// The handlers for one instruction set. Scalars are not their business.
struct Machine {
    struct Operation {
        // Either one handler, which reads all arguments from their registers, or one for each choice of
        // Sources, as digits with the first argument lowest. A choice is null if swapping the first two
        // arguments does as well.
        std::span<const Handler> handlers;
        // Whether the result goes to the accumulator, and to a register only if the step names one.
        bool fillsAccumulator = false;
    };

    size_t batchItems = kMaxBatchItems;
    // Runs steps up to a kStop.
    void (*execute)(const Step* step, std::byte* registers, size_t items) = nullptr;
    std::array<Operation, static_cast<size_t>(Op::Import)> operations{};

    Operation& operator[](Op op) { return operations[static_cast<size_t>(op)]; }
    const Operation& operator[](Op op) const { return operations[static_cast<size_t>(op)]; }

    template <auto kFunction>
    void define(Op op, bool fillsAccumulator = false) {
        static const auto kHandler = reinterpret_cast<Handler>(kFunction);
        (*this)[op] = {{&kHandler, 1}, fillsAccumulator};
    }
};

// Plain C++, for a CPU with no vector instructions to speak of.
Machine portableMachine();
// The best there is for `isa`.
Machine machineFor(Isa isa);

inline RunState& runState(std::byte* registers) { return *reinterpret_cast<RunState*>(registers); }

// The words of local number `word` for an item's lanes.
inline uint32_t* localWords(std::byte* registers, ptrdiff_t word, size_t item) {
    return reinterpret_cast<uint32_t*>(registers + sizeof(RunState) + word * kLocalWordBytes +
                                       item * kItemBytes);
}

template <typename T>
T readUnaligned(const void* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

inline Grid gridAt(const std::byte* grids, uint32_t number) {
    return readUnaligned<Grid>(grids + number * sizeof(Grid));
}

inline const uint32_t* wordAt(const Grid& grid, uint32_t point) {
    return grid.words + grid.pitch * static_cast<ptrdiff_t>(point >> 16) + (point & 0xffff);
}

// The points of GatherGrid2x2's results.
inline std::array<uint32_t, 4> cornersOf(uint32_t near, uint32_t far) {
    const uint32_t differenceInX = (near ^ far) & 0xffff;
    return {near, near ^ differenceInX, far ^ differenceInX, far};
}

}  // namespace tessera::vm::interpreter
