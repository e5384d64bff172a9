#pragma once

#include <cstdint>

#include "base/settings.h"

namespace tessera::vm::jit::x86 {

// The shape of a FetchGrid instruction, which is GatherGrid or GatherGrid2x2. Its operands are, in order:
//   - its one or four results, then its temporaries: vectors, general registers, and masks under AVX-512;
//   - the address of the Grid, or of the array of them;
//   - the point, and for a 2x2 fetch the opposite corner;
//   - the grid numbers, unless the address has the number in it already.
struct GridFetch {
    static constexpr int kVectorTemporaries = 4;
    static constexpr int kGeneralTemporaries = 3;
    static constexpr int maskTemporaries(Isa isa) { return isa == Isa::Avx512 ? 2 : 0; }

    bool is2x2 = false;
    bool hasGridNumbers = false;
    int rowsToPrefetch = 0;  // A bit for each row of the vector's pixels.

    int results() const { return is2x2 ? 4 : 1; }
    int32_t toImmediate() const { return (is2x2 ? 1 : 0) | (hasGridNumbers ? 2 : 0) | rowsToPrefetch << 2; }
    static GridFetch fromImmediate(int32_t imm) { return {(imm & 1) != 0, (imm & 2) != 0, imm >> 2}; }
};

}  // namespace tessera::vm::jit::x86
