// Where a draw's vertices ended up, gathered from the geometry stage's own results.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <mutex>

#include "raster/rect.h"

namespace tessera::raster {

struct ShadedChunk;

// In the order of an outcode's bits.
enum class ClipPlane : uint8_t { Left, Right, Bottom, Top, Near, Far };

struct Interval {
    float low = std::numeric_limits<float>::infinity();
    float high = -std::numeric_limits<float>::infinity();

    void include(float value) { *this = {std::min(low, value), std::max(high, value)}; }
};

struct ShadedVertex {
    uint32_t number = 0;
    uint32_t instance = 0;
    std::array<float, 4> position{};
};

// Of the vertices that primitives use. The intervals leave out positions that are not finite.
struct Census {
    uint64_t primitives = 0;
    uint64_t kept = 0;            // Primitives that went to the tiles unclipped.
    uint64_t outside = 0;         // Primitives that are wholly beyond some one plane.
    uint64_t notFinite = 0;       // Primitives with a NaN or an infinity.
    uint8_t planesBeyond = 0x3f;  // A bit for each ClipPlane that every vertex is beyond.
    uint32_t highestVertex = 0;
    std::array<Interval, 4> clip;
    std::array<Interval, 3> normalized;   // x, y and z over w, where w is positive.
    Rect area;                            // Holds every pixel that the draw can change.
    std::array<ShadedVertex, 3> corners;  // Of the only primitive, if there is just one.
};

class CensusTaker {
public:
    // For any thread.
    void add(const ShadedChunk& shaded);
    const Census& result() const { return census_; }

private:
    void addPrimitive(const ShadedChunk& shaded, uint32_t primitive);
    bool addVertex(const ShadedVertex& vertex);

    std::mutex mutex_;
    Census census_;
};

}  // namespace tessera::raster
