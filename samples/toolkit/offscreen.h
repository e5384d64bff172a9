#pragma once

#include <EGL/egl.h>

#include <string>

#include "toolkit/math.h"

namespace toolkit {

// An ES 2.0 context on an RGBA8 pbuffer with depth and stencil, which needs no window system.
// It is current while it lives; then the context before it is current again.
class Offscreen {
public:
    // Throws std::runtime_error.
    explicit Offscreen(ivec2 size, int samples = 0);
    ~Offscreen();
    Offscreen(const Offscreen&) = delete;
    Offscreen& operator=(const Offscreen&) = delete;

private:
    EGLDisplay display_;
    EGLSurface surface_ = EGL_NO_SURFACE;
    EGLContext context_ = EGL_NO_CONTEXT;
    EGLSurface previousSurface_ = eglGetCurrentSurface(EGL_DRAW);
    EGLContext previousContext_ = eglGetCurrentContext();
};

// GL_RENDERER of the current context.
std::string renderer();

}  // namespace toolkit
