#pragma once

#include <memory>
#include <vector>

#include "egl/context.h"
#include "egl/handle_table.h"
#include "egl/platform/platform.h"
#include "egl/surface.h"
#include "egl/sync.h"

namespace tessera::egl {

// What a display has from eglInitialize to eglTerminate. A call that is under way keeps it alive.
struct Session {
    explicit Session(std::unique_ptr<Platform> opened)
        : platform(std::move(opened)), configs(makeConfigs(platform->visuals())) {}

    const Config& config(EGLConfig handle) const;

    const std::unique_ptr<Platform> platform;
    const std::vector<Config> configs;  // Their addresses are their handles.
    HandleTable<Context, EGL_BAD_CONTEXT> contexts;
    HandleTable<Surface, EGL_BAD_SURFACE> surfaces;
    HandleTable<gl::SharedImage, EGL_BAD_PARAMETER> images;
    HandleTable<Sync, EGL_BAD_PARAMETER> syncs;
};

// What a program asked for. The same request always gives the same display.
struct DisplayRequest {
    static constexpr int kDefaultScreen = -1;

    EGLenum platform = EGL_NONE;  // EGL_NONE is X11 if there is a server, and surfaceless otherwise.
    void* native = nullptr;
    int screen = kDefaultScreen;

    bool operator==(const DisplayRequest&) const = default;
};

// Its address is its handle, and stays valid for the life of the process.
class Display final : public gl::ImageDirectory {
public:
    static Display& obtain(const DisplayRequest& request);
    static Display& fromHandle(EGLDisplay handle);

    void initialize();
    void terminate();
    // Null unless the display is initialized.
    std::shared_ptr<Session> session() const;

    std::shared_ptr<gl::SharedImage> findImage(void* handle) override;

    // Ends the worker threads unless a display is initialized.
    static void releaseWorkersIfUnused();

private:
    Display(const DisplayRequest& request, Display* next) : request_(request), next_(next) {}

    const DisplayRequest request_;
    Display* const next_;
    std::shared_ptr<Session> session_;  // Guarded by the StateLock.
};

// Fails unless `handle` is an initialized display.
std::shared_ptr<Session> sessionOf(EGLDisplay handle);

// The one EGLDeviceEXT: the CPU.
EGLDeviceEXT theDevice();

}  // namespace tessera::egl
