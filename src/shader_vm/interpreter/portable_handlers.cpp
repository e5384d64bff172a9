// Every operation in plain C++, a lane at a time. The compiler vectorizes the simpler loops.
#include <utility>

#include "shader_vm/evaluate.h"
#include "shader_vm/interpreter/step.h"

namespace tessera::vm::interpreter {
namespace {

using Words = std::array<uint32_t, kLanes>;

// One item of one step.
struct Item {
    const Step* step;
    std::byte* registers;
    size_t index;

    Operand operator[](int operand) const { return step->operand(registers, operand); }
    uint32_t* words(int operand) const { return (*this)[operand].words(index); }
    std::byte* address(int operand) const { return (*this)[operand].address(index, step->imm); }

    // Sets a result from `laneValue`, all of whose calls come first, as the result may overwrite an argument.
    void set(int result, auto laneValue) const {
        Words values;
        for (size_t lane = 0; lane < kLanes; ++lane) values[lane] = laneValue(lane);
        std::memcpy(words(result), values.data(), sizeof values);
    }
    void storeWhere(int value, int mask, auto placeOfLane) const {
        for (size_t lane = 0; lane < kLanes; ++lane) {
            if (words(mask)[lane] != 0) std::memcpy(placeOfLane(lane), words(value) + lane, sizeof(uint32_t));
        }
    }
    std::byte* quadPlace(int firstAddress, size_t lane) const {
        return address(firstAddress + static_cast<int>(lane / 4)) + lane % 4 * sizeof(uint32_t);
    }
    uint32_t* localPlace(int indices, size_t lane) const {
        return localWords(registers, step->imm + static_cast<int32_t>(words(indices)[lane]), index) + lane;
    }
    uint32_t gridWord(int grids, uint32_t point, size_t lane) const {
        return readUnaligned<uint32_t>(wordAt(gridAt(address(grids), words(grids + 1)[lane]), point));
    }
};

uint32_t wordIn(const std::byte* memory, size_t number = 0) {
    return readUnaligned<uint32_t>(memory + number * sizeof(uint32_t));
}

template <Op kOp>
void lanewise(const Item& item) {
    // An absent operand names the start of the registers, and goes unread.
    const uint32_t* a = item.words(1);
    const uint32_t* b = item.words(2);
    const uint32_t* c = item.words(3);
    const int32_t imm = item.step->imm;
    item.set(0, [=](size_t lane) { return evaluate(kOp, a[lane], b[lane], c[lane], imm); });
}

void constant(const Item& item) {
    item.set(0, [&](size_t) { return static_cast<uint32_t>(item.step->imm); });
}

void laneIndex(const Item& item) {
    item.set(0, [](size_t lane) { return static_cast<uint32_t>(lane); });
}

void quadShuffle(const Item& item) {
    item.set(0, [&](size_t lane) {
        return item.words(1)[lane - lane % 4 + (item.step->imm >> lane % 4 * 2 & 3)];
    });
}

void splat(const Item& item) {
    item.set(0, [word = wordIn(item.address(1))](size_t) { return word; });
}

void load(const Item& item) { std::memcpy(item.words(0), item.address(1), kItemBytes); }

void loadQuads(const Item& item) {
    for (size_t lane = 0; lane < kLanes; lane += 4)
        std::memcpy(item.words(0) + lane, item.quadPlace(1, lane), kItemBytes / 4);
}

void gather(const Item& item) {
    item.set(0, [&](size_t lane) { return wordIn(item.address(1) + item.words(2)[lane]); });
}

void gatherRow(const Item& item) {
    for (int word = 0; word < 4; ++word) {
        item.set(word, [&](size_t lane) { return wordIn(item.address(4) + item.words(5)[lane], word); });
    }
}

void gatherGrid(const Item& item) {
    item.set(0, [&](size_t lane) { return item.gridWord(1, item.words(3)[lane], lane); });
}

void gatherGrid2x2(const Item& item) {
    for (int corner = 0; corner < 4; ++corner) {
        item.set(corner, [&](size_t lane) {
            return item.gridWord(4, cornersOf(item.words(6)[lane], item.words(7)[lane])[corner], lane);
        });
    }
}

void loadMask(const Item& item) {
    const auto bits = readUnaligned<uint16_t>(item.address(1));
    item.set(0, [bits](size_t lane) { return lane::asMask((bits >> lane & 1) != 0); });
}

void loadLocal(const Item& item) {
    item.set(0, [&](size_t lane) { return *item.localPlace(1, lane); });
}

void store(const Item& item) {
    item.storeWhere(1, 2, [&](size_t lane) { return item.address(0) + lane * sizeof(uint32_t); });
}

void storeQuads(const Item& item) {
    item.storeWhere(4, 5, [&](size_t lane) { return item.quadPlace(0, lane); });
}

void storeLocal(const Item& item) {
    item.storeWhere(1, 2, [&](size_t lane) { return item.localPlace(0, lane); });
}

void storeRows(const Item& item) {
    for (int lane = 0; lane < kLanes; ++lane) {
        const std::array row{item.words(1)[lane], item.words(2)[lane], item.words(3)[lane],
                             item.words(4)[lane]};
        std::memcpy(item.address(0) + ptrdiff_t{lane} * item.step->imm2(), row.data(), sizeof row);
    }
}

void storeMask(const Item& item) {
    uint16_t bits = 0;
    for (size_t lane = 0; lane < kLanes; ++lane) bits |= item.words(1)[lane] & 1U << lane;
    std::memcpy(item.address(0), &bits, sizeof bits);
}

template <Op kOp, void (*kDoItem)(const Item&)>
[[gnu::flatten]] const Step* eachItem(const Step* step, std::byte* registers, size_t items) {
    // No store can touch a copy, so its fields stay in registers.
    std::array<Step, lengthOf(kOp)> copy;
    std::copy_n(step, copy.size(), copy.begin());
    for (size_t index = 0; index < items; ++index) kDoItem({copy.data(), registers, index});
    return step + copy.size();
}

template <Op kOp, void (*kDoItem)(const Item&)>
void add(Machine& machine) {
    machine.define<eachItem<kOp, kDoItem>>(kOp);
}

template <int... kNumbers>
void addLanewise(Machine& machine, std::integer_sequence<int, kNumbers...> /*numbers*/) {
    constexpr auto kFirst = static_cast<int>(Op::FAdd);
    (add<static_cast<Op>(kFirst + kNumbers), lanewise<static_cast<Op>(kFirst + kNumbers)>>(machine), ...);
}

bool anyLane(Operand mask, size_t items) {
    uint32_t any = 0;
    for (size_t item = 0; item < items; ++item) {
        for (size_t lane = 0; lane < kLanes; ++lane) any |= mask.words(item)[lane];
    }
    return any != 0;
}

const Step* stop(const Step* /*step*/, std::byte* /*registers*/, size_t /*items*/) { return nullptr; }

const Step* jump(const Step* step, std::byte* /*registers*/, size_t /*items*/) { return step + step->imm; }

const Step* jumpIfEmpty(const Step* step, std::byte* registers, size_t items) {
    return step + (anyLane(step->operand(registers, 0), items) ? 1 : step->imm);
}

const Step* abortIf(const Step* step, std::byte* registers, size_t items) {
    runState(registers).aborted = anyLane(step->operand(registers, 0), items);
    return runState(registers).aborted ? nullptr : step + 1;
}

// Each handler returns the next step.
void execute(const Step* step, std::byte* registers, size_t items) {
    while (step != nullptr) step = reinterpret_cast<decltype(&stop)>(step->handler)(step, registers, items);
}

}  // namespace

Machine portableMachine() {
    constexpr int kLanewiseCount = static_cast<int>(Op::Select) - static_cast<int>(Op::FAdd) + 1;
    Machine machine{.execute = execute};
    addLanewise(machine, std::make_integer_sequence<int, kLanewiseCount>());
    machine.define<stop>(kStop);
    machine.define<jump>(kJump);
    machine.define<jumpIfEmpty>(kJumpIfEmpty);
    machine.define<abortIf>(Op::AbortIf);
    add<Op::Const, constant>(machine);
    add<Op::LaneIndex, laneIndex>(machine);
    add<Op::QuadShuffle, quadShuffle>(machine);
    add<Op::Splat, splat>(machine);
    add<Op::Load, load>(machine);
    add<Op::LoadQuads, loadQuads>(machine);
    add<Op::Gather, gather>(machine);
    add<Op::GatherRow, gatherRow>(machine);
    add<Op::GatherGrid, gatherGrid>(machine);
    add<Op::GatherGrid2x2, gatherGrid2x2>(machine);
    add<Op::LoadMask, loadMask>(machine);
    add<Op::Store, store>(machine);
    add<Op::StoreQuads, storeQuads>(machine);
    add<Op::StoreRows, storeRows>(machine);
    add<Op::StoreMask, storeMask>(machine);
    add<Op::LoadLocal, loadLocal>(machine);
    add<Op::StoreLocal, storeLocal>(machine);
    machine[Op::Reload] = machine[Op::Load];
    machine[Op::ReloadQuads] = machine[Op::LoadQuads];
    return machine;
}

}  // namespace tessera::vm::interpreter
