#include "egl/window_surface.h"

#include <thread>

namespace tessera::egl {
namespace {

constexpr std::chrono::nanoseconds kFramePeriod{1'000'000'000 / 60};

// Depth and stencil are undefined after a swap, which saves storing them. Clearing them costs only flags, and
// leaves the same values however the frame was split into passes.
void resetDepthAndStencil(raster::Queue& queue, const gl::DrawableBuffers& buffers) {
    if (!buffers.depthStencil) return;
    const bool hasStencil = raster::infoOf(buffers.depthStencil->format()).stencilBits > 0;
    queue.setTarget({.colors = {buffers.color},
                     .depth = buffers.depthStencil,
                     .stencil = hasStencil ? buffers.depthStencil : nullptr,
                     .width = buffers.color->width(),
                     .height = buffers.color->height(),
                     .samples = buffers.samples});
    queue.clear({.depth = 0.f, .stencil = 0});
}

}  // namespace

WindowSurface::WindowSurface(const Config& config, const SurfaceOptions& options, uintptr_t nativeHandle,
                             std::unique_ptr<NativeWindow> window)
    : Surface(config, options, EGL_BUFFER_DESTROYED),
      nativeHandle_(nativeHandle),
      swapchain_(std::move(window), config.buffers.windowFormat(options.srgb())) {
    gl::expectSwaps();
}

bool WindowSurface::lost() { return swapchain_.lost(); }

gl::DrawableBuffers WindowSurface::acquireBuffers() {
    const std::lock_guard guard(mutex_);
    return buffersAround(swapchain_.backBuffer(preservesColor()));
}

Size WindowSurface::size() {
    const std::lock_guard guard(mutex_);
    return swapchain_.size();
}

std::optional<EGLAttrib> WindowSurface::query(EGLint attribute) {
    if (attribute != EGL_BUFFER_AGE_EXT) return Surface::query(attribute);
    const std::lock_guard guard(mutex_);
    return swapchain_.backBufferAge(preservesColor());
}

bool WindowSurface::frameHasBegun() {
    const std::lock_guard guard(mutex_);
    return swapchain_.frameHasBegun();
}

void WindowSurface::cancelFrame() {
    const std::lock_guard guard(mutex_);
    swapchain_.cancelFrame();
}

void WindowSurface::swapBuffers(gl::Context& context, std::span<const raster::Rect> damage) {
    // GL lets go only afterwards: that ends the pass, which would store depth before it is reset.
    try {
        present(gl::queueOf(context), damage);
    } catch (const std::bad_alloc&) {
        gl::drawableChanged(context);
        throw;
    }
    gl::drawableChanged(context);
    sleepUntilNextFrame();
    require(!lost(), EGL_BAD_NATIVE_WINDOW);
}

void WindowSurface::present(raster::Queue& queue, std::span<const raster::Rect> damage) {
    const gl::DrawableBuffers buffers = acquireBuffers();
    if (!preservesColor()) resetDepthAndStencil(queue, buffers);
    // A paced program has time to spare, and may count on the frame being on screen after the swap.
    // An unpaced one starts its next frame while the server copies this one.
    const std::lock_guard guard(mutex_);
    swapchain_.present(queue, damage, swapInterval_ == 0);
}

void WindowSurface::finish() {
    const std::lock_guard guard(mutex_);
    swapchain_.finish();
}

void WindowSurface::sleepUntilNextFrame() {
    if (swapInterval_ == 0) return;
    frameDue_ = std::max(frameDue_ + swapInterval_ * kFramePeriod, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(frameDue_);
}

}  // namespace tessera::egl
