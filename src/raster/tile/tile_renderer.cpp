#include "raster/tile/tile_renderer.h"

#include <numeric>

#include "raster/geometry/vertex_stage.h"
#include "raster/probe/meter.h"

namespace tessera::raster {
namespace {

TileMemory& prepareMemory(const Target& target, Workspace& workspace) {
    int planeBytes = 0;
    for (int attachment = 0; attachment < kAttachments; attachment++)
        if (imageOf(target, attachment))
            planeBytes = std::max(planeBytes, TileAttachment::planesEnd(target, attachment));
    workspace.reserve(sizeof(TileMemory) + planeBytes);

    TileMemory& memory = *workspace.as<TileMemory>();
    static constexpr auto kCentres = [] {
        std::array<decltype(TileMemory::centresX), 2> centres{};
        for (int block = 0; block < kBlocksAcross; block++) {
            for (int lane = 0; lane < vm::kLanes; lane++) {
                centres[0][block][lane] = static_cast<float>(block * kBlockSize + laneX(lane)) + 0.5f;
                centres[1][block][lane] = static_cast<float>(block * kBlockSize + laneY(lane)) + 0.5f;
            }
        }
        return centres;
    }();
    memory.centresX = kCentres[0];
    memory.centresY = kCentres[1];
    memory.marked = {};
    return memory;
}

void countSamples(const Draw& draw, std::span<const Fragments> fragments) {
    if (!draw.samplesPassed || draw.samplesPassed->load(std::memory_order_relaxed)) return;
    if (std::any_of(fragments.begin(), fragments.end(),
                    [](const Fragments& block) { return block.coverage != 0; }))
        *draw.samplesPassed = true;
}

}  // namespace

TileRenderer::TileRenderer(const Target& target, FaultLog& faults, Workspace& workspace)
    : faults_(faults),
      memory_(prepareMemory(target, workspace)),
      fullCoverage_(~uint64_t{0} >> (kMultisampleCount - target.samples) * vm::kLanes) {
    for (int attachment = 0; attachment < kAttachments; attachment++)
        if (imageOf(target, attachment)) attachments_[attachment].emplace(target, attachment, memory_);
}

void TileRenderer::render(int column, int row, std::span<const std::unique_ptr<GeometryBatch>> batches,
                          const KeepSet& keep) {
    area_ = tileRect(column, row);
    memory_.corner = {area_.left, area_.bottom};
    for (auto& attachment : attachments_)
        if (attachment) attachment->begin(column, row);
    size_t count = 0;
    for (const auto& batch : batches) {
        if (!batch->bins().tiles().contains({column, row, column + 1, row + 1})) continue;
        batch->bins().forEachIn(column, row, [&](const Binned& primitive) {
            __builtin_prefetch(&primitive);
            arrivals_[count++] = {&primitive, batch.get()};
            if (count == arrivals_.size()) admit(std::exchange(count, 0));
        });
    }
    admit(count);
    shadePending();
    for (int i = 0; i < kAttachments; i++)
        if (auto& attachment = attachments_[i]) attachment->end(keep[i]);
}

// What geometry wrote has left the cache, or is in another core's. Asking for all of it first overlaps the
// misses.
void TileRenderer::admit(size_t count) {
    const std::span arrivals(arrivals_.data(), count);
    for (const auto [primitive, batch] : arrivals) {
        __builtin_prefetch(&batch->draw(primitive->draw));
        for (const uint32_t corner : primitive->corners) __builtin_prefetch(batch->vertices() + corner);
    }
    for (size_t next = 0; next < count;) {
        const GeometryBatch& batch = *arrivals[next].batch;
        const uint32_t drawNumber = arrivals[next].primitive->draw;
        int run = 0;
        do {
            const std::array<uint32_t, 3> corners = arrivals[next++].primitive->corners;
            memory_.corners[0][run] = corners[0];
            memory_.corners[1][run] = corners[1];
            memory_.corners[2][run++] = corners[2];
        } while (next < count && run < TileMemory::kSetupPrimitives && arrivals[next].batch == &batch &&
                 arrivals[next].primitive->draw == drawNumber);
        const Draw& draw = batch.draw(drawNumber);
        draw.clear ? clear(*draw.clear) : rasterize(draw, batch.vertices(), run);
    }
}

void TileRenderer::rasterize(const Draw& draw, const std::byte* vertices, int count) {
    if (draw.abandoned.load(std::memory_order_relaxed)) return;
    if (&draw != openDraw_) closeSegment();
    __builtin_prefetch(draw.uniforms);
    const Stopwatch stopwatch(draw.meter);

    const FragmentStage& stage = *draw.fragmentStage;
    stage.setup->run(draw, vertices, count, memory_);
    const CoverRequest request{stage.key.shape, draw.vertexStage->layout, vertices,
                               draw.constants->sampleMask, !draw.constants->bounds.contains(area_)};
    for (int next = 0;; shadePending()) {
        openDraw_ = &draw;
        next = cover(request, next, count, memory_, size_);
        if (next == count) break;
    }
}

void TileRenderer::clear(const ClearOp& clear) {
    closeSegment();
    const auto changes = [&](int i) { return attachments_[i] && clear.fills[i].bits != TexelWords{}; };
    // Pending fragments have had their tests, so only their colours and the list that they occupy are at
    // stake.
    bool erasesColors = true;
    bool needsList = false;
    for (int i = 0; i < kAttachments; i++) {
        const auto& attachment = attachments_[i];
        const bool erased = !attachment || attachment->isErasedBy(clear.area, clear.fills[i]);
        if (i < kDepthAttachment) erasesColors = erasesColors && erased;
        needsList = needsList || (changes(i) && (!erased || i < kDepthAttachment));
    }
    if (erasesColors) segmentCount_ = 0;
    if (erasesColors || needsList) shadePending();
    for (int i = 0; i < kAttachments; i++)
        if (auto& attachment = attachments_[i]; attachment && changes(i))
            attachment->clear(clear.area, clear.fills[i]);
}

void TileRenderer::closeSegment() {
    const Draw* draw = std::exchange(openDraw_, nullptr);
    const std::span fragments(&memory_.fragments[openStart_], size_.fragments - openStart_);
    if (fragments.empty()) return;

    const FragmentStage& stage = *draw->fragmentStage;
    if (stage.earlyTest) {
        const Stopwatch stopwatch(draw->meter);
        use(stage.used & ~kColorAttachments, stage.written);
        runInOrder(stage.earlyTest->kernel.get(), *draw, fragments);
    }
    if (!stage.testsLate) countSamples(*draw, fragments);
    if (!stage.shades()) {
        size_.fragments = openStart_;
        return;
    }
    segments_[segmentCount_++] = {draw, fragments};
    openStart_ = size_.fragments;
    // Later draws' tests must see what late tests write.
    if (stage.testsLate || segmentCount_ == segments_.size()) shadePending();
}

void TileRenderer::shadePending() {
    closeSegment();
    const std::span segments(segments_.data(), std::exchange(segmentCount_, 0));
    bool anyOpaque = false;
    for (auto segment = segments.rbegin(); segment != segments.rend(); ++segment) {
        const FragmentStage& stage = *segment->draw->fragmentStage;
        anyOpaque = anyOpaque || stage.opaque;
        if (anyOpaque || stage.earlyTest)
            segment->fragments = removeHidden(segment->fragments, stage.opaque, memory_.marked);
    }
    if (anyOpaque) {
        const auto& marks = memory_.marked;
        if (size_.fragments >= kBlocksPerTile &&
            std::reduce(marks.begin(), marks.end(), fullCoverage_, std::bit_and()) == fullCoverage_) {
            for (int i = 0; i < kDepthAttachment; i++)
                if (auto& attachment = attachments_[i]) attachment->skipLoad();
        }
        memory_.marked = {};
    }
    for (const Segment& segment : segments)
        if (!segment.fragments.empty()) shade(segment);
    size_ = {};
    openStart_ = 0;
}

void TileRenderer::shade(const Segment& segment) {
    const Draw& draw = *segment.draw;
    const FragmentStage& stage = *draw.fragmentStage;
    const std::span<Fragments> fragments = segment.fragments;
    const Stopwatch stopwatch(draw.meter);
    if (draw.meter) draw.meter->countShaded(fragments);
    use(stage.testsLate ? stage.used : stage.used & kColorAttachments, stage.written);

    const ShadingKernels::Variant& kernels =
        stage.shading.choose(fragments, memory_, draw.vertexStage->layout);
    const auto shadeQuads = [&](std::span<Fragments> disjoint) {
        return kernels.quads->run(FragmentAccess::arguments(&draw, memory_, &memory_.quads),
                                  splitIntoQuads(disjoint, memory_));
    };
    bool finished = !draw.abandoned.load(std::memory_order_relaxed);
    if (finished && stage.prefersQuads(fragments))
        finished = stage.opaque ? shadeQuads(fragments) : forEachDisjoint(fragments, shadeQuads);
    else if (finished && stage.opaque)
        finished = kernels.blocks->run(FragmentAccess::arguments(&draw, memory_, fragments.data()),
                                       fragments.size());
    else if (finished)
        finished = runInOrder(kernels.blocks.get(), draw, fragments);

    if (finished) return stage.testsLate ? countSamples(draw, fragments) : void();
    faults_.abandon(draw);
    // Pixels that this draw was to replace may never have been loaded, and must not show what the cache held.
    for (int i = 0; i < kDepthAttachment && stage.opaque; i++)
        if (auto& attachment = attachments_[i]) attachment->fill(fragments, {.bits = {~0U, ~0U, ~0U, ~0U}});
}

void TileRenderer::use(AttachmentSet used, AttachmentSet written) {
    for (; used != 0; used &= used - 1) {
        const int i = std::countr_zero(used);
        if (auto& attachment = attachments_[i]) {
            attachment->load();
            if ((written >> i & 1) != 0) attachment->markChanged();
        }
    }
}

bool TileRenderer::runInOrder(const vm::Kernel& kernel, const Draw& draw, std::span<Fragments> fragments) {
    const auto run = [&](std::span<Fragments> part) {
        return kernel.run(FragmentAccess::arguments(&draw, memory_, part.data()), part.size());
    };
    return kernel.overlapsItems() ? forEachDisjoint(fragments, run) : run(fragments);
}

template <typename Run>
bool TileRenderer::forEachDisjoint(std::span<Fragments> fragments, Run run) {
    while (!fragments.empty()) {
        const size_t count = countDisjoint(fragments, memory_.marked);
        if (!run(fragments.first(count))) return false;
        fragments = fragments.subspan(count);
    }
    return true;
}

}  // namespace tessera::raster
