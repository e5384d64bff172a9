#pragma once

#include "gl/embedding.h"

namespace tessera::egl {

// Any EGL or GL function by name, core or extension, ready for a program to call. Otherwise null.
gl::Function findFunction(const char* name);

}  // namespace tessera::egl
