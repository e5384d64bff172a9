// Typed access to a kernel's arguments and to memory. ops.h defines each operation.
#pragma once

#include <cstddef>

#include "shader_vm/values.h"

namespace tessera::vm {

inline Scalar operator+(Scalar a, Scalar b) { return emit<Scalar>(Op::SAdd, a, b); }
inline Scalar operator&(Scalar a, int mask) { return emitWithImmediate<Scalar>(Op::SAnd, mask, a); }
inline Scalar operator<<(Scalar a, int count) { return emitWithImmediate<Scalar>(Op::SShl, count, a); }
inline Scalar operator>>(Scalar a, int count) { return emitWithImmediate<Scalar>(Op::SShr, count, a); }

// A place in memory: a run-time base, and an offset in bytes that ends up inside the instruction.
struct Address {
    Scalar base;
    int32_t offset = 0;

    Address operator+(std::integral auto bytes) const { return {base, offset + static_cast<int32_t>(bytes)}; }
    Address operator+(Scalar bytes) const { return {base + bytes, offset}; }
};

// Four places, one for each group of four lanes.
struct QuadAddress {
    std::array<Scalar, 4> bases;
    int32_t offset = 0;

    QuadAddress operator+(std::integral auto bytes) const {
        return {bases, offset + static_cast<int32_t>(bytes)};
    }
};

// Where the kernel's argument `index` points, moving on by `stride` bytes with each item.
inline Address argument(int index, size_t stride = 0) {
    return {Scalar::fromId(
        Builder::current().emit(Op::Argument, Type::Scalar, {}, index, static_cast<int32_t>(stride)))};
}

inline Scalar loadScalar(Address at, int bytes) {
    return Scalar::fromId(Builder::current().emit(Op::SLoad, Type::Scalar, {at.base.id}, at.offset, bytes));
}
inline Address loadPointer(Address at) { return {loadScalar(at, sizeof(void*))}; }

template <Word T>
T splat(Address at) {
    return emitWithImmediate<T>(Op::Splat, at.offset, at.base);
}

template <Word T>
T load(Address at) {
    return emitWithImmediate<T>(Op::Load, at.offset, at.base);
}

template <Word T>
T load(QuadAddress at) {
    return emitWithImmediate<T>(Op::LoadQuads, at.offset, at.bases[0], at.bases[1], at.bases[2], at.bases[3]);
}

template <Word T>
T reload(Address at) {
    return emitWithImmediate<T>(Op::Reload, at.offset, at.base);
}

template <Word T>
T reload(QuadAddress at) {
    return emitWithImmediate<T>(Op::ReloadQuads, at.offset, at.bases[0], at.bases[1], at.bases[2],
                                at.bases[3]);
}

inline Mask loadMask(Address at) { return emitWithImmediate<Mask>(Op::LoadMask, at.offset, at.base); }

template <Word T>
T gather(Address at, I32 byteOffset) {
    return emitWithImmediate<T>(Op::Gather, at.offset, at.base, byteOffset);
}

template <Word T>
std::array<T, 4> fourResults(Id of) {
    const auto result = [of](int index) {
        return T::fromId(Builder::current().emit(Op::Result, T::kType, {of}, index));
    };
    return {result(0), result(1), result(2), result(3)};
}

template <Word T>
std::array<T, 4> gatherRow(Address at, I32 byteOffset) {
    return fourResults<T>(
        Builder::current().emit(Op::GatherRow, Type::None, {at.base.id, byteOffset.id}, at.offset));
}

inline I32 gridPoint(I32 x, I32 y) { return x | y << 16; }

inline I32 gatherGrid(Address grids, I32 grid, I32 point) {
    return emitWithImmediate<I32>(Op::GatherGrid, grids.offset, grids.base, grid, point);
}

// The words at the corners of the rectangle from `near` to `far`, row by row.
inline std::array<I32, 4> gatherGrid2x2(Address grids, I32 grid, I32 near, I32 far) {
    return fourResults<I32>(Builder::current().emit(Op::GatherGrid2x2, Type::None,
                                                    {grids.base.id, grid.id, near.id, far.id}, grids.offset));
}

void store(Address at, Word auto value, Mask lanes = true) {
    Builder::current().emit(Op::Store, Type::None, {at.base.id, value.id, lanes.id}, at.offset);
}

void store(QuadAddress at, Word auto value, Mask lanes) {
    const auto& [a, b, c, d] = at.bases;
    Builder::current().emit(Op::StoreQuads, Type::None, {a.id, b.id, c.id, d.id, value.id, lanes.id},
                            at.offset);
}

void storeRows(Address at, size_t rowStride, Word auto a, Word auto b, Word auto c, Word auto d) {
    Builder::current().emit(Op::StoreRows, Type::None, {at.base.id, a.id, b.id, c.id, d.id}, at.offset,
                            static_cast<int32_t>(rowStride));
}

inline void storeMask(Address at, Mask lanes) {
    Builder::current().emit(Op::StoreMask, Type::None, {at.base.id, lanes.id}, at.offset);
}

template <Word T>
T loadLocal(int firstWord, I32 index) {
    return emitWithImmediate<T>(Op::LoadLocal, firstWord, index);
}

void storeLocal(int firstWord, I32 index, Word auto value, Mask lanes) {
    Builder::current().emit(Op::StoreLocal, Type::None, {index.id, value.id, lanes.id}, firstWord);
}

}  // namespace tessera::vm
