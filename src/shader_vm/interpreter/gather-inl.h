// Loads from a different place in each lane. Compiled once for each of Highway's targets.
// They are made of plain loads, which are as fast as a gather instruction on most CPUs and faster on many.
#if defined(TESSERA_VM_GATHER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_GATHER_INL_H
#undef TESSERA_VM_GATHER_INL_H
#else
#define TESSERA_VM_GATHER_INL_H
#endif

#include <array>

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

// Writes each point's distance in words from the grid's origin to `scratch`, and returns that.
HWY_INLINE const int32_t* locate(const Grid& grid, Words points, uint32_t* scratch) {
    const Words rows = hn::ShiftRight<16>(points) * hn::Set(kWords, static_cast<uint32_t>(grid.pitch));
    hn::Store(rows + (points & hn::Set(kWords, 0xffff)), kWords, scratch);
    // Loading each lane back is much faster than what the compiler would do: extract it from the vector.
    asm("" : "+r"(scratch) : : "memory");
    return reinterpret_cast<const int32_t*>(scratch);
}

HWY_INLINE void gatherFromGrid(const Grid& grid, Words points, uint32_t* result) {
    const int32_t* places = locate(grid, points, result);
    gatherLanes(result, [&](size_t lane) { return grid.words + places[lane]; });
}

HWY_INLINE std::array<Words, 4> cornersOf(Words near, Words far) {
    const Words differenceInX = (near ^ far) & hn::Set(kWords, 0xffff);
    return {near, near ^ differenceInX, far ^ differenceInX, far};
}

#if HWY_TARGET == HWY_AVX3

// Sets the first kResults results, if all points lie in a window of 8x8 words that permutes can pick from.
template <int kResults>
HWY_INLINE bool gatherFromWindow(const Part& part, const Grid& grid, Words near, Words far) {
    // The item's lanes are usually a 4x4 block, whose lowest coordinates are at one of its corners.
    const __m512i lastOrigin = _mm512_set1_epi32((grid.readableWidth - 8) | (grid.readableHeight - 8) << 16);
    __m512i origin = _mm512_min_epu16(_mm512_min_epu16(near.raw, far.raw), lastOrigin);
    origin = hn::TableLookupLanes(Words{origin}, {_mm512_set4_epi32(15, 10, 5, 0)}).raw;
    origin = _mm512_min_epu16(origin, hn::Shuffle1032(Words{origin}).raw);
    origin = _mm512_min_epu16(origin, hn::Shuffle2301(Words{origin}).raw);
    const Words nearWithin{_mm512_sub_epi16(near.raw, origin)};
    const Words farWithin{_mm512_sub_epi16(far.raw, origin)};
    if (_mm512_test_epi32_mask((nearWithin | farWithin).raw, _mm512_set1_epi32(~0x70007)) != 0) return false;

    const uint32_t* first = wordAt(grid, hn::GetLane(Words{origin}));
    const auto twoRows = [&](ptrdiff_t y) HWY_ATTR {
        const hn::Full256<uint32_t> row;
        return hn::Combine(kWords, loadWords(row, first + (y + 1) * grid.pitch),
                           loadWords(row, first + y * grid.pitch));
    };
    const std::array rows{twoRows(0), twoRows(2), twoRows(4), twoRows(6)};
    const std::array corners = cornersOf(nearWithin, farWithin);
#pragma GCC unroll 4
    for (int corner = 0; corner < kResults; ++corner) {
        const __m512i places = _mm512_madd_epi16(corners[corner].raw, _mm512_set1_epi32(1 | 8 << 16));
        const Words lower{_mm512_permutex2var_epi32(rows[0].raw, places, rows[1].raw)};
        const Words upper{_mm512_permutex2var_epi32(rows[2].raw, places, rows[3].raw)};
        part.set(corner, hn::IfThenElse(hn::TestBit(Words{places}, hn::Set(kWords, 32)), upper, lower));
    }
    return true;
}

#else

// Narrower vectors hold too few texels for permutes to pay.
template <int kResults>
HWY_INLINE bool gatherFromWindow(const Part& /*part*/, const Grid& /*grid*/, Words /*near*/, Words /*far*/) {
    return false;
}

#endif

inline void gatherGrid(const Part& part) {
    const std::byte* grids = part.address(1);
    const uint32_t* numbers = part.words(2);
    if (!allEqualFirst(numbers)) {
        const uint32_t* points = part.words(3);
        gatherLanes(part.words(0),
                    [&](size_t lane) { return wordAt(gridAt(grids, numbers[lane]), points[lane]); });
        return;
    }
    const Grid grid = gridAt(grids, *numbers);
    const Words points = part.get(3);
    if (!gatherFromWindow<1>(part, grid, points, points)) gatherFromGrid(grid, points, part.words(0));
}

// Reads the four words from each point on with one load, and keeps the first two as two results.
HWY_INLINE void gatherPairs(const Part& part, const Grid& grid, Words points, int firstResult) {
    const int32_t* places = locate(grid, points, part.words(firstResult));
    const auto rowsOfLane = [&](size_t lane) HWY_ATTR {
        return loadQuadsFrom(kWords, [&](size_t quad) { return grid.words + places[4 * quad + lane]; });
    };
    Words left = rowsOfLane(0);
    Words right = rowsOfLane(1);
    Words third = rowsOfLane(2);
    Words fourth = rowsOfLane(3);
    transpose(left, right, third, fourth);
    part.set(firstResult, left);
    part.set(firstResult + 1, right);
}

// The operands of GatherGrid2x2, after its results.
enum Grid2x2Operand : uint8_t { kGrids = 4, kGridNumbers, kNear, kFar };

HWY_INLINE void gather2x2FromAnyGrids(const Part& part) {
    const std::array results{part.words(0), part.words(1), part.words(2), part.words(3)};
    const std::byte* grids = part.address(kGrids);
    const std::array arguments{part.words(kGridNumbers), part.words(kNear), part.words(kFar)};
    const auto& [numbers, near, far] = arguments;
    for (size_t lane = 0; lane < kVectorLanes; ++lane) {
        const Grid grid = gridAt(grids, numbers[lane]);
        const std::array corners = interpreter::cornersOf(near[lane], far[lane]);
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; ++corner)
            results[corner][lane] = readUnaligned<uint32_t>(wordAt(grid, corners[corner]));
    }
}

inline void gatherGrid2x2(const Part& part) {
    if (!allEqualFirst(part.words(kGridNumbers))) return gather2x2FromAnyGrids(part);
    const Grid grid = gridAt(part.address(kGrids), *part.words(kGridNumbers));
    const Words near = part.get(kNear);
    const Words far = part.get(kFar);
    if (gatherFromWindow<4>(part, grid, near, far)) return;

    const std::array corners = cornersOf(near, far);
    const auto isPair =
        hn::And(hn::Eq(corners[1], near + hn::Set(kWords, 1)),
                hn::Lt(near & hn::Set(kWords, 0xffff), hn::Set(kWords, grid.readableWidth - 3U)));
    if (hn::AllTrue(kWords, isPair)) {
        gatherPairs(part, grid, corners[0], 0);
        gatherPairs(part, grid, corners[2], 2);
        return;
    }
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) gatherFromGrid(grid, corners[corner], part.words(corner));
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
