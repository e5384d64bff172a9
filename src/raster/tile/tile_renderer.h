#pragma once

#include <memory>
#include <optional>
#include <span>

#include "raster/geometry/batch.h"
#include "raster/tile/attachment.h"
#include "raster/tile/coverage.h"
#include "raster/tile/fragment_passes.h"
#include "raster/tile/fragment_stage.h"

namespace tessera::raster {

using KeepSet = std::array<Keep, kAttachments>;

// Renders tiles of one pass, on one thread. Primitives become fragments and take their early tests in the
// order of drawing, but shading is put off for as long as the list of fragments has room. By then it is known
// which of them later draws have covered, and those are never shaded.
class TileRenderer {
public:
    // Throws std::bad_alloc, as render() does.
    TileRenderer(const Target& target, FaultLog& faults, Workspace& workspace);

    void render(int column, int row, std::span<const std::unique_ptr<GeometryBatch>> batches,
                const KeepSet& keep);

private:
    // One draw's stretch of the list.
    struct Segment {
        const Draw* draw;
        std::span<Fragments> fragments;
    };

    struct Arrival {
        const Binned* primitive;
        const GeometryBatch* batch;
    };

    void admit(size_t count);
    void rasterize(const Draw& draw, const std::byte* vertices, int count);
    void clear(const ClearOp& clear);
    void closeSegment();
    void shadePending();
    void shade(const Segment& segment);
    void use(AttachmentSet used, AttachmentSet written);
    bool runInOrder(const vm::Kernel& kernel, const Draw& draw, std::span<Fragments> fragments);
    template <typename Run>
    bool forEachDisjoint(std::span<Fragments> fragments, Run run);

    FaultLog& faults_;
    TileMemory& memory_;
    std::array<std::optional<TileAttachment>, kAttachments> attachments_;
    uint64_t fullCoverage_;
    Rect area_;

    std::array<Arrival, 128> arrivals_;
    ListSize size_;
    const Draw* openDraw_ = nullptr;  // The fragments from openStart_ on are its, and as yet untested.
    int openStart_ = 0;
    std::array<Segment, 128> segments_;
    size_t segmentCount_ = 0;
};

}  // namespace tessera::raster
