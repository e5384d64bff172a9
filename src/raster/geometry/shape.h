// The geometry of a vector of points, lines or triangles in the window. Culling and tile setup both start
// from this, and each keeps the part that it needs.
#pragma once

#include <array>
#include <vector>

#include "raster/pipeline/draw.h"

namespace tessera::raster {

struct ShapeKey {
    PrimitiveKind kind = PrimitiveKind::Triangle;
    int samples = 1;

    bool operator==(const ShapeKey&) const = default;
};

// How many edges bound such a shape, besides its box.
constexpr int edgeCount(const ShapeKey& key) {
    if (key.kind == PrimitiveKind::Triangle) return 3;
    if (key.samples > 1) return 4;
    return key.kind == PrimitiveKind::Line ? 2 : 0;
}

// A sample at (px, py) subpixels is inside if a * (px - x) + b * (py - y) > 0. On the edge itself, it is
// inside if this is a left or a bottom edge, so that shapes which share an edge never share a sample.
struct Edge {
    vm::I32 a, b, x, y;
};

// The change of a quantity for each pixel to the right, and for each pixel up.
struct Gradient {
    vm::F32 x, y;
};

struct Shape {
    std::array<vm::I32, 3> outcodes;  // Spare ones repeat the last.
    vm::Mask drawn;                   // False if it is culled or can cover no sample.
    vm::Mask front;
    // The pixels that it may cover, within the draw's bounds.
    vm::I32 left, bottom, right, top;
    std::vector<Edge> edges;

    // Every quantity is its value at the origin, which is the first vertex, plus its gradient.
    vm::F32 originX, originY;
    vm::F32 depth;
    Gradient depthGradient;
    vm::F32 inverseW;
    // Of 1 / w, in units of `inverseW`. Dividing by it corrects the weights for perspective.
    Gradient perspective;
    // Of the second and the third vertex's weight over w, in the same units. For a point, of its coordinates.
    std::array<Gradient, 2> weights;
};

// `corners` are the byte offsets of each primitive's vertices from `vertices`.
Shape emitShape(const ShapeKey& key, vm::Address draw, vm::Address vertices,
                const std::array<vm::I32, 3>& corners);

}  // namespace tessera::raster
