#include "raster/tile/setup.h"

#include "raster/geometry/vertex_stage.h"

namespace tessera::raster {
namespace {

using vm::F32;
using vm::I32;

enum Argument { kDraw, kVertices, kCorner, kCorners, kOut };

vm::Address out(size_t field) { return vm::argument(kOut, sizeof(SetupItem)) + field; }

// `x` and `y` are the centre of the pixel that the edge is measured from, in subpixels.
void emitEdge(const Edge& edge, I32 x, I32 y, int samples, vm::Address to) {
    const I32 dx = x - edge.x;
    const I32 dy = y - edge.y;
    const vm::Mask inclusive = (edge.a > 0) | ((edge.a == 0) & (edge.b > 0));
    // The edge function needs 48 bits. Wrapping integers give its low bits and floats its high bits. Pixels
    // lie whole multiples of 256 apart, so the lowest 8 cannot change any sign and are dropped; and a value
    // too far from zero to change sign within the tile is clamped.
    const I32 low = edge.a * dx + edge.b * dy + select(inclusive, 0, -1);
    const F32 estimate = mulAdd(toFloat(edge.a), toFloat(dx), toFloat(edge.b) * toFloat(dy));
    const I32 high = roundToInt(clamp(estimate * (1.f / (1 << kSubpixelBits)), -0x1p30f, 0x1p30f));
    const I32 remainder = low - (high << kSubpixelBits);

    I32 rise = max(edge.a, 0) + max(edge.b, 0);
    rise = rise + rise + rise;
    constexpr size_t kStride = sizeof(SetupItem::edges[0]);
    if (samples == 1)
        return storeRows(to, kStride, edge.a, edge.b, high + (remainder >> kSubpixelBits), rise);

    std::array<I32, kMultisampleCount> atSample;
    for (int sample = 0; sample < samples; sample++) {
        const SampleOffset offset = sampleOffset(samples, sample);
        atSample[sample] = ((remainder & 0xff) + edge.a * offset.x + edge.b * offset.y) >> kSubpixelBits;
    }
    const I32 reach = ((max(edge.a, -edge.a) + max(edge.b, -edge.b)) >> 1) + 2;
    storeRows(to, kStride, edge.a, edge.b, high + (remainder >> kSubpixelBits), rise + reach);
    storeRows(to + offsetof(TileEdge, samples), kStride, atSample[0], atSample[1], atSample[2], atSample[3]);
}

void emitInterpolants(const Shape& shape, I32 tileX, I32 tileY) {
    const vm::Address to = out(offsetof(SetupItem, interpolants));
    const auto storePair = [&](size_t field, const Gradient& first, const Gradient& second) {
        storeRows(to + field, sizeof(Interpolants), first.x, first.y, second.x, second.y);
    };
    storeRows(to, sizeof(Interpolants), shape.originX - toFloat(tileX), shape.originY - toFloat(tileY),
              shape.depth, select(shape.front, shape.inverseW, -shape.inverseW));
    storePair(offsetof(Interpolants, depthX), shape.depthGradient, shape.perspective);
    storePair(offsetof(Interpolants, secondX), shape.weights[0], shape.weights[1]);
}

void emitSetup(const ShapeKey& key) {
    std::array<I32, 3> corners;
    for (int i = 0; i < 3; i++)
        corners[i] = vm::load<I32>(vm::argument(kCorners, vm::kLanes * sizeof(uint32_t)) +
                                   i * sizeof(TileMemory::corners[0]));
    const Shape shape = emitShape(key, vm::argument(kDraw), vm::argument(kVertices), corners);

    const I32 tileX = vm::splat<I32>(vm::argument(kCorner));
    const I32 tileY = vm::splat<I32>(vm::argument(kCorner) + sizeof(int32_t));
    const I32 left = max(shape.left - tileX, 0);
    const I32 bottom = max(shape.bottom - tileY, 0);
    const I32 right = min(shape.right - tileX, kTileSize);
    const I32 top = min(shape.top - tileY, kTileSize);
    store(out(offsetof(SetupItem, boxes)), left | bottom << 8 | right << 16 | top << 24);

    const auto firstCentre = [](I32 tile, I32 side) {
        return ((tile + (side & -kBlockSize)) << kSubpixelBits) + (1 << (kSubpixelBits - 1));
    };
    for (size_t i = 0; i < shape.edges.size(); i++) {
        emitEdge(shape.edges[i], firstCentre(tileX, left), firstCentre(tileY, bottom), key.samples,
                 out(offsetof(SetupItem, edges) + i * sizeof(TileEdge)));
    }
    emitInterpolants(shape, tileX, tileY);
}

}  // namespace

SetupKernel::SetupKernel(const ShapeKey& shapeKey) : key(shapeKey), kernel([this] { emitSetup(key); }) {}

void SetupKernel::run(const Draw& draw, const std::byte* vertices, int count, TileMemory& memory) const {
    // The spare lanes of the last item need a vertex that exists.
    for (auto& corner : memory.corners) std::fill_n(&corner[count], vm::kLanes, uint32_t{0});
    kernel->run({&draw, vertices, &memory.corner, &memory.corners, &memory.setup}, itemsFor(count));
}

}  // namespace tessera::raster
