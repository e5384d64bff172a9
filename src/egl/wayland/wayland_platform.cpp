#include "egl/wayland/wayland_platform.h"

#include <wayland-egl-backend.h>

#include <atomic>
#include <climits>
#include <thread>
#include <utility>

#include "egl/platform/probe.h"
#include "egl/wayland/connection.h"

namespace tessera::egl {
namespace {

class WaylandWindow final : public NativeWindow {
public:
    WaylandWindow(std::shared_ptr<WaylandConnection> connection, wl_egl_window& window, bool translucent);
    ~WaylandWindow() override;

    // The commit belongs inside eglSwapBuffers, where programs order their own requests around it.
    Traits traits() const override { return {.bufferCount = 3}; }
    Size size() override;
    bool lost() const override { return !window_ || wayland().wl_display_get_error(connection_->display()); }
    std::unique_ptr<WindowBuffer> share(const SharedPixels& pixels) override;

private:
    class Buffer;

    static void onWindowDestroyed(void* self) { static_cast<WaylandWindow*>(self)->window_ = nullptr; }
    void commit(wl_proxy* buffer, Size size, std::span<const Area> damage);

    const std::shared_ptr<WaylandConnection> connection_;
    const EventQueue releases_;
    const wl_shm_format format_;
    std::atomic<wl_egl_window*> window_;
    Size size_;
};

class WaylandWindow::Buffer final : public WindowBuffer {
public:
    Buffer(WaylandWindow& window, const SharedPixels& pixels);
    ~Buffer() override { destroyObject(buffer_, WL_BUFFER_DESTROY); }

    void show(std::span<const Area> damage) override {
        attached_ = true;
        window_.commit(buffer_, size_, damage);
    }
    bool busy() override {
        wayland().wl_display_dispatch_queue_pending(display(), window_.releases_.get());
        return attached_ && !window_.lost();
    }
    void waitUntilFree() override {
        // A compositor may hold a release back until it has another event to send, so ask for one.
        while (busy() && wayland().wl_display_roundtrip_queue(display(), window_.releases_.get()) >= 0) {
            if (busy()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

private:
    wl_display* display() const { return window_.connection_->display(); }

    WaylandWindow& window_;
    const Size size_;
    wl_proxy* buffer_ = nullptr;
    bool attached_ = false;
};

WaylandWindow::Buffer::Buffer(WaylandWindow& window, const SharedPixels& pixels)
    : window_(window), size_(pixels.size()) {
    if (pixels.file() < 0) throw std::bad_alloc();
    wl_proxy* pool =
        createObject(window.releases_.parent(), WL_SHM_CREATE_POOL, wayland().wl_shm_pool_interface, nullptr,
                     pixels.file(), static_cast<int32_t>(pixels.fileBytes()));
    if (!pool) throw std::bad_alloc();
    buffer_ = createObject(pool, WL_SHM_POOL_CREATE_BUFFER, wayland().wl_buffer_interface, nullptr,
                           static_cast<int32_t>(pixels.topRowOffset()), size_.width, size_.height,
                           pixels.pitch() * int{sizeof(uint32_t)}, uint32_t{window.format_});
    destroyObject(pool, WL_SHM_POOL_DESTROY);
    if (!buffer_) throw std::bad_alloc();
    static constexpr wl_buffer_listener kListener{
        [](void* self, wl_buffer*) { static_cast<Buffer*>(self)->attached_ = false; }};
    listen(buffer_, &kListener, this);
    // A window that keeps changing size waits for no release, and would otherwise overrun the socket.
    wayland().wl_display_roundtrip_queue(display(), window.releases_.get());
}

WaylandWindow::WaylandWindow(std::shared_ptr<WaylandConnection> connection, wl_egl_window& window,
                             bool translucent)
    : connection_(std::move(connection)),
      releases_(connection_->display(), connection_->shm()),
      format_(translucent ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888),
      window_(&window),
      size_{window.width, window.height} {
    // A surface that was destroyed while current may still think that the window is its own.
    if (window.destroy_window_callback == onWindowDestroyed) onWindowDestroyed(window.driver_private);
    window.driver_private = this;
    window.destroy_window_callback = onWindowDestroyed;
}

WaylandWindow::~WaylandWindow() {
    if (wl_egl_window* window = window_) {
        window->driver_private = nullptr;
        window->destroy_window_callback = nullptr;
    }
}

Size WaylandWindow::size() {
    if (const wl_egl_window* window = window_) size_ = {window->width, window->height};
    return size_;
}

std::unique_ptr<WindowBuffer> WaylandWindow::share(const SharedPixels& pixels) {
    return std::make_unique<Buffer>(*this, pixels);
}

void WaylandWindow::commit(wl_proxy* buffer, Size size, std::span<const Area> damage) {
    if (lost()) return;
    wl_egl_window& window = *window_;
    wl_surface* surface = window.surface;
    const uint32_t version = wayland().wl_proxy_get_version(reinterpret_cast<wl_proxy*>(surface));

    const int dx = std::exchange(window.dx, 0);
    const int dy = std::exchange(window.dy, 0);
    if (version >= WL_SURFACE_OFFSET_SINCE_VERSION) {
        if (dx || dy) sendRequest(surface, WL_SURFACE_OFFSET, dx, dy);
        sendRequest(surface, WL_SURFACE_ATTACH, buffer, 0, 0);
    } else {
        sendRequest(surface, WL_SURFACE_ATTACH, buffer, dx, dy);
    }
    if (version >= WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) {
        for (const Area& area : damage) {
            sendRequest(surface, WL_SURFACE_DAMAGE_BUFFER, area.x, area.y, area.width, area.height);
        }
    } else {
        // The older request counts in the surface's units, and its scale and rotation are not known here.
        sendRequest(surface, WL_SURFACE_DAMAGE, 0, 0, INT_MAX, INT_MAX);
    }
    sendRequest(surface, WL_SURFACE_COMMIT);
    window.attached_width = size.width;
    window.attached_height = size.height;
    wayland().wl_display_flush(connection_->display());
}

class WaylandPlatform final : public Platform {
public:
    explicit WaylandPlatform(std::shared_ptr<WaylandConnection> connection)
        : connection_(std::move(connection)) {}

    // Wayland has no visuals to tell apart: a window is translucent if its config has alpha.
    std::vector<Visual> visuals() override { return {Visual{}}; }

    std::unique_ptr<NativeWindow> openWindow(uintptr_t handle, const Config& config) override {
        auto& window = *reinterpret_cast<wl_egl_window*>(handle);  // NOLINT(performance-no-int-to-ptr)
        // Before there were versions, the first field was a pointer.
        constexpr intptr_t kImplausibleVersion = 4096;
        require(
            window.version >= WL_EGL_WINDOW_VERSION && window.version < kImplausibleVersion && window.surface,
            EGL_BAD_NATIVE_WINDOW);
        return std::make_unique<WaylandWindow>(connection_, window, config.buffers.hasAlpha());
    }

private:
    const std::shared_ptr<WaylandConnection> connection_;
};

}  // namespace

bool isWaylandDisplay(void* pointer) {
    return pointsToSymbol(pointer, 0, kWaylandLibrary, "wl_display_interface");
}

std::unique_ptr<Platform> openWaylandPlatform(void* native) {
    if ((native && !isWaylandDisplay(native)) || !wayland().complete()) return nullptr;
    wl_display* display = native ? static_cast<wl_display*>(native) : wayland().wl_display_connect(nullptr);
    if (!display) return nullptr;
    auto connection = std::make_shared<WaylandConnection>(display, !native);
    return connection->shm() ? std::make_unique<WaylandPlatform>(std::move(connection)) : nullptr;
}

}  // namespace tessera::egl
