#pragma once

#include "raster/geometry/assembly.h"
#include "raster/geometry/cull.h"
#include "raster/geometry/vertex_stage.h"

namespace tessera::raster {

// What the geometry stage shows a DrawMeter: a chunk whose vertices are shaded and whose primitives are
// culled.
struct ShadedChunk {
    const Chunk& chunk;
    const Assembly& assembly;
    const ClipPositions* positions;
    const std::byte* vertices;
    const CulledItem* culled;
};

}  // namespace tessera::raster
