#pragma once

#include <memory>

#include "egl/platform/platform.h"
#include "egl/x11/connection.h"

namespace tessera::egl {

// Both check that the drawable exists and has a depth of 16, 24 or 32.
std::unique_ptr<NativeWindow> openX11Window(const std::shared_ptr<X11Connection>& connection,
                                            xcb_window_t window);
void copyToX11Pixmap(const std::shared_ptr<X11Connection>& connection, const SharedPixels& pixels,
                     xcb_pixmap_t pixmap);

}  // namespace tessera::egl
