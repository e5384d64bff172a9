// Turns scheduled IR into x86 instructions. Shared by select.cpp, select_arithmetic.cpp and
// select_memory.cpp.
#pragma once

#include <map>
#include <tuple>

#include "shader_vm/jit/schedule.h"
#include "shader_vm/jit/x86/emitter.h"

namespace tessera::vm::jit::x86 {

// The body is lowered once for each part: a vector's worth of lanes, from one of the items of a round.
//
// A value need not be in a register. Constants and loads stay as operands that name them, which each user
// folds in or loads afresh, so they are never spilled. To fuse two instructions, the later one just reads
// the earlier one's arguments; the earlier one is then dead.
class Selector {
public:
    Selector(const Schedule& schedule, int localWords, Isa isa, int width);

    MachineProgram run();

private:
    using Quartet = std::array<Operand, 4>;

    // Parts that are lowered together, one IR instruction at a time.
    struct Parts {
        int first;
        int end;
    };

    const Instruction& instruction(Id id) const { return schedule_.code[id]; }
    const Placement& placement(Id id) const { return schedule_.placements[id]; }
    int item() const { return part_ / partsPerItem_; }
    int firstLane() const { return part_ % partsPerItem_ * out_.lanes(); }

    // select.cpp: the walk, control flow and scalars.
    void lowerPrologue();
    void lowerItemLoop(int itemsPerRound, const Operand& firstItem, const Operand& count);
    void lowerBody(Parts parts);
    void lowerControl(Id id, Parts parts);
    void lowerPhis(Id loop, Flow flow, Parts parts);
    void testAnyLane(Id mask, Parts parts);
    void lower(Id id);
    void copyFromEarlierPart(Id id, int partsBack);
    Operand lowerScalar(Id id);
    Operand sumOf(Id a, Id b);
    Operand& slotFor(Id id) { return values_[static_cast<size_t>(id) * partCount_ + part_]; }
    Operand value(Id id);
    Operand mask(Id id);
    Operand scalar(Id id);
    Operand inRegister(Id id);
    Operand address(Id base, int64_t offset);
    Operand plainAddress(Id base, int32_t offset);
    bool canFuse(Id argument, Id user) const;

    // select_arithmetic.cpp
    Operand lowerArithmetic(Id id);
    Operand lowerSimple(Id id, Options options);
    Operand lowerShift(Id id, Opcode byLane, Opcode byImmediate);
    Operand lowerLogic(Id id);
    Operand lowerCompare(Id id, bool inverted, const Operand& under);
    Operand lowerIntegerCompareAvx2(Id id);
    Operand lowerMaskLogic(Id id);
    Operand lowerSelect(Id id);
    Operand blend(const Operand& condition, const Operand& yes, const Operand& no);

    // select_memory.cpp
    Operand lowerMemory(Id id);
    Operand lowerLoad(Id id);
    Operand loadQuads(const Quartet& addresses);
    Quartet quadAddresses(const Instruction& access);
    Quartet transpose(const Quartet& rows);
    void store(const Operand& at, const Operand& words, const Operand& lanes, int bytes);
    void storeQuads(const Instruction& access);
    void storeRows(const Instruction& access);
    Operand loadMask(const Instruction& access);
    void storeMask(const Instruction& access);
    Operand gather(const Operand& base, const Operand& byteOffsets);
    Operand gatherRow(const Instruction& access);
    uint8_t rowsToPrefetch(Id id);
    Operand gatherGrid(Id id);
    Operand localAddress(int64_t word) const;
    Operand localOffsets(Id index);
    Operand loadLocal(const Instruction& access);
    void storeLocal(const Instruction& access);
    Operand stash(int vector, const Operand& words);
    Operand laneOf(Operand place, int lane);
    Operand bundle(const Quartet& results);

    const Schedule& schedule_;
    int localWords_;
    int width_;
    int partsPerItem_;
    int partCount_;  // In a round of the widest loop over items.
    bool triesWindows_;
    int part_ = 0;
    Emitter out_;
    Operand arguments_;
    std::vector<Operand> values_;    // For each instruction and part.
    std::vector<uint8_t> varies_;    // For each instruction.
    std::vector<Quartet> quartets_;  // The value of an instruction with four results indexes this.
    std::vector<Id> openLoops_;
    std::map<std::tuple<Op, Id, Id, int32_t>, Id> firstFetches_;  // By operation and grid.
};

}  // namespace tessera::vm::jit::x86
