#include "random_program.h"

#include <bit>
#include <limits>
#include <random>
#include <utility>

#include "shader_vm/graph.h"

namespace tessera::vm {
namespace {

enum ArgumentName : uint8_t { kInputs, kTable, kOutput, kGrids, kPointers };

constexpr int kVectorBytes = 4 * kLanes;
constexpr int kInputBytes = 4 * kVectorBytes;  // For each item.
constexpr int kTableWords = 1024;
constexpr int kGridWidth = 32;
constexpr int kGridHeight = 16;
constexpr int kLocalWords = 4;

// Each item's output. Lanes read back only what they wrote themselves, since a back end may split an item.
constexpr int kSlots = 16;
constexpr int kQuadsAt = kSlots * kVectorBytes;
constexpr int kRowsAt = kQuadsAt + 2 * kVectorBytes;
constexpr int kRowStride = 20;
constexpr int kMasksAt = kRowsAt + kLanes * kRowStride;
constexpr int kOutputBytes = kMasksAt + 8;

class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    int below(size_t limit) { return static_cast<int>(engine_() % limit); }
    bool oneIn(int chances) { return below(chances) == 0; }
    template <typename T>
    T oneOf(std::initializer_list<T> choices) {
        return choices.begin()[below(choices.size())];
    }

    int32_t integer() {
        if (oneIn(4)) return static_cast<int32_t>(engine_());
        if (oneIn(3)) return below(40) - 4;
        return static_cast<int32_t>(
            oneOf<uint32_t>({0, 1, 8, 16, 24, 32, 0xff, 0xff00, 0xffff, 0xff00ff, 0x10001, 0xff000000,
                             0x80008000, 0x7fff7fff, 0x80808080, 0x7fffffff, 0x80000000, ~0U}));
    }

    int32_t floatBits() {
        using Limits = std::numeric_limits<float>;
        if (oneIn(12)) return static_cast<int32_t>(engine_());
        if (oneIn(2))
            return std::bit_cast<int32_t>(static_cast<float>(below(4001) - 2000) / oneOf({2.F, 7.F, 1000.F}));
        const float special = oneOf({0.F, 0.F, 1.F, 1.F, 0.5F, 2.F, 255.F, 1 / 255.F, 0x1p23F, 0x1p31F,
                                     0x1.fffffep-2F, Limits::min(), Limits::denorm_min(), Limits::max(),
                                     Limits::infinity(), Limits::quiet_NaN()});
        return std::bit_cast<int32_t>(oneIn(3) ? -special : special);
    }

    std::vector<uint32_t> words(size_t count) {
        std::vector<uint32_t> result(count);
        for (uint32_t& word : result) word = static_cast<uint32_t>(oneIn(3) ? integer() : floatBits());
        return result;
    }

private:
    std::mt19937 engine_;
};

class Generator {
public:
    explicit Generator(uint32_t seed) : dice_(seed) {}

    Program generate(int statements) {
        program_.localWords = kLocalWords;
        active_ = constant(Type::Mask, -1);
        for (const Type type : {Type::F32, Type::I32, Type::F32, Type::I32}) offer(readInput(type));
        offer(emit(Op::LoadMask, Type::Mask, {argument(kInputs)}, 2));
        for (int word = 0; word < kLocalWords; ++word) {
            emit(Op::StoreLocal, Type::None, {integer(0), pick(Type::I32), active_}, word);
        }
        body(statements);
        for (int slot = kSlots / 2; slot < kSlots; ++slot) {
            emit(Op::Store, Type::None, {argument(kOutput), storable(), active_}, slot * kVectorBytes);
        }
        return program_;
    }

private:
    using Pools = std::array<std::vector<Id>, 4>;

    Id emit(Op op, Type type, std::initializer_list<Id> args = {}, int32_t imm = 0, int32_t imm2 = 0) {
        program_.code.push_back(makeInstruction(op, type, args, imm, imm2));
        return static_cast<Id>(program_.code.size() - 1);
    }
    Id constant(Type type, int32_t bits) { return emit(Op::Const, type, {}, bits); }
    Id integer(int32_t value) { return constant(Type::I32, value); }
    Id number(float value) { return constant(Type::F32, std::bit_cast<int32_t>(value)); }
    Id lowBits(Id value, int32_t mask) { return emit(Op::And, Type::I32, {value, integer(mask)}); }
    Id both(Id a, Id b) { return emit(Op::MaskAnd, Type::Mask, {a, b}); }
    Type typeOf(Id id) const { return program_.code[id].type; }
    Type wordType() { return dice_.oneOf({Type::F32, Type::I32}); }
    Type laneType() { return dice_.oneOf({Type::F32, Type::I32, Type::Mask}); }

    void offer(Id value) { pools_[static_cast<int>(typeOf(value))].push_back(value); }

    // Mostly a recent value, so that chains form for the simplifier to see through.
    Id pick(Type type) {
        const std::vector<Id>& pool = pools_[static_cast<int>(type)];
        return pool[pool.size() - 1 -
                    dice_.below(std::min(pool.size(), dice_.oneOf<size_t>({1, 3, 8, 1000})))];
    }

    Id operand(Type type) {
        if (!dice_.oneIn(type == Type::Mask ? 12 : 4)) return pick(type);
        return constant(type, type == Type::F32   ? dice_.floatBits()
                              : type == Type::I32 ? dice_.integer()
                                                  : -dice_.below(2));
    }

    Id select(Id mask, Id yes, Id no) {
        if (typeOf(yes) != Type::Mask) return emit(Op::Select, typeOf(yes), {mask, yes, no});
        return emit(Op::MaskOr, Type::Mask, {both(mask, yes), emit(Op::MaskAndNot, Type::Mask, {no, mask})});
    }

    Id definedBits(Id x) {
        const Id raw = emit(Op::Bitcast, Type::I32, {x});
        const Id isZero = emit(Op::FEq, Type::Mask, {x, number(0)});
        const Id flushed = select(isZero, lowBits(raw, INT32_MIN), raw);
        const Id isNan = emit(Op::FNe, Type::Mask, {x, x});
        return select(isNan, integer(0x7fc00000), flushed);
    }

    Id storable() {
        const Id value = pick(laneType());
        if (typeOf(value) == Type::Mask) return emit(Op::Select, Type::I32, {value, integer(1), integer(2)});
        if (typeOf(value) == Type::I32) return value;
        return dice_.oneIn(2) ? definedBits(value) : emit(Op::Bitcast, Type::F32, {definedBits(value)});
    }

    Id storeMask() { return dice_.oneIn(2) ? active_ : both(active_, operand(Type::Mask)); }

    Op opBetween(Op first, Op last) {
        return static_cast<Op>(static_cast<int>(first) +
                               dice_.below(static_cast<int>(last) - static_cast<int>(first) + 1));
    }

    Id apply(Op op, Type result, Type from, int count, int32_t imm = 0) {
        if (count == 1) return emit(op, result, {operand(from)}, imm);
        if (count == 2) return emit(op, result, {operand(from), operand(from)});
        return emit(op, result, {operand(from), operand(from), operand(from)});
    }

    Id floatOperation() {
        const Op op = opBetween(Op::FAdd, Op::Bitcast);
        if (op == Op::Bitcast && dice_.oneIn(2)) return definedBits(pick(Type::F32));
        if (op >= Op::ToFloat) return apply(op, Type::F32, Type::I32, 1);
        if (op >= Op::Truncate) return apply(op, Type::I32, Type::F32, 1);
        if (op >= Op::FEq) return apply(op, Type::Mask, Type::F32, 2);
        const bool isFused = op >= Op::FMulAdd && op <= Op::FNegMulAdd;
        return apply(op, Type::F32, Type::F32, isFused ? 3 : op == Op::FSqrt || op >= Op::FAbs ? 1 : 2);
    }

    Id integerOperation() {
        const Op op = opBetween(Op::IAdd, Op::ShuffleBytes);
        if (op == Op::ShuffleBytes) return byteOperation();
        if (op == Op::Shl16 || op == Op::Shr16)
            return apply(op, Type::I32, Type::I32, 1, dice_.oneIn(2) ? 8 : dice_.below(16));
        return apply(op, op >= Op::IEq && op <= Op::ULt ? Type::Mask : Type::I32, Type::I32, 2);
    }

    Id byteOperation() {
        uint32_t pattern = 0;
        for (int byte = 0; byte < 4; ++byte)
            pattern = pattern << 8 | dice_.oneOf({0U, 1U, 2U, 3U, 0x80U, 0x80U, 0x80U});
        const Op op = dice_.oneOf({Op::ShuffleBytes, Op::And, Op::Or, Op::Shl, Op::Shr});
        if (op == Op::ShuffleBytes) return apply(op, Type::I32, Type::I32, 1, static_cast<int32_t>(pattern));
        if (op == Op::Or) return apply(op, Type::I32, Type::I32, 2);
        const auto byteMask = static_cast<int32_t>((pattern >> 7 & 0x01010101) * 0xff);
        return emit(op, Type::I32, {pick(Type::I32), integer(op == Op::And ? byteMask : 8 * dice_.below(4))});
    }

    // A float with a known range, to give the simplifier's facts something to work on.
    Id boundedFloat() {
        if (dice_.oneIn(2)) {
            const Id whole = emit(Op::ToFloat, Type::F32, {lowBits(pick(Type::I32), 0xff)});
            return emit(Op::FMul, Type::F32, {whole, number(dice_.oneOf({1 / 255.F, -1.F, 1.F}))});
        }
        const Id raised =
            emit(Op::FMax, Type::F32, {pick(Type::F32), number(dice_.oneOf({0.F, -0.F, -1.F}))});
        return emit(Op::FMin, Type::F32, {raised, number(dice_.oneOf({0.F, 1.F, 255.F}))});
    }

    Id maskOperation() {
        const Op op = opBetween(Op::MaskAnd, Op::QuadShuffle);
        const Type type = wordType();
        if (op == Op::QuadShuffle) return apply(op, type, type, 1, dice_.below(256));
        if (op == Op::Select || dice_.oneIn(3))
            return emit(Op::Select, type, {operand(Type::Mask), operand(type), operand(type)});
        return apply(op, Type::Mask, Type::Mask, op == Op::MaskNot ? 1 : 2);
    }

    Id argument(ArgumentName name) {
        constexpr std::array<int32_t, 5> kStrides{kInputBytes, 0, kOutputBytes, 0, sizeof(void*)};
        return emit(Op::Argument, Type::Scalar, {}, name, kStrides[name]);
    }

    // Somewhere in the first half of the table, and perhaps another place for each item.
    Id tableAddress() {
        Id address =
            dice_.oneIn(3) ? emit(Op::SLoad, Type::Scalar, {argument(kPointers)}, 0, 8) : argument(kTable);
        if (dice_.oneIn(2)) {
            Id offset = emit(Op::SLoad, Type::Scalar, {argument(dice_.oneOf({kInputs, kTable}))},
                             dice_.below(64), 1 << dice_.below(4));
            offset = emit(Op::SShr, Type::Scalar, {offset}, dice_.oneOf({0, 3, 40}));
            offset = emit(Op::SAnd, Type::Scalar, {offset}, dice_.oneOf({-1, -2, 0xffff}));
            offset =
                emit(Op::SShl, Type::Scalar, {emit(Op::SAnd, Type::Scalar, {offset}, 63)}, dice_.below(4));
            address = emit(Op::SAdd, Type::Scalar, {address, offset});
        }
        for (const int32_t step : {-12, 20}) {
            if (step > 0 || dice_.oneIn(2))
                address = emit(Op::SAdd, Type::Scalar, {constant(Type::Scalar, step), address});
        }
        return address;
    }

    Id readInput(Type type) {
        return emit(Op::Load, type, {argument(kInputs)}, 4 * dice_.below((kInputBytes - kVectorBytes) / 4));
    }

    Id tableOffset() {
        const Id offset = lowBits(operand(Type::I32), dice_.oneOf({0x3fc, 0x3ff, 0x30}));
        return dice_.oneIn(3) ? emit(Op::IAdd, Type::I32, {offset, integer(8)}) : offset;
    }

    // Close together, as texels usually are, or all over the grid.
    Id coordinate(int size, int spread) {
        const Id start = lowBits(emit(Op::Splat, Type::I32, {argument(kInputs)}, spread), size - 1);
        const Id sum = emit(Op::IAdd, Type::I32, {start, lowBits(pick(Type::I32), spread - 1)});
        return emit(Op::IMin, Type::I32, {sum, integer(size - 1)});
    }

    void offerResults(Id of, Type type) {
        for (int result = 0; result < 4; ++result) {
            if (!dice_.oneIn(4)) offer(emit(Op::Result, type, {of}, result));
        }
    }

    void readGrid() {
        const Id which =
            dice_.oneIn(2) ? emit(Op::Splat, Type::I32, {argument(kInputs)}) : operand(Type::I32);
        const Id grid = lowBits(which, 1);
        const int spread = dice_.oneOf({1, 2, 4, 8, 16, 32});
        const auto point = [&] {
            const Id x = coordinate(kGridWidth, spread);
            const Id y = coordinate(kGridHeight, spread);
            return emit(Op::Or, Type::I32, {x, emit(Op::Shl, Type::I32, {y, integer(16)})});
        };
        if (dice_.oneIn(2)) {
            offer(emit(Op::GatherGrid, Type::I32, {argument(kGrids), grid, point()}, sizeof(Grid)));
        } else {
            offerResults(
                emit(Op::GatherGrid2x2, Type::None, {argument(kGrids), grid, point(), point()}, sizeof(Grid)),
                Type::I32);
        }
    }

    void read() {
        const Type type = wordType();
        const int32_t offset = dice_.below(64);
        switch (dice_.below(8)) {
            case 0: offer(readInput(type)); break;
            case 1: offer(emit(dice_.oneOf({Op::Splat, Op::Load}), type, {tableAddress()}, offset)); break;
            case 2: offer(emit(Op::Splat, type, {argument(kTable)}, 4 * offset)); break;
            case 3:
                offer(emit(Op::LoadQuads, type,
                           {tableAddress(), argument(kInputs), tableAddress(), argument(kTable)}, offset));
                break;
            case 4: offer(emit(Op::Gather, type, {tableAddress(), tableOffset()}, offset)); break;
            case 5:
                offerResults(emit(Op::GatherRow, Type::None, {tableAddress(), tableOffset()}, offset), type);
                break;
            case 6: readGrid(); break;
            default: offer(emit(Op::LaneIndex, Type::I32)); break;
        }
    }

    Id outputQuad(int place) {
        return emit(Op::SAdd, Type::Scalar, {argument(kOutput), constant(Type::Scalar, 16 * place)});
    }

    void writeOrReadBack() {
        const Id output = argument(kOutput);
        const int32_t slot = dice_.below(kSlots / 2) * kVectorBytes;
        const int32_t quads = kQuadsAt + dice_.below(2) * kVectorBytes;
        const int32_t masks = kMasksAt + 2 * dice_.below(4);
        switch (dice_.below(depth_ == 0 ? 10 : 8)) {
            case 0: offer(emit(Op::Reload, wordType(), {output}, slot)); break;
            case 1:
                offer(emit(Op::ReloadQuads, wordType(), {outputQuad(2), output, outputQuad(3), outputQuad(1)},
                           quads));
                break;
            case 2: offer(emit(Op::LoadMask, Type::Mask, {output}, masks)); break;
            case 3:
                offer(emit(Op::LoadLocal, wordType(), {lowBits(operand(Type::I32), 1)},
                           dice_.below(kLocalWords - 1)));
                break;
            case 4:
                emit(Op::StoreLocal, Type::None, {lowBits(operand(Type::I32), 1), storable(), storeMask()},
                     dice_.below(kLocalWords - 1));
                break;
            case 5:
                emit(Op::StoreQuads, Type::None,
                     {outputQuad(2), output, outputQuad(3), outputQuad(1), storable(), storeMask()}, quads);
                break;
            case 8: emit(Op::StoreMask, Type::None, {output, operand(Type::Mask)}, masks); break;
            case 9:
                emit(Op::StoreRows, Type::None, {output, storable(), storable(), storable(), storable()},
                     kRowsAt, kRowStride);
                break;
            default: emit(Op::Store, Type::None, {output, storable(), storeMask()}, slot); break;
        }
    }

    void nestedBody(int statements, Id active) {
        const Id outer = std::exchange(active_, active);
        ++depth_;
        body(statements);
        --depth_;
        active_ = outer;
    }

    void branch(int statements) {
        // The conjunction makes masks that are often empty.
        const Id mask =
            both(active_, dice_.oneIn(2) ? operand(Type::Mask) : both(pick(Type::Mask), pick(Type::Mask)));
        const Pools before = pools_;
        emit(Op::If, Type::None, {mask});
        nestedBody(statements, mask);
        const std::array inside{pick(Type::F32), pick(Type::I32), pick(laneType())};
        emit(Op::EndIf, Type::None);
        pools_ = before;
        for (const Id value : inside) offer(select(mask, value, operand(typeOf(value))));
    }

    // Returns the Phis, of which the first counts rounds and the second is a Mask.
    std::vector<Id> beginLoop(Id rounds) {
        std::vector<Id> values{rounds, active_};
        for (int extra = dice_.below(5); extra >= 0; --extra) values.push_back(operand(laneType()));
        emit(Op::Loop, Type::None);
        for (Id& value : values) offer(value = emit(Op::Phi, typeOf(value), {value, value}));
        return values;
    }

    // Returns where there are more rounds to go.
    Id countDown(Id counter) {
        const Id left = emit(Op::IAdd, Type::I32, {counter, integer(-1)});
        program_.code[counter].args[1] = left;
        return emit(Op::ILt, Type::Mask, {integer(0), left});
    }

    // All lanes go round equally often, so everything stays visible, and any value may feed a Phi.
    void uniformLoop(int statements) {
        const std::vector<Id> phis = beginLoop(integer(1 + dice_.below(3)));
        nestedBody(statements, active_);
        for (const Id phi : std::span(phis).subspan(1)) {
            const Id other = phis[dice_.below(phis.size())];
            const Id next = typeOf(other) == typeOf(phi) ? other : operand(typeOf(phi));
            program_.code[phi].args[1] = next;
        }
        emit(Op::Repeat, Type::None, {countDown(phis[0])});
    }

    void divergentLoop(int statements) {
        const Pools before = pools_;
        const std::vector<Id> phis = beginLoop(lowBits(pick(Type::I32), 3));
        const Id live = phis[1];
        nestedBody(statements, live);
        Id again = both(live, countDown(phis[0]));
        if (dice_.oneIn(3)) again = both(again, operand(Type::Mask));
        program_.code[live].args[1] = again;

        std::vector<Id> frozen;
        for (const Id phi : std::span(phis).subspan(2)) {
            frozen.push_back(select(live, pick(typeOf(phi)), phi));
            program_.code[phi].args[1] = frozen.back();
        }
        emit(Op::Repeat, Type::None, {again});
        pools_ = before;
        for (const Id value : frozen) offer(value);
    }

    void body(int statements) {
        while (statements-- > 0) {
            const int kind = dice_.below(100);
            if (kind < 7 && depth_ < 3) {
                const int inside = dice_.below(std::min(statements, 40) + 1);
                statements -= inside;
                (this->*dice_.oneOf({&Generator::branch, &Generator::branch, &Generator::uniformLoop,
                                     &Generator::divergentLoop}))(inside);
            } else if (kind < 17) {
                writeOrReadBack();
            } else if (kind < 27) {
                read();
            } else {
                offer((this->*dice_.oneOf({&Generator::floatOperation, &Generator::floatOperation,
                                           &Generator::floatOperation, &Generator::integerOperation,
                                           &Generator::integerOperation, &Generator::maskOperation,
                                           &Generator::maskOperation, &Generator::byteOperation,
                                           &Generator::boundedFloat}))());
            }
        }
    }

    Dice dice_;
    Program program_;
    Pools pools_;  // The values that are visible and fully defined, by type.
    Id active_ = kNoId;
    int depth_ = 0;
};

}  // namespace

Program randomProgram(uint32_t seed, int statements) { return Generator(seed).generate(statements); }

RandomMemory::RandomMemory(uint32_t seed, size_t items) {
    Dice dice(~seed);
    inputs_ = dice.words(items * kInputBytes / 4);
    table_ = dice.words(kTableWords);
    initialOutput_ = dice.words(items * kOutputBytes / 4);
    grids_ = {{},
              {table_.data(), kGridWidth, kGridWidth, kGridHeight},
              {&table_[kTableWords - kGridWidth], -kGridWidth - 3, kGridWidth, kGridHeight}};
    for (size_t item = 0; item < items; ++item) pointers_.push_back(&table_[dice.below(64)]);
}

Arguments RandomMemory::freshArguments() {
    output_ = initialOutput_;
    return {inputs_.data(), table_.data(), output_.data(), grids_.data(), pointers_.data()};
}

}  // namespace tessera::vm
