#include "raster/record/pass.h"

#include "raster/jobs/scheduler.h"
#include "raster/tile/fragment_stage.h"

namespace tessera::raster {
namespace {

bool contains(const ImageUses& uses, const Image& image) {
    return std::any_of(uses.begin(), uses.end(), [&](const Use<Image>& use) { return use.get() == &image; });
}

bool allDone(const std::vector<std::unique_ptr<GeometryBatch>>& batches) {
    return std::all_of(batches.rbegin(), batches.rend(),
                       [](const auto& batch) { return batch->done.load(); });
}

}  // namespace

Pass::Pass(const Target& target, FaultLog& faults) : target_(target), faults_(faults) {
    attachments_.reserve(kAttachments);
    for (int attachment = 0; attachment < kAttachments; attachment++)
        if (const ImageRef& image = imageOf(target, attachment)) attachments_.emplace_back(image);
}

// Only a pass that could not be submitted has to wait here.
Pass::~Pass() {
    if (!allDone(batches_)) Scheduler::get().workUntil([this] { return allDone(batches_); });
}

void Pass::sample(const TextureRef& texture) {
    if (retains(texture.get())) return;
    if (!sampled_) sampled_ = std::make_shared<ImageUses>();
    for (const ImageRef& image : texture->images()) {
        sampled_->emplace_back(image);
        addWeight(kCacheLine + image->takeWeight());
    }
    retain(texture);
}

size_t Pass::takeTargetWeight() const {
    size_t bytes = 0;
    for (const Use<Image>& image : attachments_) bytes += image->takeWeight() * target_.samples;
    return bytes;
}

bool Pass::drawsTo(const Image& image) const { return contains(attachments_, image); }

bool Pass::samples(const Image& image) const { return sampled_ && contains(*sampled_, image); }

GeometryBatch& Pass::batchWithRoom(bool& fresh) {
    closeBatchIfFull();
    if (!openBatch_) openBatch_ = std::make_unique<GeometryBatch>(target_, faults_);
    fresh = !std::exchange(openBatchHolds_, true);
    keep_.fill(Keep::Samples);
    return *openBatch_;
}

void Pass::closeBatchIfFull() {
    if (openBatch_ && openBatch_->room() == 0) closeBatch();
}

void Pass::closeBatch() {
    // The batch must have its place before it can run, and must not take it if it never will.
    if (batches_.size() == batches_.capacity()) batches_.reserve(2 * batches_.size() + 8);
    Scheduler& scheduler = Scheduler::get();
    if (openBatch_->isSmall() && scheduler.isDone(openBatch_->after)) {
        scheduler.runHere([this](Workspace& workspace) { openBatch_->run(workspace); });
        openBatch_->done = true;
    } else {
        scheduler.submit(*openBatch_);
    }
    batches_.push_back(std::move(openBatch_));
    openBatchHolds_ = false;
}

void Pass::finishGeometry() {
    Scheduler& scheduler = Scheduler::get();
    if (openBatch_ && openBatchHolds_) {
        scheduler.workUntilDone(openBatch_->after);
        scheduler.runHere([this](Workspace& workspace) { openBatch_->catchUp(workspace); });
        openBatchHolds_ = false;
    }
    scheduler.workUntil([this] { return ready(); });
}

uint64_t Pass::submit(std::unique_ptr<Pass> pass) {
    if (pass->openBatch_) pass->closeBatch();
    if (pass->sampled_) Scheduler::get().submit(makeSettleJob(pass->sampled_));
    return Scheduler::get().submit(std::move(pass));
}

bool Pass::isSmall() const noexcept {
    constexpr int kMaxTiles = 16;
    constexpr int64_t kMaxCost = 2500;  // For one block of each tile that each primitive touches.
    if (batches_.size() != 1 || !ready()) return false;
    const GeometryBatch& batch = *batches_[0];
    const Rect& tiles = batch.bins().tiles();
    if (!batch.isSmall() || tiles.width() * tiles.height() > kMaxTiles) return false;
    int64_t cost = 0;
    const auto addCost = [&](const Binned& primitive) {
        if (const FragmentStage* stage = batch.draw(primitive.draw).fragmentStage)
            cost += stage->shader->loops ? kMaxCost : stage->blockCost();
    };
    for (int row = tiles.bottom; row < tiles.top; row++)
        for (int column = tiles.left; column < tiles.right; column++)
            batch.bins().forEachIn(column, row, addCost);
    return cost < kMaxCost;
}

bool Pass::ready() const noexcept {
    while (batchesDone_ < batches_.size() && batches_[batchesDone_]->done) batchesDone_++;
    return batchesDone_ == batches_.size();
}

int Pass::start() noexcept {
    for (const auto& batch : batches_) tiles_ = tiles_.unite(batch->bins().tiles());
    for (int attachment = 0; attachment < kAttachments && target_.samples > 1; attachment++) {
        const ImageRef& image = imageOf(target_, attachment);
        if (image && keep_[attachment] == Keep::Samples &&
            !faults_.attempt([&] { image->allocateSamples(); }))
            keep_[attachment] = Keep::Pixels;
    }
    if (tiles_.empty()) return 0;
    return oneThread_ ? 1 : tiles_.width() * tiles_.height();
}

void Pass::work(Tasks& tasks, Workspace& workspace) noexcept {
    const auto renderTiles = [&] {
        TileRenderer renderer(target_, faults_, workspace);
        while (const std::optional<int> task = tasks.take()) {
            const int end = oneThread_ ? tiles_.width() * tiles_.height() : *task + 1;
            for (int tile = *task; tile < end; tile++)
                renderer.render(tiles_.left + tile % tiles_.width(), tiles_.bottom + tile / tiles_.width(),
                                batches_, keep_);
        }
    };
    if (!faults_.attempt(renderTiles)) tasks.dropRest();
}

}  // namespace tessera::raster
