#pragma once

#include <memory>

#include "egl/platform/platform.h"

namespace tessera::egl {

bool isWaylandDisplay(void* pointer);

// A null display means a new connection to $WAYLAND_DISPLAY.
// The result is null if the compositor, its wl_shm or the client library is missing.
std::unique_ptr<Platform> openWaylandPlatform(void* display);

}  // namespace tessera::egl
