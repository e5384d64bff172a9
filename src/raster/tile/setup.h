// Prepares a vector of primitives for one tile. Doing this here and not in the geometry stage keeps a binned
// primitive down to 16 bytes, and the results never leave the cache.
#pragma once

#include "raster/geometry/shape.h"
#include "raster/pipeline/lazy_kernel.h"
#include "raster/tile/tile_memory.h"

namespace tessera::raster {

struct SetupKernel {
    explicit SetupKernel(const ShapeKey& shapeKey);

    // Fills memory.setup from the first `count` of memory.corners.
    void run(const Draw& draw, const std::byte* vertices, int count, TileMemory& memory) const;

    ShapeKey key;
    LazyKernel kernel;
};

}  // namespace tessera::raster
