#include "raster/probe/census.h"

#include <cmath>

#include "raster/probe/shaded_chunk.h"
#include "raster/tile/layout.h"

namespace tessera::raster {
namespace {

ShadedVertex vertexAt(const ShadedChunk& shaded, uint32_t place) {
    ShadedVertex vertex{shaded.assembly.vertexNumbers[place], shaded.assembly.instanceNumbers[place]};
    for (int axis = 0; axis < 4; axis++)
        vertex.position[axis] = shaded.positions[place / vm::kLanes][axis][place % vm::kLanes];
    return vertex;
}

int outcodeAt(const ShadedChunk& shaded, uint32_t place) {
    const size_t stride = shaded.chunk.draw->vertexStage->layout.stride();
    return reinterpret_cast<const VertexHeader*>(shaded.vertices + place * stride)->xAndOutcode;
}

Rect pixelsOf(TileBox tiles) {
    return tileRect(tiles.firstColumn, tiles.firstRow).unite(tileRect(tiles.lastColumn, tiles.lastRow));
}

}  // namespace

void CensusTaker::add(const ShadedChunk& shaded) {
    const std::lock_guard lock(mutex_);
    for (uint32_t primitive = 0; primitive < shaded.chunk.primitives; primitive++)
        addPrimitive(shaded, primitive);
}

void CensusTaker::addPrimitive(const ShadedChunk& shaded, uint32_t primitive) {
    const auto corners = static_cast<uint32_t>(kindOf(shaded.chunk.elements.topology));
    int planes = kOutsideAnyPlane;
    bool finite = true;
    for (uint32_t corner = 0; corner < corners; corner++) {
        const uint32_t place = shaded.assembly.corners[primitive * corners + corner];
        census_.corners[corner] = vertexAt(shaded, place);
        finite &= addVertex(census_.corners[corner]);
        planes &= outcodeAt(shaded, place);
    }
    census_.primitives++;
    census_.planesBeyond &= planes;
    census_.outside += planes != 0 ? 1 : 0;
    census_.notFinite += finite ? 0 : 1;

    const CulledItem& item = shaded.culled[primitive / vm::kLanes];
    const uint32_t lane = primitive % vm::kLanes;
    const Rect& bounds = shaded.chunk.draw->constants->bounds;
    if ((item.toClip >> lane & 1) != 0) census_.area = bounds;
    if ((item.toDraw >> lane & 1) != 0) {
        census_.kept++;
        census_.area = census_.area.unite(pixelsOf(item.entries[lane].tiles).intersect(bounds));
    }
}

// Returns whether its position is finite.
bool CensusTaker::addVertex(const ShadedVertex& vertex) {
    census_.highestVertex = std::max(census_.highestVertex, vertex.number);
    const std::array<float, 4>& position = vertex.position;
    if (!std::all_of(position.begin(), position.end(), [](float value) { return std::isfinite(value); }))
        return false;
    for (int axis = 0; axis < 4; axis++) census_.clip[axis].include(position[axis]);
    for (int axis = 0; axis < 3 && position[3] > 0; axis++)
        census_.normalized[axis].include(position[axis] / position[3]);
    return true;
}

}  // namespace tessera::raster
