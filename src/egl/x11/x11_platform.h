#pragma once

#include <memory>

#include "egl/platform/platform.h"

namespace tessera::egl {

bool isXlibDisplay(void* pointer);

// A null display or connection means a new connection to $DISPLAY, and a negative screen the default one.
// The result is null if the server, the screen or a library is missing.
std::unique_ptr<Platform> openXlibPlatform(void* display, int screen);
std::unique_ptr<Platform> openXcbPlatform(void* connection, int screen);

}  // namespace tessera::egl
