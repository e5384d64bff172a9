#include "egl/swapchain.h"

#include <algorithm>

namespace tessera::egl {
namespace {

// Beyond this many rectangles, one request for their bounds is cheaper.
constexpr size_t kMaxDamageRects = 32;

// Aligns the top left corners, as window systems do in a resize.
void copyPixels(const raster::ImageRef& from, const raster::ImageRef& to) {
    raster::Queue queue;
    queue.blit({from, from->bounds(), to, from->bounds().moved(0, to->height() - from->height())});
    queue.flush();
}

}  // namespace

Swapchain::Slot::Slot(NativeWindow& window, raster::Format format, Size size)
    : pixels(format, size), buffer(window.share(pixels)) {}

Swapchain::Swapchain(std::unique_ptr<NativeWindow> window, raster::Format format)
    : window_(std::move(window)), traits_(window_->traits()), format_(format) {}

Swapchain::~Swapchain() = default;

Size Swapchain::size() { return back_ ? back_->pixels.size() : windowSize(); }

raster::ImageRef Swapchain::backBuffer(bool preserve) {
    if (!back_) beginFrame(preserve);
    return back_->pixels.image();
}

int Swapchain::backBufferAge(bool preserve) {
    if (!back_) beginFrame(preserve);
    return back_->frame == 0 ? 0 : static_cast<int>(framesPresented_ - back_->frame + 1);
}

void Swapchain::present(raster::Queue& queue, std::span<const raster::Rect> damage, bool mayReturnEarly) {
    Slot& slot = *back_;
    const std::vector<Area> areas = areasToShow(slot, damage);
    queue.present(slot.pixels.image()).wait();
    slot.buffer->show(areas);
    if (!mayReturnEarly) finish();
    slot.frame = ++framesPresented_;
    presentedSize_ = slot.pixels.size();
    back_ = nullptr;
    const auto position =
        std::find_if(slots_.begin(), slots_.end(), [&](auto& each) { return &*each == &slot; });
    std::rotate(slots_.begin(), position, position + 1);
}

void Swapchain::finish() {
    if (!traits_.copiesWhenShown) return;
    for (const auto& slot : slots_) slot->buffer->waitUntilFree();
}

Size Swapchain::windowSize() {
    const Size size = window_->size();
    return {std::clamp(size.width, 1, raster::kMaxImageSize),
            std::clamp(size.height, 1, raster::kMaxImageSize)};
}

void Swapchain::beginFrame(bool preserve) {
    const Size size = windowSize();
    const raster::ImageRef previous = slots_.empty() ? nullptr : slots_.front()->pixels.image();
    const bool resized = !slots_.empty() && slots_.front()->pixels.size() != size;
    if (resized) slots_.clear();
    // Waiting for the window system's copy to end is cheaper than making another.
    if (preserve && traits_.copiesWhenShown && !slots_.empty()) slots_.front()->buffer->waitUntilFree();

    Slot& slot = takeSlot(size);
    if (preserve && previous && previous != slot.pixels.image()) {
        copyPixels(previous, slot.pixels.image());
        slot.frame = slots_.front()->frame;
    }
    back_ = &slot;
}

// The number of slots is what limits the frames in flight.
Swapchain::Slot& Swapchain::takeSlot(Size size) {
    for (const auto& slot : slots_) {
        if (!slot->buffer->busy()) return *slot;
    }
    if (std::ssize(slots_) < traits_.bufferCount) {
        return *slots_.emplace_back(std::make_unique<Slot>(*window_, format_, size));
    }
    slots_.back()->buffer->waitUntilFree();
    return *slots_.back();
}

std::vector<Area> Swapchain::areasToShow(const Slot& slot, std::span<const raster::Rect> damage) const {
    const raster::Rect whole = slot.pixels.image()->bounds();
    std::vector<Area> areas;
    const auto add = [&](const raster::Rect& rect) {
        if (!rect.empty()) areas.push_back({rect.left, whole.top - rect.top, rect.width(), rect.height()});
    };
    if (damage.empty() || slot.pixels.size() != presentedSize_) {
        add(whole);
    } else if (damage.size() <= kMaxDamageRects) {
        for (const raster::Rect& rect : damage) add(rect.intersect(whole));
    } else {
        raster::Rect bounds;
        for (const raster::Rect& rect : damage) bounds = bounds.unite(rect.intersect(whole));
        add(bounds);
    }
    return areas;
}

}  // namespace tessera::egl
