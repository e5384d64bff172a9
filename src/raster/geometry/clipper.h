// Sutherland-Hodgman clipping in clip space, for the few primitives that the guard band does not spare.
#pragma once

#include <array>
#include <span>

#include "raster/geometry/vertex.h"

namespace tessera::raster {

struct ClipVertex {
    std::array<double, 4> position;
    // How much of the primitive's second and third vertex it has. Varyings follow from these.
    std::array<double, 2> weights;
};

// A convex polygon, or the two ends of a line.
struct Clipped {
    // Each of the seven planes adds at most one corner, but rounding can bend a sliver out of shape.
    static constexpr int kMaxVertices = 16;

    std::array<ClipVertex, kMaxVertices> vertices;
    int count = 0;
};

using ClipPosition = std::array<float, 4>;

// Cuts a line or a triangle to the near and far planes and the guard band.
// Nothing is left of a primitive with a NaN or an infinity.
Clipped clip(std::span<const ClipPosition> corners, const Constants& constants);

}  // namespace tessera::raster
