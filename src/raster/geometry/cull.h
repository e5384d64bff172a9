// Sorts primitives into those to draw, those to clip and those to drop, from their positions alone.
#pragma once

#include <cstdint>

#include "raster/geometry/shape.h"
#include "raster/pipeline/lazy_kernel.h"

namespace tessera::raster {

// The first and the last tile that a primitive may touch.
struct TileBox {
    uint8_t firstColumn, firstRow, lastColumn, lastRow;
};

// The verdicts on one item's primitives.
struct CulledItem {
    struct Entry {
        TileBox tiles;
        std::array<uint32_t, 3> corners;  // Byte offsets of its vertices.
    };
    std::array<Entry, vm::kLanes> entries;
    uint16_t toDraw;  // A bit for each lane.
    uint16_t toClip;
};

// Vertex number n of a list lies at `base + first + n * stride`.
struct VertexList {
    const std::byte* base;
    uint32_t first;
    uint32_t stride;
};

struct CullKernel {
    explicit CullKernel(const ShapeKey& shapeKey);

    // `corners` has the vertex numbers of `count` primitives, and valid ones on to the end of the last item
    // and a row beyond. The verdicts on those extra lanes mean nothing.
    void run(const Draw& draw, const VertexList& vertices, const uint32_t* corners, size_t count,
             CulledItem* out) const;

    ShapeKey key;
    LazyKernel kernel;
};

}  // namespace tessera::raster
