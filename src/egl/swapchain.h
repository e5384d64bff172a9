#pragma once

#include <memory>
#include <span>
#include <vector>

#include "egl/platform/platform.h"
#include "raster/queue.h"

namespace tessera::egl {

// The colour buffers of a window, which take turns at being drawn to and being shown. One thread at a time.
// A frame begins when its buffer is first asked for, and keeps that buffer and its size until it is
// presented.
class Swapchain {
public:
    Swapchain(std::unique_ptr<NativeWindow> window, raster::Format format);
    ~Swapchain();

    bool lost() const { return window_->lost(); }
    Size size();

    // With `preserve`, a frame begins with the pixels of the one before.
    raster::ImageRef backBuffer(bool preserve);
    // How many frames ago the back buffer's pixels were presented, or 0 if it has none to offer.
    int backBufferAge(bool preserve);

    bool frameHasBegun() const { return back_ != nullptr; }
    // For a frame in which nothing has been drawn: lets it begin again, at the size that the window has then.
    void cancelFrame() { back_ = nullptr; }

    // Ends the frame. An empty `damage` is the whole window. Unless `mayReturnEarly`, the window system has
    // the frame by the time this returns. Workers never talk to the window system: they would wait for the
    // program's XLockDisplay, while its holder waited for them.
    void present(raster::Queue& queue, std::span<const raster::Rect> damage, bool mayReturnEarly);
    // Returns once the window system has every frame that was presented.
    void finish();

private:
    struct Slot {
        Slot(NativeWindow& window, raster::Format format, Size size);

        SharedPixels pixels;
        std::unique_ptr<WindowBuffer> buffer;
        int64_t frame = 0;  // The number of the frame whose pixels it holds, or 0.
    };

    Size windowSize();
    void beginFrame(bool preserve);
    Slot& takeSlot(Size size);
    std::vector<Area> areasToShow(const Slot& slot, std::span<const raster::Rect> damage) const;

    const std::unique_ptr<NativeWindow> window_;
    const NativeWindow::Traits traits_;
    const raster::Format format_;
    std::vector<std::unique_ptr<Slot>> slots_;  // The most recently presented first.
    Slot* back_ = nullptr;
    int64_t framesPresented_ = 0;
    Size presentedSize_;
};

}  // namespace tessera::egl
