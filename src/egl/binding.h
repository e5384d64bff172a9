// What each thread has current.
#pragma once

#include <memory>

#include "egl/context.h"
#include "egl/surface.h"

namespace tessera::egl {

// An object, which outlives its handle for as long as it is current.
template <typename Object>
struct Bound {
    void* handle = nullptr;
    std::shared_ptr<Object> object;
};

template <typename Object>
Bound(void*, std::shared_ptr<Object>) -> Bound<Object>;

struct Binding {
    EGLDisplay display = EGL_NO_DISPLAY;
    Bound<Context> context;
    Bound<Surface> draw;
    Bound<Surface> read;
};

// Null if this thread has no context.
const Binding* currentBinding();
gl::Context* currentGlContext();

// Fails if another thread has any part of `binding`. A thread that ends releases its binding.
void bind(Binding binding);
void unbind();

}  // namespace tessera::egl
