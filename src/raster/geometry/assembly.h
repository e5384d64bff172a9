// Turns part of a draw call into a list of vertices to shade, and of primitives made from them.
#pragma once

#include <array>
#include <cstdint>

#include "raster/draw_call.h"
#include "raster/geometry/vertex_fetch.h"
#include "raster/pipeline/draw.h"

namespace tessera::raster {

PrimitiveKind kindOf(Topology topology);
uint32_t primitiveCount(Topology topology, uint32_t vertices);

// The elements of one instance of a draw call.
struct Elements {
    const std::byte* indices;  // Null for consecutive vertices from `first` on.
    uint32_t first;
    uint32_t count;
    uint8_t indexSize;
    Topology topology;
};

// Consecutive primitives of one draw call, which may run on into later instances.
struct Chunk {
    static constexpr uint32_t kMaxPrimitives = 1024;

    const Draw* draw;
    const VertexStream* streams;
    Elements elements;
    uint32_t instance;
    uint32_t firstPrimitive;
    uint32_t primitives;
};

// Lives in a workspace, uninitialized until assemble() fills it. The arrays are padded for whole items.
class Assembly {
public:
    static constexpr uint32_t kMaxVertices = 3 * Chunk::kMaxPrimitives + 2 * vm::kLanes;

    void assemble(const Chunk& chunk);

    uint32_t vertexCount;
    std::array<uint32_t, kMaxVertices> vertexNumbers;
    std::array<uint32_t, kMaxVertices> instanceNumbers;
    // Each primitive's corners in turn, as places in the two arrays above.
    std::array<uint32_t, kMaxVertices + 2 * vm::kLanes> corners;

private:
    void addPrimitives(const Elements& elements, uint32_t first, uint32_t count, uint32_t* out);
    void addElements(const Elements& elements, uint32_t first, uint32_t count, uint32_t* places);
    void shareRepeats(uint32_t* indices, uint32_t count);

    std::array<uint32_t, kMaxVertices> stripPlaces_;
    std::array<uint16_t, 4096> placeOfIndex_;
};

}  // namespace tessera::raster
