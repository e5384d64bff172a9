// What 2D work lets a kernel leave out: perspective, and varyings that never change, such as a tint.
#pragma once

#include <cstdint>
#include <span>

#include "raster/geometry/vertex.h"
#include "raster/tile/tile_memory.h"

namespace tessera::raster {

// Holds for all fragments of one call of a kernel. A kernel that relies on it gives the same bits.
struct Flatness {
    using WordSet = uint16_t;  // Bit n stands for word n of the varyings.
    static constexpr int kWords = 16;

    bool affine = false;
    // Only if affine. The kernel does what depends on these alone once for each call, as it does for
    // uniforms.
    WordSet constantWords = 0;

    bool isConstant(int word) const { return word < kWords && (constantWords >> word & 1) != 0; }
};

// `fragments` are of one draw, in order. No word outside `candidates` is called constant.
Flatness findFlatness(std::span<const Fragments> fragments, const TileMemory& memory, PrimitiveKind kind,
                      VertexLayout layout, Flatness::WordSet candidates);

}  // namespace tessera::raster
