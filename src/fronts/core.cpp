#include "core.h"

#include "egl/functions.h"

tessera::gl::Function eglGetProcAddressTESSERA(const char* name) { return tessera::egl::findFunction(name); }
