#include "egl/display.h"

#include "egl/wayland/wayland_platform.h"
#include "egl/x11/x11_platform.h"

namespace tessera::egl {
namespace {

// A list that only grows and has no destructor, so that EGL still works in an exit handler.
Display* firstDisplay = nullptr;

// Null if the window system cannot be reached.
std::unique_ptr<Platform> openPlatform(const DisplayRequest& request) {
    switch (request.platform) {
        case EGL_PLATFORM_X11_KHR: return openXlibPlatform(request.native, request.screen);
        case EGL_PLATFORM_XCB_EXT: return openXcbPlatform(request.native, request.screen);
        case EGL_PLATFORM_WAYLAND_KHR: return openWaylandPlatform(request.native);
        case EGL_NONE:
            if (auto x11 = openXlibPlatform(nullptr, request.screen)) return x11;
            [[fallthrough]];
        default: return std::make_unique<Platform>();
    }
}

}  // namespace

const Config& Session::config(EGLConfig handle) const {
    for (const Config& each : configs) {
        if (&each == handle) return each;
    }
    fail(EGL_BAD_CONFIG);
}

Display& Display::obtain(const DisplayRequest& request) {
    const StateLock lock;
    for (Display* display = firstDisplay; display; display = display->next_) {
        if (display->request_ == request) return *display;
    }
    firstDisplay = new Display(request, firstDisplay);
    return *firstDisplay;
}

Display& Display::fromHandle(EGLDisplay handle) {
    const StateLock lock;
    for (Display* display = firstDisplay; display; display = display->next_) {
        if (display == handle) return *display;
    }
    fail(EGL_BAD_DISPLAY);
}

void Display::initialize() {
    if (const auto existing = session()) {
        if (!existing->platform->closed()) return;
        terminate();
    }
    std::unique_ptr<Platform> platform = openPlatform(request_);
    require(platform != nullptr, EGL_NOT_INITIALIZED);
    const auto fresh = std::make_shared<Session>(std::move(platform));
    const StateLock lock;
    if (!session_) session_ = fresh;  // Another thread may have been quicker.
}

void Display::terminate() {
    std::shared_ptr<Session> ended;
    {
        const StateLock lock;
        ended.swap(session_);
    }
    if (!ended) return;
    for (const auto& [handle, sync] : ended->syncs.removeAll()) sync->abandon();
    ended.reset();
    releaseWorkersIfUnused();
}

std::shared_ptr<Session> Display::session() const {
    const StateLock lock;
    return session_;
}

std::shared_ptr<gl::SharedImage> Display::findImage(void* handle) {
    const auto current = session();
    return current ? current->images.find(handle) : nullptr;
}

void Display::releaseWorkersIfUnused() {
    {
        const StateLock lock;
        for (const Display* display = firstDisplay; display; display = display->next_) {
            if (display->session_) return;
        }
    }
    raster::releaseWorkers();
}

std::shared_ptr<Session> sessionOf(EGLDisplay handle) {
    auto session = Display::fromHandle(handle).session();
    require(session != nullptr, EGL_NOT_INITIALIZED);
    return session;
}

EGLDeviceEXT theDevice() {
    static char device;
    return &device;
}

}  // namespace tessera::egl
