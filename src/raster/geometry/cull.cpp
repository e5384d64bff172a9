#include "raster/geometry/cull.h"

#include "raster/geometry/vertex_stage.h"
#include "raster/tile/layout.h"

namespace tessera::raster {
namespace {

using vm::I32;
using vm::Mask;

enum Argument { kDraw, kVertices, kCorners, kOut };

std::array<I32, 3> emitCornerOffsets(PrimitiveKind kind) {
    const int primitiveBytes = static_cast<int>(kind) * static_cast<int>(sizeof(uint32_t));
    const auto numbers = vm::gatherRow<I32>(vm::argument(kCorners, size_t{vm::kLanes} * primitiveBytes),
                                            vm::laneIndex() * primitiveBytes);
    const I32 first = vm::splat<I32>(vm::argument(kVertices) + offsetof(VertexList, first));
    const I32 stride = vm::splat<I32>(vm::argument(kVertices) + offsetof(VertexList, stride));
    std::array<I32, 3> offsets;
    // Both factors fit 15 bits, and a 16-bit multiply is the cheaper one.
    for (int i = 0; i < 3; i++)
        offsets[i] = first + dot16(numbers[std::min(i, static_cast<int>(kind) - 1)], stride);
    return offsets;
}

void emitCull(const ShapeKey& key) {
    const std::array<I32, 3> corners = emitCornerOffsets(key.kind);
    const vm::Address vertices = vm::loadPointer(vm::argument(kVertices) + offsetof(VertexList, base));
    const Shape shape = emitShape(key, vm::argument(kDraw), vertices, corners);

    // A wide point or line shows for as long as any part of it is in the viewport, which its box decides.
    const int planes = key.kind == PrimitiveKind::Triangle ? kOutsideAnyPlane : kOutsideNearOrFar;
    const auto& [a, b, c] = shape.outcodes;
    const Mask inSight = (a & b & c & planes) == 0;
    const Mask whole = ((a | b | c) & kNeedsClipping) == 0;

    const I32 tiles = (shape.left >> kTileShift) | (shape.bottom >> kTileShift) << 8 |
                      ((shape.right - 1) >> kTileShift) << 16 | ((shape.top - 1) >> kTileShift) << 24;
    const vm::Address out = vm::argument(kOut, sizeof(CulledItem));
    storeRows(out, sizeof(CulledItem::Entry), tiles, corners[0], corners[1], corners[2]);
    storeMask(out + offsetof(CulledItem, toDraw), inSight & whole & shape.drawn);
    storeMask(out + offsetof(CulledItem, toClip), andNot(inSight, whole));
}

}  // namespace

CullKernel::CullKernel(const ShapeKey& shapeKey) : key(shapeKey), kernel([this] { emitCull(key); }) {}

void CullKernel::run(const Draw& draw, const VertexList& vertices, const uint32_t* corners, size_t count,
                     CulledItem* out) const {
    kernel->run({&draw, &vertices, corners, out}, itemsFor(count));
}

}  // namespace tessera::raster
