#pragma once

#include <array>
#include <memory>
#include <vector>

#include "raster/geometry/batch.h"
#include "raster/memory/arena.h"
#include "raster/record/image_jobs.h"
#include "raster/texture/texture.h"
#include "raster/tile/tile_renderer.h"

namespace tessera::raster {

// A run of draws and clears on one target, and everything that they use. Its geometry goes to the workers
// batch by batch while it is still being recorded. Then it is submitted as a job, whose tasks are its tiles.
class Pass : public Job {
public:
    Pass(const Target& target, FaultLog& faults);
    ~Pass() override;

    Arena& arena() { return *arena_; }
    const std::shared_ptr<Arena>& sharedArena() const { return arena_; }

    // Whether `object` is certainly retained already.
    bool retains(const void* object) const { return recent_[slotFor(object)] == object; }
    template <typename T>
    const T* retain(const std::shared_ptr<T>& object) {
        if (object && !retains(object.get())) {
            retained_.push_back(object);
            recent_[slotFor(object.get())] = object.get();
        }
        return object.get();
    }
    void sample(const TextureRef& texture);

    bool drawsTo(const Image& image) const;
    bool samples(const Image& image) const;

    // The batch to add to, which has room. `fresh` is set if it holds no buffers yet.
    GeometryBatch& batchWithRoom(bool& fresh);
    // Hands the batch over if it has no more room.
    void closeBatchIfFull();
    // Processes all geometry so far, after which it reads no buffer.
    void finishGeometry();

    // Roughly the bytes of memory that it ties up until it is done.
    size_t weight() const { return weight_ + arena_->bytes(); }
    void addWeight(size_t bytes) { weight_ += bytes; }
    // This is apart from weight(), which splitting the pass would otherwise not lessen.
    size_t takeTargetWeight() const;

    // A later draw or clear puts all back to Keep::Samples.
    KeepSet& keep() { return keep_; }
    // For a draw that samples its own target: with the tiles in a fixed order, its result is repeatable.
    void renderOnOneThread() { oneThread_ = true; }
    bool rendersOnOneThread() const { return oneThread_; }

    // Returns the serial of the last job.
    static uint64_t submit(std::unique_ptr<Pass> pass);

private:
    static constexpr size_t kRecentSlots = 256;
    static size_t slotFor(const void* object) {
        return reinterpret_cast<uintptr_t>(object) * 0x9e3779b97f4a7c15 >> 56;
    }

    void closeBatch();
    bool isSmall() const noexcept override;
    bool ready() const noexcept override;
    int start() noexcept override;
    void work(Tasks& tasks, Workspace& workspace) noexcept override;

    Target target_;
    FaultLog& faults_;
    std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
    std::vector<std::shared_ptr<const void>> retained_;
    std::array<const void*, kRecentSlots> recent_{};
    ImageUses attachments_;
    std::shared_ptr<ImageUses> sampled_;

    std::unique_ptr<GeometryBatch> openBatch_;
    bool openBatchHolds_ = false;
    std::vector<std::unique_ptr<GeometryBatch>> batches_;
    mutable size_t batchesDone_ = 0;

    size_t weight_ = 0;
    KeepSet keep_{};
    bool oneThread_ = false;
    Rect tiles_;
};

}  // namespace tessera::raster
