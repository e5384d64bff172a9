#include "toolkit/offscreen.h"

#include <EGL/eglext.h>
#include <GLES2/gl2.h>

#include <stdexcept>

namespace toolkit {
namespace {

void require(bool succeeded, const std::string& step) {
    if (!succeeded) throw std::runtime_error("EGL cannot " + step);
}

EGLConfig chooseConfig(EGLDisplay display, int samples) {
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_SAMPLES, samples,
        EGL_NONE};
    // clang-format on
    EGLConfig config = nullptr;
    EGLint count = 0;
    require(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1, "find a config");
    return config;
}

}  // namespace

Offscreen::Offscreen(ivec2 size, int samples)
    : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr)) {
    require(eglInitialize(display_, nullptr, nullptr), "open the surfaceless display");
    EGLConfig config = chooseConfig(display_, samples);

    const EGLint surfaceAttributes[] = {EGL_WIDTH, size.x, EGL_HEIGHT, size.y, EGL_NONE};
    surface_ = eglCreatePbufferSurface(display_, config, surfaceAttributes);
    require(surface_ != EGL_NO_SURFACE, "create a pbuffer of this size");

    const EGLint contextAttributes[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, contextAttributes);
    require(context_ != EGL_NO_CONTEXT, "create an ES 2.0 context");
    require(eglMakeCurrent(display_, surface_, surface_, context_), "make the context current");
}

Offscreen::~Offscreen() {
    eglMakeCurrent(display_, previousSurface_, previousSurface_, previousContext_);
    eglDestroyContext(display_, context_);
    eglDestroySurface(display_, surface_);
}

std::string renderer() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

}  // namespace toolkit
