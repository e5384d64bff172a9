#include "raster/geometry/clipper.h"

#include <algorithm>
#include <cmath>

namespace tessera::raster {
namespace {

// A vertex is inside where sign * position[axis] + slope * w + offset is not negative.
struct Plane {
    int axis;
    double sign;
    double slope;
    double offset = 0;

    double distance(const ClipVertex& vertex) const {
        return sign * vertex.position[axis] + slope * vertex.position[3] + offset;
    }
};

std::array<Plane, 7> planesFor(const Constants& constants) {
    const auto low = [&](int axis) { return Plane{axis, 1, -constants.guardLow[axis]}; };
    const auto high = [&](int axis) { return Plane{axis, -1, constants.guardHigh[axis]}; };
    // The other planes imply w >= 0. The last keeps clear of the eye itself, where there is no projection.
    return {{{2, 1, 1}, {2, -1, 1}, low(0), high(0), low(1), high(1), {3, 1, 0, -0x1p-60}}};
}

// Always measured from the inside, so that two triangles cut their shared edge at the same point.
ClipVertex crossing(const ClipVertex& inside, const ClipVertex& outside, const Plane& plane) {
    const double t = plane.distance(inside) / (plane.distance(inside) - plane.distance(outside));
    ClipVertex result;
    for (int i = 0; i < 4; i++)
        result.position[i] = inside.position[i] + t * (outside.position[i] - inside.position[i]);
    for (int i = 0; i < 2; i++)
        result.weights[i] = inside.weights[i] + t * (outside.weights[i] - inside.weights[i]);
    // Exactly on the plane, even where the ends are so far away that the sums above lost every digit.
    result.position[plane.axis] = -plane.sign * (plane.slope * result.position[3] + plane.offset);
    return result;
}

Clipped cut(const Clipped& shape, const Plane& plane, bool line) {
    Clipped kept;
    const auto keep = [&](const ClipVertex& vertex) {
        if (kept.count < Clipped::kMaxVertices) kept.vertices[kept.count++] = vertex;
    };
    for (int i = 0; i < shape.count; i++) {
        const ClipVertex& from = shape.vertices[i];
        const ClipVertex& to = shape.vertices[(i + 1) % shape.count];
        const bool fromInside = plane.distance(from) >= 0;
        const bool toInside = plane.distance(to) >= 0;
        if (fromInside) keep(from);
        if (fromInside != toInside && !(line && i == 1))
            keep(fromInside ? crossing(from, to, plane) : crossing(to, from, plane));
    }
    return kept;
}

}  // namespace

Clipped clip(std::span<const ClipPosition> corners, const Constants& constants) {
    Clipped shape;
    for (const ClipPosition& corner : corners) {
        if (!std::all_of(corner.begin(), corner.end(), [](float value) { return std::isfinite(value); }))
            return {};
        const int number = shape.count++;
        shape.vertices[number] = {{corner[0], corner[1], corner[2], corner[3]},
                                  {number == 1 ? 1. : 0., number == 2 ? 1. : 0.}};
    }
    const bool line = corners.size() == 2;
    for (const Plane& plane : planesFor(constants)) {
        const auto outside = [&](const ClipVertex& vertex) { return plane.distance(vertex) < 0; };
        if (std::any_of(shape.vertices.begin(), shape.vertices.begin() + shape.count, outside))
            shape = cut(shape, plane, line);
    }
    if (shape.count < static_cast<int>(corners.size())) shape.count = 0;
    return shape;
}

}  // namespace tessera::raster
