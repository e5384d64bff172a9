// Everything that a worker keeps in its cache while it renders a tile. Kernels address it from one base.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "raster/tile/layout.h"
#include "shader_vm/program.h"

namespace tessera::raster {

// The pixels of one block that one primitive covers.
struct Fragments {
    uint64_t coverage;   // 16 bits for each sample, a bit for each lane.
    uint32_t offset;     // Of the block within a plane, in bytes.
    uint32_t primitive;  // Of its Interpolants within TileMemory::primitives, in bytes.
};

// One quad of the same. Its coverage is kept apart, where four of them make a mask.
struct Quad {
    uint32_t offset;
    uint32_t primitive;
};

// See Shape. In TileMemory::primitives it is followed by the primitive's VaryingRows.
struct Interpolants {
    float originX, originY;  // From the tile's corner.
    float depth;
    float facingInverseW;  // Negative for a back face.
    float depthX, depthY;
    float perspectiveX, perspectiveY;
    float secondX, secondY;
    float thirdX, thirdY;
};

// Four varyings: their values at the first vertex, then what the second and the third vertex add to those.
using VaryingRows = std::array<std::array<float, 4>, 3>;

// A primitive's edge within a tile. The pixel x, y from the corner of the first block of the primitive's box
// is inside if a * x + b * y + c + samples[sample] is not negative. The sum cannot overflow in the tile.
struct TileEdge {
    int32_t a, b, c;
    int32_t rise;  // The most that the sum rises within a block, from its first pixel.
    std::array<int32_t, kMultisampleCount> samples;
};

// Pixels of the tile, with the far sides left out.
struct PixelBox {
    uint8_t left, bottom, right, top;
};

// What setup makes of one item's primitives.
struct SetupItem {
    std::array<std::array<TileEdge, 4>, vm::kLanes> edges;
    std::array<Interpolants, vm::kLanes> interpolants;
    std::array<PixelBox, vm::kLanes> boxes;
};

struct TileMemory {
    static constexpr int kSetupPrimitives = 4 * vm::kLanes;
    static constexpr int kMaxFragments = 2048;
    static constexpr int kPrimitiveBytes = 64 * 1024;

    // The centres of a block's pixels from the tile's corner, by the block's column and by its row.
    std::array<std::array<float, vm::kLanes>, kBlocksAcross> centresX;
    std::array<std::array<float, vm::kLanes>, kBlocksAcross> centresY;
    std::array<int32_t, 2> corner;  // Of the tile, in the window.

    // Primitives on their way to setup: for each corner, the byte offsets of the vertices.
    alignas(kCacheLine) std::array<std::array<uint32_t, kSetupPrimitives + vm::kLanes>, 3> corners;
    std::array<SetupItem, kSetupPrimitives / vm::kLanes> setup;

    // Fragments on their way to shading, in the order of drawing.
    std::array<Fragments, kMaxFragments> fragments;
    std::array<std::byte, kPrimitiveBytes> primitives;

    // For the passes over the fragments. `marked` is all zero between them.
    std::array<uint64_t, kBlocksPerTile> marked;
    std::array<Quad, 4 * kMaxFragments + 16> quads;
    std::array<uint8_t, 4 * kMaxFragments + 64> quadCoverage;
    std::array<uint16_t, kMaxFragments + 32> quadMasks;

    // The planes follow, as many as the target needs.
    std::byte* plane(int offset) { return reinterpret_cast<std::byte*>(this + 1) + offset; }
};

}  // namespace tessera::raster
