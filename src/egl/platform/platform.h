// What EGL needs from a window system.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "egl/config.h"
#include "egl/platform/shared_pixels.h"

namespace tessera::egl {

// Pixels with the top row first, as window systems count them.
struct Area {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

// One of the buffers that a window takes turns to show. Nothing here throws: a lost window shows nothing.
class WindowBuffer {
public:
    virtual ~WindowBuffer() = default;

    // Asks the window system to show the buffer, which differs from the last one shown only in `damage`.
    virtual void show(std::span<const Area> damage) = 0;
    // Whether the window system may still be reading the buffer.
    virtual bool busy() = 0;
    virtual void waitUntilFree() = 0;
};

class NativeWindow {
public:
    struct Traits {
        int bufferCount = 2;
        bool copiesWhenShown = false;  // So a buffer comes free without another being shown.
    };

    virtual ~NativeWindow() = default;

    virtual Traits traits() const = 0;
    // The last known size, once the window is lost.
    virtual Size size() = 0;
    // Whether the window or its server is known to be gone. For any thread.
    virtual bool lost() const = 0;
    // The buffer must not outlive this window, nor `pixels`.
    virtual std::unique_ptr<WindowBuffer> share(const SharedPixels& pixels) = 0;
};

// A connection to a window system. This base class is the platform that has none.
class Platform {
public:
    virtual ~Platform() = default;

    // Whether the program has closed the native display. Its address may since have become another's.
    virtual bool closed() { return false; }
    // Best first.
    virtual std::vector<Visual> visuals() { return {}; }
    // The window or pixmap that eglCreatePlatform*Surface means by a pointer.
    virtual uintptr_t nativeFromPointer(void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
    // The window may outlive the platform.
    virtual std::unique_ptr<NativeWindow> openWindow(uintptr_t /*window*/, const Config& /*config*/) {
        fail(EGL_BAD_NATIVE_WINDOW);
    }
    virtual void copyToPixmap(const SharedPixels& /*pixels*/, uintptr_t /*pixmap*/) {
        fail(EGL_BAD_NATIVE_PIXMAP);
    }
};

}  // namespace tessera::egl
