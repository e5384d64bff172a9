// A shaded vertex, as it waits for the tiles: a VertexHeader, then for a point a row with its size, then the
// varyings in rows of four.
#pragma once

#include <cstdint>

#include "raster/pipeline/draw.h"

namespace tessera::raster {

constexpr int kRowBytes = 16;

struct VertexHeader {
    int32_t xAndOutcode;  // Window x in subpixels, shifted left by kOutcodeBits.
    int32_t y;
    float z;
    float inverseW;
};

// An outcode has a bit for each plane of the view volume that the vertex is outside of, and kNeedsClipping.
constexpr int kOutcodeBits = 8;
constexpr int kOutsideAnyPlane = 0x3f;
constexpr int kOutsideNearOrFar = 0x30;
constexpr int kNeedsClipping =
    0x40;  // Beyond near, far or the guard band: its window position means nothing.

struct VertexLayout {
    VertexLayout(PrimitiveKind kind, int varyingWords)
        : varyingOffset(kind == PrimitiveKind::Point ? 2 * kRowBytes : kRowBytes),
          varyingBytes((varyingWords + 3) / 4 * kRowBytes) {}

    int stride() const { return varyingOffset + varyingBytes; }

    int varyingOffset;
    int varyingBytes;
};

}  // namespace tessera::raster
