// How a tile lies in a worker's cache. A plane of a tile is 16x16 blocks, row by row. A block is 4x4 pixels:
// one cache line, and one item of a kernel. Its lanes are four 2x2 quads:
//
//     10 11 14 15
//      8  9 12 13
//      2  3  6  7
//      0  1  4  5
#pragma once

#include <array>
#include <cstdint>

#include "raster/format.h"
#include "raster/rect.h"
#include "raster/state.h"

namespace tessera::raster {

constexpr int kTileShift = 6;
constexpr int kTileSize = 1 << kTileShift;
constexpr int kBlockSize = 4;
constexpr int kBlocksAcross = kTileSize / kBlockSize;
constexpr int kBlocksPerTile = kBlocksAcross * kBlocksAcross;
constexpr int kQuadBytes = 16;
constexpr int kBlockBytes = 64;
constexpr int kBlockRowBytes = kBlocksAcross * kBlockBytes;
constexpr int kTileBytes = kBlocksPerTile * kBlockBytes;

constexpr int laneX(int lane) { return (lane & 1) | (lane >> 1 & 2); }
constexpr int laneY(int lane) { return (lane >> 1 & 1) | (lane >> 2 & 2); }

constexpr int tilesFor(int pixels) { return (pixels + kTileSize - 1) >> kTileShift; }
constexpr Rect tileRect(int column, int row) {
    return {column * kTileSize, row * kTileSize, (column + 1) * kTileSize, (row + 1) * kTileSize};
}
constexpr Rect tilesTouching(const Rect& area) {
    return {area.left >> kTileShift, area.bottom >> kTileShift, tilesFor(area.right), tilesFor(area.top)};
}

// Every plane of a target has a fixed slot in the worker's memory, so that kernels know their offsets.
constexpr int kDepthSlot = 0;
constexpr int kStencilSlot = 1;
constexpr int colorSlot(int output) { return 2 + output * kMaxPlanes; }

// The padding keeps the same pixel of different planes out of the same cache set.
constexpr int kSampleStride = kTileBytes + 5 * kBlockBytes;
constexpr int slotOffset(int slot, int samples, int sample = 0) {
    return (slot * samples + sample) * kSampleStride;
}

// Where the samples lie, in subpixels from the pixel's centre: the usual rotated grid.
struct SampleOffset {
    int x;
    int y;
};
constexpr int kSampleReach = 96;
constexpr SampleOffset sampleOffset(int samples, int sample) {
    constexpr std::array<SampleOffset, kMultisampleCount> kPattern{
        {{-32, -96}, {96, -32}, {-96, 32}, {32, 96}}};
    return samples == 1 ? SampleOffset{0, 0} : kPattern[sample];
}

}  // namespace tessera::raster
