#include "shader_vm/jit/x86/grid_fetch.h"
#include "shader_vm/jit/x86/selector.h"

namespace tessera::vm::jit::x86 {
namespace {

constexpr int kWordBytes = 4;
constexpr int kQuadBytes = 4 * kWordBytes;
constexpr int kItemBytes = kLanes * kWordBytes;

}  // namespace

Operand Selector::lowerMemory(Id id) {
    const Instruction& access = instruction(id);
    switch (access.op) {
        case Op::LoadQuads:
        case Op::ReloadQuads: return loadQuads(quadAddresses(access));
        case Op::LoadMask: return loadMask(access);
        case Op::LoadLocal: return loadLocal(access);
        case Op::Gather: return gather(plainAddress(access.args[0], access.imm), value(access.args[1]));
        case Op::GatherRow: return gatherRow(access);
        case Op::GatherGrid:
        case Op::GatherGrid2x2: return gatherGrid(id);
        case Op::Store:
            store(address(access.args[0], access.imm + firstLane() * kWordBytes), value(access.args[1]),
                  value(access.args[2]), 0);
            break;
        case Op::StoreQuads: storeQuads(access); break;
        case Op::StoreRows: storeRows(access); break;
        case Op::StoreMask: storeMask(access); break;
        case Op::StoreLocal: storeLocal(access); break;
        default: return lowerLoad(id);
    }
    return {};
}

Operand Selector::lowerLoad(Id id) {
    const Instruction& access = instruction(id);
    const bool isSplat = access.op == Op::Splat;
    Operand at = address(access.args[0], access.imm + (isSplat ? 0 : firstLane() * kWordBytes));
    at.broadcast = isSplat;

    // Past the end of a skipped If the address is garbage, so a value that gets there must be loaded before.
    const Placement& where = placement(id);
    const bool addressIsSafe = where.region == kPrologue || !where.escapes;
    const bool worthRegister = !isSplat && where.uses > 1 && where.region != kPrologue;
    return access.op != Op::Reload && addressIsSafe && !worthRegister ? at : out_.emit(Opcode::Load, {at});
}

Selector::Quartet Selector::quadAddresses(const Instruction& access) {
    Quartet addresses;
    for (int quad = 0; quad < out_.lanes() / 4; ++quad) {
        addresses[quad] = address(access.args[firstLane() / 4 + quad], access.imm);
    }
    return addresses;
}

Operand Selector::loadQuads(const Quartet& addresses) {
    Operand words = out_.emit(Opcode::Load, {addresses[0]}, {.bytes = kQuadBytes});
    for (int quad = 1; quad < out_.lanes() / 4; ++quad) {
        words = out_.emit(Opcode::InsertQuad, {words, addresses[quad]}, {.imm = quad});
    }
    return words;
}

// Within each quad, word i of row j becomes word j of row i.
Selector::Quartet Selector::transpose(const Quartet& rows) {
    const Operand low01 = out_.emit(Opcode::UnpackLow, {rows[0], rows[1]});
    const Operand high01 = out_.emit(Opcode::UnpackHigh, {rows[0], rows[1]});
    const Operand low23 = out_.emit(Opcode::UnpackLow, {rows[2], rows[3]});
    const Operand high23 = out_.emit(Opcode::UnpackHigh, {rows[2], rows[3]});
    constexpr int kLowPairs = 0x44, kHighPairs = 0xee;
    return {out_.emit(Opcode::ShuffleTwo, {low01, low23}, {.imm = kLowPairs}),
            out_.emit(Opcode::ShuffleTwo, {low01, low23}, {.imm = kHighPairs}),
            out_.emit(Opcode::ShuffleTwo, {high01, high23}, {.imm = kLowPairs}),
            out_.emit(Opcode::ShuffleTwo, {high01, high23}, {.imm = kHighPairs})};
}

// AVX2's own masked store is microcoded on AMD, so there the other lanes are read and written back.
void Selector::store(const Operand& at, const Operand& words, const Operand& lanes, int bytes) {
    if (isConstant(lanes)) {
        if (lanes.offset != 0) out_.emit(Opcode::Store, {at, words}, {.bytes = bytes});
    } else if (out_.hasMaskRegisters()) {
        out_.emit(Opcode::Store, {at, words}, {.bytes = bytes, .mask = lanes});
    } else {
        const Operand before = out_.emit(Opcode::Load, {at}, {.bytes = bytes});
        out_.emit(Opcode::Store, {at, out_.emit(Opcode::Blend, {before, words, lanes})}, {.bytes = bytes});
    }
}

void Selector::storeQuads(const Instruction& access) {
    const Quartet addresses = quadAddresses(access);
    const Operand words = inRegister(access.args[4]);
    const Operand lanes = value(access.args[5]);
    store(addresses[0], words, lanes, kQuadBytes);
    for (int quad = 1; quad < out_.lanes() / 4; ++quad) {
        Operand quadLanes = lanes;
        if (!isConstant(lanes)) {
            quadLanes = out_.hasMaskRegisters() ? out_.emit(Opcode::MaskShr, {lanes}, {.imm = 4 * quad})
                                                : out_.emit(Opcode::ExtractQuad, {lanes}, {.imm = quad});
        }
        store(addresses[quad], out_.emit(Opcode::ExtractQuad, {words}, {.imm = quad}), quadLanes, kQuadBytes);
    }
}

void Selector::storeRows(const Instruction& access) {
    const auto& [base, a, b, c, d, unused] = access.args;
    const Quartet rows = transpose({value(a), value(b), value(c), value(d)});
    for (int lane = 0; lane < out_.lanes(); ++lane) {
        const Operand at = address(base, access.imm + int64_t{firstLane() + lane} * access.imm2);
        out_.emit(Opcode::StoreQuad, {at, rows[lane % 4]}, {.imm = lane / 4});
    }
}

Operand Selector::loadMask(const Instruction& access) {
    const Operand at = address(access.args[0], access.imm + firstLane() / 8);
    if (out_.hasMaskRegisters()) return out_.emit(Opcode::LoadMask, {at});
    const Operand laneBits = out_.inRegister(out_.pooled(std::array{1u, 2u, 4u, 8u, 16u, 32u, 64u, 128u}));
    const Operand ownBit = out_.emit(Opcode::And, {out_.emit(Opcode::BroadcastByte, {at}), laneBits});
    return out_.emit(Opcode::Equal, {ownBit, laneBits});
}

void Selector::storeMask(const Instruction& access) {
    const Operand at = address(access.args[0], access.imm + firstLane() / 8);
    const Operand lanes = mask(access.args[1]);
    if (out_.hasMaskRegisters()) {
        out_.emit(Opcode::StoreMask, {at, lanes});
    } else {
        out_.emit(Opcode::StoreGeneral, {at, out_.emit(Opcode::MaskBits, {lanes})}, {.bytes = 1});
    }
}

Operand Selector::gather(const Operand& base, const Operand& byteOffsets) {
    const std::array operands{out_.newResult(Bank::Vector), out_.newResult(out_.maskBank()), base,
                              out_.inRegister(byteOffsets)};
    out_.emitAsIs(Opcode::Gather, operands);
    return Emitter::source(operands[0]);
}

Operand Selector::stash(int vector, const Operand& words) {
    const Operand at = inFrame(stashOffset(vector));
    out_.emit(Opcode::Store, {at, words});
    return at;
}

Operand Selector::laneOf(Operand place, int lane) {
    place.offset += lane * kWordBytes;
    return out_.emit(Opcode::LoadGeneral, {place}, {.bytes = kWordBytes});
}

Operand Selector::bundle(const Quartet& results) {
    quartets_.push_back(results);
    return {.offset = static_cast<int32_t>(quartets_.size() - 1)};
}

Operand Selector::gatherRow(const Instruction& access) {
    const Operand base = plainAddress(access.args[0], access.imm);
    const Instruction& source = instruction(access.args[1]);
    const Operand offsets = source.op == Op::Load && !placement(access.args[1]).escapes
                                ? address(source.args[0], source.imm + firstLane() * kWordBytes)
                                : stash(0, value(access.args[1]));
    Quartet rows;
    for (int row = 0; row < 4; ++row) {
        Quartet addresses;
        for (int quad = 0; quad < out_.lanes() / 4; ++quad) {
            addresses[quad] = memoryAt(base, base.offset, laneOf(offsets, 4 * quad + row));
        }
        rows[row] = loadQuads(addresses);
    }
    return bundle(transpose(rows));
}

// Blocks share cache lines, two of them even at half size, so the items of a round take turns at the rows.
// The taps of a filter lie together, so only the first asks.
uint8_t Selector::rowsToPrefetch(Id id) {
    const Instruction& access = instruction(id);
    if (firstFetches_.try_emplace({access.op, access.args[0], access.args[1], access.imm}, id)
            .first->second != id)
        return 0;
    const int rows = partCount_ == partsPerItem_ ? 0b1111 : 0b0101 << item() % 2;
    return static_cast<uint8_t>(rows >> firstLane() / 4);
}

Operand Selector::gatherGrid(Id id) {
    const Instruction& access = instruction(id);
    const Operand number = value(access.args[1]);
    const GridFetch shape{access.op == Op::GatherGrid2x2, !isConstant(number), triesWindows_,
                          rowsToPrefetch(id)};

    std::vector<Operand> operands;
    operands.reserve(20);
    const auto addResults = [&](Bank bank, int count) {
        while (count-- > 0) operands.push_back(out_.newResult(bank));
    };
    addResults(Bank::Vector, shape.results() + shape.vectorTemporaries());
    addResults(Bank::General, shape.generalTemporaries());
    addResults(Bank::Mask, shape.maskTemporaries());
    const int32_t gridOffset = shape.hasGridNumbers ? 0 : number.offset * static_cast<int32_t>(sizeof(Grid));
    operands.push_back(plainAddress(access.args[0], access.imm + gridOffset));
    operands.push_back(inRegister(access.args[2]));
    if (shape.is2x2) operands.push_back(inRegister(access.args[3]));
    if (shape.hasGridNumbers) operands.push_back(out_.inRegister(number));
    out_.emitAsIs(Opcode::FetchGrid, operands, shape.toImmediate());

    const auto result = [&](int i) { return Emitter::source(operands[i]); };
    return shape.is2x2 ? bundle({result(0), result(1), result(2), result(3)}) : result(0);
}

// Locals are whole vectors, one for each word, so that a constant index needs no gather.
Operand Selector::localAddress(int64_t word) const {
    const int64_t vectorsBelowStash = int64_t{localWords_} * (item() + 1) - word;
    return inFrame(
        static_cast<int32_t>(stashOffset(0) - vectorsBelowStash * kItemBytes + firstLane() * kWordBytes));
}

Operand Selector::localOffsets(Id index) {
    static_assert(kItemBytes == 1 << 6);
    return out_.emit(Opcode::IAdd,
                     {out_.emit(Opcode::ShlBy, {value(index)}, {.imm = 6}), out_.ramp(0, kWordBytes)});
}

Operand Selector::loadLocal(const Instruction& access) {
    const Operand index = value(access.args[0]);
    if (isConstant(index)) return out_.emit(Opcode::Load, {localAddress(int64_t{access.imm} + index.offset)});
    return gather(localAddress(access.imm), localOffsets(access.args[0]));
}

void Selector::storeLocal(const Instruction& access) {
    const auto& [index, words, lanes] = std::array{access.args[0], access.args[1], access.args[2]};
    if (isConstant(value(index))) {
        store(localAddress(int64_t{access.imm} + value(index).offset), value(words), value(lanes), 0);
        return;
    }
    const Operand base = localAddress(access.imm);
    const Operand offsets = localOffsets(index);
    if (out_.hasMaskRegisters()) {
        out_.emitAsIs(Opcode::Scatter, std::array{base, offsets, inRegister(words), mask(lanes)});
        return;
    }
    // AVX2 has no scatter. Lanes that are off write back what they read, and no two lanes share a word.
    const Operand merged =
        isConstant(value(lanes), -1) ? value(words) : blend(mask(lanes), value(words), gather(base, offsets));
    const Operand stashedOffsets = stash(0, offsets);
    const Operand stashedWords = stash(1, merged);
    const Operand first = out_.emit(Opcode::Lea, {inFrame(0)});
    for (int lane = 0; lane < out_.lanes(); ++lane) {
        const Operand at = memoryAt(first, base.offset, laneOf(stashedOffsets, lane));
        out_.emit(Opcode::StoreGeneral, {at, laneOf(stashedWords, lane)}, {.bytes = kWordBytes});
    }
}

}  // namespace tessera::vm::jit::x86
