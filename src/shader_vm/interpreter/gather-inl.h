// Loads from a different place in each lane. Compiled once for each of Highway's targets.
// They are made of plain loads, which are as fast as a gather instruction on most CPUs and faster on many.
#if defined(TESSERA_VM_GATHER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_GATHER_INL_H
#undef TESSERA_VM_GATHER_INL_H
#else
#define TESSERA_VM_GATHER_INL_H
#endif

#include <algorithm>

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

#if HWY_TARGET == HWY_AVX3

// The part of a grid around an item's texels, held in registers, where permutes can pick from it.
class Window {
public:
    // The item's lanes are usually a 4x4 block, whose lowest coordinates are at one of its corners.
    HWY_INLINE Window(const Grid& grid, const uint32_t* x, const uint32_t* y)
        : grid_(grid),
          left_(lowestCorner(x, grid.readableWidth - Grid::kMinWidth)),
          top_(lowestCorner(y, grid.readableHeight - Grid::kMinHeight)) {}

    HWY_INLINE Words column(Words x) const { return x - hn::Set(kWords, left_); }
    HWY_INLINE Words row(Words y) const { return y - hn::Set(kWords, top_); }

    // Several coordinates may be tested at once, as their bitwise or.
    static HWY_INLINE bool holds(Words columns, Words rows) {
        return hn::AllTrue(kWords, hn::Lt(columns | (rows + rows), hn::Set(kWords, Grid::kMinWidth)));
    }

    HWY_INLINE void load() {
        const uint32_t* first = wordAt(grid_, left_, top_);
#pragma GCC unroll 8
        for (ptrdiff_t y = 0; y < Grid::kMinHeight; ++y)
            rows_[y] = loadWords(kWords, first + y * grid_.pitch);
    }

    // Each permute serves the lanes that want one of its two rows, and leaves the others their index.
    HWY_INLINE Words pick(Words columns, Words rows) const {
        Words words = columns | hn::ShiftLeft<4>(rows);
#pragma GCC unroll 4
        for (size_t pair = 0; pair < Grid::kMinHeight / 2; ++pair) {
            const auto wanted = hn::Eq(hn::ShiftRight<1>(rows), hn::Set(kWords, static_cast<uint32_t>(pair)));
            words.raw = _mm512_mask2_permutex2var_epi32(rows_[2 * pair].raw, words.raw, wanted.raw,
                                                        rows_[2 * pair + 1].raw);
        }
        return words;
    }

private:
    static HWY_INLINE uint32_t lowestCorner(const uint32_t* lanes, uint32_t limit) {
        return std::min(std::min(std::min(lanes[0], lanes[5]), std::min(lanes[10], lanes[15])), limit);
    }

    const Grid& grid_;
    uint32_t left_;
    uint32_t top_;
    std::array<Words, Grid::kMinHeight> rows_;
};

// Sets the kSide * kSide results, if their texels are close enough together.
template <int kSide>
HWY_INLINE bool gatherFromWindow(const Part& part, const Grid& grid, int x, int y) {
    Window window(grid, part.words(x), part.words(y));
    const std::array columns{window.column(part.get(x)), window.column(part.get(x + kSide - 1))};
    const std::array rows{window.row(part.get(y)), window.row(part.get(y + kSide - 1))};
    if (!Window::holds(columns[0] | columns[1], rows[0] | rows[1])) return false;
    window.load();
#pragma GCC unroll 4
    for (int corner = 0; corner < kSide * kSide; ++corner)
        part.set(corner, window.pick(columns[corner % 2], rows[corner / 2]));
    return true;
}

#else

// Narrower vectors hold too few texels for permutes to pay.
template <int kSide>
HWY_INLINE bool gatherFromWindow(const Part& /*part*/, const Grid& /*grid*/, int /*x*/, int /*y*/) {
    return false;
}

#endif

inline void gatherGrid(const Part& part) {
    if (allEqualFirst(part.words(2))) {
        const Grid grid = gridAt(part.address(1), *part.words(2));
        if (!gatherFromWindow<1>(part, grid, 3, 4))
            gatherFromGrid(grid, part.get(3), part.get(4), part.words(0));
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
    if (gatherFromWindow<2>(part, grid, kX, kY)) return;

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
