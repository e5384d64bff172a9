// Loads from a different place in each lane. Compiled once for each of Highway's targets.
// They are made of plain loads, which are as fast as a gather instruction on most CPUs and faster on many.
#if defined(TESSERA_VM_GATHER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_GATHER_INL_H
#undef TESSERA_VM_GATHER_INL_H
#else
#define TESSERA_VM_GATHER_INL_H
#endif

#include "shader_vm/interpreter/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

// Lane by lane, so `result` may be one of the arguments that `placeOfLane` reads.
template <typename Place>
HWY_INLINE void gatherLanes(uint32_t* result, const Place& placeOfLane) {
#pragma GCC unroll 16
    for (size_t lane = 0; lane < kVectorLanes; ++lane)
        result[lane] = readUnaligned<uint32_t>(placeOfLane(lane));
}

inline void gather(const Part& part) {
    const std::byte* base = part.address(1);
    const uint32_t* offsets = part.words(2);
    if (allEqualFirst(offsets)) {
        part.set(0, hn::Set(kWords, readUnaligned<uint32_t>(base + offsets[0])));
    } else {
        gatherLanes(part.words(0), [&](size_t lane) { return base + offsets[lane]; });
    }
}

inline void gatherRow(const Part& part) {
    const std::byte* base = part.address(4);
    const uint32_t* offsets = part.words(5);
    const auto rowsOfLane = [&](size_t lane) HWY_ATTR {
        return loadQuadsFrom(kWords, [&](size_t quad) { return base + offsets[4 * quad + lane]; });
    };
    Words a = rowsOfLane(0);
    Words b = rowsOfLane(1);
    Words c = rowsOfLane(2);
    Words d = rowsOfLane(3);
    transpose(a, b, c, d);
    part.set(0, a);
    part.set(1, b);
    part.set(2, c);
    part.set(3, d);
}

// The arguments are operand numbers. The grids' numbers follow their address.
HWY_INLINE void gatherFromAnyGrids(const Part& part, int result, int grids, int x, int y) {
    const std::byte* base = part.address(grids);
    const uint32_t* numbers = part.words(grids + 1);
    const uint32_t* columns = part.words(x);
    const uint32_t* rows = part.words(y);
    uint32_t* words = part.words(result);
    for (size_t lane = 0; lane < kVectorLanes; ++lane) {
        words[lane] = readUnaligned<uint32_t>(wordAt(gridAt(base, numbers[lane]), columns[lane], rows[lane]));
    }
}

// Writes each lane's distance in words from the grid's origin to `scratch`, and returns that.
HWY_INLINE const int32_t* locate(const Grid& grid, Words x, Words y, uint32_t* scratch) {
    hn::Store(y * hn::Set(kWords, static_cast<uint32_t>(grid.pitch)) + x, kWords, scratch);
    // Loading each lane back is much faster than what the compiler would do: extract it from the vector.
    asm("" : "+r"(scratch) : : "memory");
    return reinterpret_cast<const int32_t*>(scratch);
}

HWY_INLINE void gatherFromGrid(const Grid& grid, Words x, Words y, uint32_t* result) {
    const int32_t* places = locate(grid, x, y, result);
    gatherLanes(result, [&](size_t lane) { return grid.words + places[lane]; });
}

inline void gatherGrid(const Part& part) {
    if (allEqualFirst(part.words(2))) {
        gatherFromGrid(gridAt(part.address(1), *part.words(2)), part.get(3), part.get(4), part.words(0));
    } else {
        gatherFromAnyGrids(part, 0, 1, 3, 4);
    }
}

// Reads the four words from column `start` on with one load, and keeps the first two.
HWY_INLINE void gatherPairs(const Grid& grid, Words start, Words y, uint32_t* scratch, Words& left,
                            Words& right) {
    const int32_t* places = locate(grid, start, y, scratch);
    const auto rowsOfLane = [&](size_t lane) HWY_ATTR {
        return loadQuadsFrom(kWords, [&](size_t quad) { return grid.words + places[4 * quad + lane]; });
    };
    left = rowsOfLane(0);
    right = rowsOfLane(1);
    Words third = rowsOfLane(2);
    Words fourth = rowsOfLane(3);
    transpose(left, right, third, fourth);
}

inline void gatherGrid2x2(const Part& part) {
    constexpr int kGrids = 4;
    constexpr int kX = 6;
    constexpr int kY = 8;
    if (!allEqualFirst(part.words(kGrids + 1))) {
        for (int corner = 0; corner < 4; ++corner)
            gatherFromAnyGrids(part, corner, kGrids, kX + corner % 2, kY + corner / 2);
        return;
    }
    const Grid grid = gridAt(part.address(kGrids), *part.words(kGrids + 1));
    const Words x = part.get(kX);
    const auto isPair = hn::And(hn::Eq(part.get(kX + 1), x + hn::Set(kWords, 1)),
                                hn::Lt(x, hn::Set(kWords, grid.readableWidth - 3U)));
    const bool allArePairs = hn::AllTrue(kWords, isPair);
#pragma GCC unroll 2
    for (int row = 0; row < 2; ++row) {
        const Words y = part.get(kY + row);
        if (allArePairs) {
            Words left;
            Words right;
            gatherPairs(grid, x, y, part.words(2 * row), left, right);
            part.set(2 * row, left);
            part.set(2 * row + 1, right);
        } else {
            gatherFromGrid(grid, x, y, part.words(2 * row));
            gatherFromGrid(grid, part.get(kX + 1), y, part.words(2 * row + 1));
        }
    }
}

inline void defineGatherOperations(Machine& machine) {
    machine.define<eachPart<Op::Gather, gather>>(Op::Gather);
    machine.define<eachPart<Op::GatherRow, gatherRow>>(Op::GatherRow);
    machine.define<eachPart<Op::GatherGrid, gatherGrid>>(Op::GatherGrid);
    machine.define<eachPart<Op::GatherGrid2x2, gatherGrid2x2>>(Op::GatherGrid2x2);
}

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
