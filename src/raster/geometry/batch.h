#pragma once

#include <vector>

#include "raster/buffer.h"
#include "raster/geometry/assembly.h"
#include "raster/geometry/bins.h"
#include "raster/geometry/clipper.h"
#include "raster/jobs/job.h"

namespace tessera::raster {

// One thread's share of a pass's geometry: part of a large draw, or many small ones. It is recorded as
// chunks, and running it turns them into shaded vertices and binned primitives.
class GeometryBatch : public Errand {
public:
    GeometryBatch(const Target& target, FaultLog& faults);

    // How many more primitives it should take.
    uint32_t room() const { return cost_ < Chunk::kMaxPrimitives ? Chunk::kMaxPrimitives - cost_ : 0; }
    bool isSmall() const { return cost_ <= Chunk::kMaxPrimitives / 8; }
    void add(const Chunk& chunk);
    void addClear(const Draw& draw) { add({.draw = &draw}); }
    // Marks `buffer` as in use until the chunks so far have been processed.
    void hold(const BufferRef& buffer);

    // Processes the chunks so far. More may be added afterwards.
    void catchUp(Workspace& workspace) noexcept;
    void run(Workspace& workspace) noexcept override;

    // The results, once it is done.
    const Bins& bins() const { return bins_; }
    const Draw& draw(uint32_t number) const { return *draws_[number]; }
    const std::byte* vertices() const { return vertices_.data(); }

private:
    struct Scratch;

    void process(const Chunk& chunk, Scratch& scratch);
    void binClear(const ClearOp& clear);
    void bin(const CulledItem& item, uint32_t lanes);
    void binClipped(const Draw& draw, const Scratch& scratch, uint32_t primitive, uint32_t firstVertex);
    uint32_t appendClipped(const Draw& draw, const Clipped& clipped, const std::array<uint32_t, 3>& corners);
    std::byte* reserveVertices(size_t bytes);

    FaultLog& faults_;
    uint32_t cost_ = 0;
    std::vector<Chunk> chunks_;
    std::vector<Use<Buffer>> buffers_;

    std::vector<const Draw*> draws_;
    Block vertices_;
    uint32_t vertexBytes_ = 0;
    Bins bins_;
};

}  // namespace tessera::raster
