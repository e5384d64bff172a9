#pragma once

#include <bit>
#include <cstdint>

namespace tessera::vm::jit::x86 {

// The shape of a FetchGrid instruction, which is GatherGrid or GatherGrid2x2. Its operands are, in order:
//   - its one or four results, then its temporaries: vectors, general registers and masks;
//   - the address of the Grid, or of the array of them;
//   - the point, and for a 2x2 fetch the opposite corner;
//   - the grid numbers, unless the address has the number in it already.
struct GridFetch {
    bool is2x2 = false;
    bool hasGridNumbers = false;
    bool triesWindow = false;    // AVX-512 only.
    uint8_t rowsToPrefetch = 0;  // A bit for each row of the vector's pixels.

    int results() const { return is2x2 ? 4 : 1; }
    int vectorTemporaries() const { return triesWindow ? 4 : 1; }
    int generalTemporaries() const { return triesWindow ? 3 : 1; }
    int maskTemporaries() const { return triesWindow ? 2 : 0; }

    int32_t toImmediate() const { return std::bit_cast<int32_t>(*this); }
    static GridFetch fromImmediate(int32_t imm) { return std::bit_cast<GridFetch>(imm); }
};

}  // namespace tessera::vm::jit::x86
