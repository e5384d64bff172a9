#pragma once

#include <chrono>
#include <mutex>

#include "egl/surface.h"
#include "egl/swapchain.h"

namespace tessera::egl {

class WindowSurface final : public Surface {
public:
    WindowSurface(const Config& config, const SurfaceOptions& options, uintptr_t nativeHandle,
                  std::unique_ptr<NativeWindow> window);

    uintptr_t nativeHandle() const { return nativeHandle_; }
    bool lost();

    gl::DrawableBuffers acquireBuffers() override;
    Size size() override;
    std::optional<EGLAttrib> query(EGLint attribute) override;

    // The rest is for the thread on which the surface is current.

    bool frameHasBegun();
    void cancelFrame();
    void setSwapInterval(int interval) { swapInterval_ = std::clamp(interval, 0, kMaxSwapInterval); }
    // An empty `damage` is the whole window.
    void swapBuffers(gl::Context& context, std::span<const raster::Rect> damage);
    // Returns once the window system has every frame that was swapped.
    void finish();

private:
    void present(raster::Queue& queue, std::span<const raster::Rect> damage);
    void sleepUntilNextFrame();

    const uintptr_t nativeHandle_;
    int swapInterval_ = 1;
    std::chrono::steady_clock::time_point frameDue_;

    std::mutex mutex_;  // Guards the swapchain against queries from other threads.
    Swapchain swapchain_;
};

}  // namespace tessera::egl
