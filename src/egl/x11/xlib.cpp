// All that Tessera has to do with Xlib: getting at the xcb connection under a Display.
#include <cstddef>
#include <map>

#include "base/immortal.h"
#include "egl/platform/probe.h"
#include "egl/state_lock.h"
#include "egl/x11/connection.h"
#include "egl/x11/x11_platform.h"

// Last, because of their macros.
#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>

namespace tessera::egl {
namespace {

constexpr const char* kXlibName = "libX11.so.6";

struct Xlib : Library {
    Xlib() : Library(kXlibName) {}
    TESSERA_IMPORT(XAddExtension);
    TESSERA_IMPORT(XESetCloseDisplay);
};

struct XlibXcb : Library {
    XlibXcb() : Library("libX11-xcb.so.1") {}
    TESSERA_IMPORT(XGetXCBConnection);
};

// One for each Display, until it closes. Guarded by the StateLock.
auto& connections() { return immortal<std::map<::Display*, std::shared_ptr<X11Connection>>>(); }

// Programs close their Display with frames in flight, and some call eglTerminate only afterwards.
int onCloseDisplay(::Display* display, XExtCodes* /*codes*/) {
    const auto entry = [&] {
        const StateLock lock;
        return connections().extract(display);
    }();
    if (entry) entry.mapped()->close();
    return 0;
}

}  // namespace

bool isXlibDisplay(void* pointer) {
    return pointsToSymbol(pointer, offsetof(::Display, resource_alloc), kXlibName, "_XAllocID");
}

int defaultXlibScreen(void* display) { return DefaultScreen(display); }

std::shared_ptr<X11Connection> borrowXlibConnection(void* pointer) {
    const auto& xlib = loaded<Xlib>();
    const auto& bridge = loaded<XlibXcb>();
    if (!xlib.complete() || !bridge.complete()) return nullptr;

    auto* display = static_cast<::Display*>(pointer);
    auto connection =
        std::make_shared<X11Connection>(bridge.XGetXCBConnection(display), X11Connection::Kind::Borrowed);
    {
        const StateLock lock;
        const auto [entry, isNew] = connections().emplace(display, connection);
        if (!isNew) return entry->second;
    }
    const XExtCodes* codes = xlib.XAddExtension(display);
    if (!codes) {
        onCloseDisplay(display, nullptr);
        return nullptr;
    }
    xlib.XESetCloseDisplay(display, codes->extension, onCloseDisplay);
    return connection;
}

}  // namespace tessera::egl
