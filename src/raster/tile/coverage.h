// Finds the samples that primitives cover. All of it is exact integer arithmetic.
#pragma once

#include "raster/geometry/shape.h"
#include "raster/geometry/vertex.h"
#include "raster/tile/tile_memory.h"

namespace tessera::raster {

// How much of TileMemory's fragments and primitives is taken.
struct ListSize {
    int fragments = 0;
    int primitiveBytes = 0;
};

struct CoverRequest {
    ShapeKey shape;
    VertexLayout layout;
    const std::byte* vertices;
    uint32_t sampleMask;
    // Whether boxes cut into what the edges enclose, as they do for lines, for points and at a scissor.
    bool boxesCut;
};

// Appends the fragments, interpolants and varyings of primitives `first` to `end` of memory.setup.
// Returns the primitive that there was no room for, or `end`.
int cover(const CoverRequest& request, int first, int end, TileMemory& memory, ListSize& size);

// Writes the fragments of a rectangle, with all samples covered, and returns their number.
int coverBox(PixelBox box, Fragments* out);

}  // namespace tessera::raster
