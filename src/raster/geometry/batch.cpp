#include "raster/geometry/batch.h"

#include <cstring>

#include "raster/geometry/vertex_stage.h"
#include "raster/probe/meter.h"
#include "raster/probe/shaded_chunk.h"
#include "raster/tile/fragment_stage.h"
#include "raster/tile/layout.h"

namespace tessera::raster {
namespace {

// What a chunk costs by being there at all, in primitives.
constexpr uint32_t kChunkCost = 16;

uint32_t lowLanes(uint32_t count) { return (1U << std::min<uint32_t>(count, vm::kLanes)) - 1; }

// Exact where all corners agree, and at the corners themselves.
float interpolate(const std::array<const float*, 3>& corners, int word,
                  const std::array<double, 2>& weights) {
    const double first = corners[0][word];
    return static_cast<float>(first + weights[0] * (corners[1][word] - first) +
                              weights[1] * (corners[2][word] - first));
}

}  // namespace

struct GeometryBatch::Scratch {
    std::array<ClipPositions, itemsFor(Assembly::kMaxVertices)> positions;
    std::array<CulledItem, itemsFor(Chunk::kMaxPrimitives)> culled;
    Assembly assembly;
};

GeometryBatch::GeometryBatch(const Target& target, FaultLog& faults)
    : faults_(faults), bins_(tilesFor(target.width), tilesFor(target.height)) {}

void GeometryBatch::add(const Chunk& chunk) {
    if (chunks_.size() == 1) {
        chunks_.reserve(Chunk::kMaxPrimitives / kChunkCost);
        for (size_t i = 1; i < chunks_.capacity(); i++) claimLine(chunks_.data() + i);
    }
    chunks_.push_back(chunk);
    cost_ += std::max(chunk.primitives, kChunkCost);
}

void GeometryBatch::hold(const BufferRef& buffer) {
    // Programs go back and forth between a few buffers, whose counts the workers are changing too.
    const std::span recent = std::span(buffers_).last(std::min<size_t>(buffers_.size(), 8));
    if (std::none_of(recent.begin(), recent.end(),
                     [&](const auto& use) { return use.get() == buffer.get(); }))
        buffers_.emplace_back(buffer);
}

void GeometryBatch::catchUp(Workspace& workspace) noexcept {
    faults_.attempt([&] {
        workspace.reserve(sizeof(Scratch));
        if (draws_.empty()) draws_.reserve(chunks_.size());
        for (const Chunk& chunk : chunks_) process(chunk, *workspace.as<Scratch>());
    });
    chunks_.clear();
    buffers_.clear();
}

void GeometryBatch::run(Workspace& workspace) noexcept {
    catchUp(workspace);
    bins_.finish();
}

void GeometryBatch::process(const Chunk& chunk, Scratch& scratch) {
    const Draw& draw = *chunk.draw;
    if (draws_.empty() || draws_.back() != &draw) draws_.push_back(&draw);
    if (draw.clear) return binClear(*draw.clear);
    if (draw.abandoned) return;

    const Stopwatch stopwatch(draw.meter);
    Assembly& assembly = scratch.assembly;
    assembly.assemble(chunk);
    const auto stride = static_cast<uint32_t>(draw.vertexStage->layout.stride());
    const uint32_t firstVertex = vertexBytes_;
    std::byte* vertices = reserveVertices(roundUp(assembly.vertexCount, vm::kLanes) * stride);
    if (!draw.vertexStage->run(draw, chunk.streams, assembly.vertexNumbers.data(),
                               assembly.instanceNumbers.data(), assembly.vertexCount, vertices,
                               scratch.positions.data()))
        return faults_.abandon(draw);
    vertexBytes_ += assembly.vertexCount * stride;

    draw.fragmentStage->cull->run(draw, {vertices_.data(), firstVertex, stride}, assembly.corners.data(),
                                  chunk.primitives, scratch.culled.data());
    if (draw.meter)
        draw.meter->countGeometry(
            {chunk, assembly, scratch.positions.data(), vertices, scratch.culled.data()});
    bins_.reserve(chunk.primitives);
    for (uint32_t first = 0; first < chunk.primitives; first += vm::kLanes) {
        const CulledItem& item = scratch.culled[first / vm::kLanes];
        uint32_t lanes = lowLanes(chunk.primitives - first);
        for (uint32_t toClip = item.toClip & lanes; toClip != 0; toClip &= toClip - 1) {
            const int lane = std::countr_zero(toClip);
            bin(item, lanes & lowLanes(lane));
            lanes &= ~lowLanes(lane);
            binClipped(draw, scratch, first + lane, firstVertex);
        }
        bin(item, lanes);
    }
}

void GeometryBatch::binClear(const ClearOp& clear) {
    const Rect tiles = tilesTouching(clear.area);
    const auto narrow = [](int tile) { return static_cast<uint8_t>(tile); };
    bins_.reserve(1);
    bins_.add({static_cast<uint32_t>(draws_.size() - 1), {}},
              {narrow(tiles.left), narrow(tiles.bottom), narrow(tiles.right - 1), narrow(tiles.top - 1)});
}

void GeometryBatch::bin(const CulledItem& item, uint32_t lanes) {
    const auto draw = static_cast<uint32_t>(draws_.size() - 1);
    bins_.reserve(vm::kLanes);
    for (lanes &= item.toDraw; lanes != 0; lanes &= lanes - 1) {
        const CulledItem::Entry& entry = item.entries[std::countr_zero(lanes)];
        bins_.add({draw, entry.corners}, entry.tiles);
    }
}

void GeometryBatch::binClipped(const Draw& draw, const Scratch& scratch, uint32_t primitive,
                               uint32_t firstVertex) {
    const auto cornerCount = static_cast<uint32_t>(draw.vertexStage->key.kind);
    if (cornerCount == 1) return;
    const auto stride = static_cast<uint32_t>(draw.vertexStage->layout.stride());
    std::array<ClipPosition, 3> positions;
    std::array<uint32_t, 3> offsets;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t place =
            scratch.assembly.corners[primitive * cornerCount + std::min(i, cornerCount - 1)];
        offsets[i] = firstVertex + place * stride;
        for (int axis = 0; axis < 4; axis++)
            positions[i][axis] = scratch.positions[place / vm::kLanes][axis][place % vm::kLanes];
    }
    const Clipped clipped = clip({positions.data(), cornerCount}, *draw.constants);
    if (clipped.count == 0) return;

    // A fan, which for a line is just its two ends.
    const uint32_t pieces = clipped.count + 1 - cornerCount;
    std::array<uint32_t, size_t{4} * vm::kLanes> corners{};
    for (uint32_t piece = 0; piece < pieces; piece++)
        for (uint32_t i = 1; i < cornerCount; i++) corners[piece * cornerCount + i] = piece + i;
    const uint32_t first = appendClipped(draw, clipped, offsets);
    CulledItem item;
    draw.fragmentStage->cull->run(draw, {vertices_.data(), first, stride}, corners.data(), pieces, &item);
    bin(item, lowLanes(pieces));
}

// Returns the offset of the first new vertex.
uint32_t GeometryBatch::appendClipped(const Draw& draw, const Clipped& clipped,
                                      const std::array<uint32_t, 3>& corners) {
    ClipPositions positions{};
    for (int i = 0; i < clipped.count; i++)
        for (int axis = 0; axis < 4; axis++)
            positions[axis][i] = static_cast<float>(clipped.vertices[i].position[axis]);
    std::array<VertexHeader, vm::kLanes> headers;
    projectClipped(draw, positions, headers);

    const int stride = draw.vertexStage->layout.stride();
    std::byte* vertex = reserveVertices(static_cast<size_t>(clipped.count) * stride);
    const auto wordsAt = [&](uint32_t offset) {
        return reinterpret_cast<const float*>(vertices_.data() + offset);
    };
    const std::array sources{wordsAt(corners[0]), wordsAt(corners[1]), wordsAt(corners[2])};
    for (int i = 0; i < clipped.count; i++, vertex += stride) {
        std::memcpy(vertex, &headers[i], sizeof(VertexHeader));
        for (int word = sizeof(VertexHeader) / sizeof(float); word < stride / 4; word++)
            reinterpret_cast<float*>(vertex)[word] = interpolate(sources, word, clipped.vertices[i].weights);
    }
    return std::exchange(vertexBytes_, vertexBytes_ + clipped.count * stride);
}

std::byte* GeometryBatch::reserveVertices(size_t bytes) {
    constexpr size_t kSmallest = size_t{16} * 1024;
    vertices_.reserve(std::max(vertexBytes_ + bytes, kSmallest), vertexBytes_);
    return vertices_.data() + vertexBytes_;
}

}  // namespace tessera::raster
