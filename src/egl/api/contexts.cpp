// Contexts, and what is current.
#include "egl/api/entry_points.h"
#include "egl/binding.h"
#include "egl/display.h"
#include "egl/window_surface.h"

namespace tessera::egl::api {
namespace {

void requireUsable(Surface& surface, const Context& context) {
    require(!context.config || context.config->buffers == surface.config().buffers, EGL_BAD_MATCH);
    auto* window = dynamic_cast<WindowSurface*>(&surface);
    require(!window || !window->lost(), EGL_BAD_NATIVE_WINDOW);
}

WindowSurface* currentWindow() {
    const Binding* binding = currentBinding();
    return binding ? dynamic_cast<WindowSurface*>(binding->draw.object.get()) : nullptr;
}

void requireCurrentWindowAlive() {
    WindowSurface* window = currentWindow();
    require(!window || !window->lost(), EGL_BAD_CURRENT_SURFACE);
}

}  // namespace

EGLBoolean eglBindAPI(EGLenum api) {
    require(api == EGL_OPENGL_ES_API, EGL_BAD_PARAMETER);
    return EGL_TRUE;
}

EGLenum eglQueryAPI() { return EGL_OPENGL_ES_API; }

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                            const EGLint* attributes) {
    const auto session = sessionOf(display);
    const Config* chosen = config == EGL_NO_CONFIG_KHR ? nullptr : &session->config(config);
    const auto shareWith = share == EGL_NO_CONTEXT ? nullptr : session->contexts.get(share);
    return session->contexts.add(
        createContext(chosen, shareWith.get(), attributes, Display::fromHandle(display)));
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context) {
    sessionOf(display)->contexts.remove(context);
    return EGL_TRUE;
}

EGLBoolean eglQueryContext(EGLDisplay display, EGLContext handle, EGLint attribute, EGLint* value) {
    const auto context = sessionOf(display)->contexts.get(handle);
    switch (attribute) {
        case EGL_CONFIG_ID: return give(value, context->config.value_or(Config{}).id);
        case EGL_CONTEXT_CLIENT_TYPE: return give(value, EGL_OPENGL_ES_API);
        case EGL_CONTEXT_CLIENT_VERSION: return give(value, 2);
        case EGL_RENDER_BUFFER: {
            const StateLock lock;
            return give(value, context->hasSurface ? EGL_BACK_BUFFER : EGL_NONE);
        }
        default: fail(EGL_BAD_ATTRIBUTE);
    }
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
    if (!context && !draw && !read) {
        Display::fromHandle(display);  // It need not be initialized.
        return eglReleaseThread();
    }
    const auto session = sessionOf(display);
    const auto bound = [](const auto& table, void* handle) {
        return Bound{handle, handle ? table.get(handle) : nullptr};
    };
    Binding binding{display, bound(session->contexts, context), bound(session->surfaces, draw),
                    bound(session->surfaces, read)};
    require(context && !draw == !read, EGL_BAD_MATCH);
    if (draw) {
        requireUsable(*binding.draw.object, *binding.context.object);
        requireUsable(*binding.read.object, *binding.context.object);
    }
    bind(std::move(binding));
    return EGL_TRUE;
}

EGLBoolean eglReleaseThread() {
    unbind();
    return EGL_TRUE;
}

EGLContext eglGetCurrentContext() {
    const Binding* binding = currentBinding();
    return binding ? binding->context.handle : EGL_NO_CONTEXT;
}

EGLDisplay eglGetCurrentDisplay() {
    const Binding* binding = currentBinding();
    return binding ? binding->display : EGL_NO_DISPLAY;
}

EGLSurface eglGetCurrentSurface(EGLint which) {
    require(which == EGL_DRAW || which == EGL_READ, EGL_BAD_PARAMETER);
    const Binding* binding = currentBinding();
    if (!binding) return EGL_NO_SURFACE;
    return which == EGL_DRAW ? binding->draw.handle : binding->read.handle;
}

EGLBoolean eglSwapInterval(EGLDisplay display, EGLint interval) {
    sessionOf(display);
    const Binding* binding = currentBinding();
    require(binding && binding->display == display, EGL_BAD_CONTEXT);
    require(binding->draw.object != nullptr, EGL_BAD_SURFACE);
    if (WindowSurface* window = currentWindow()) window->setSwapInterval(interval);
    return EGL_TRUE;
}

EGLBoolean eglWaitClient() {
    if (gl::Context* context = currentGlContext()) gl::queueOf(*context).flush().wait();
    if (WindowSurface* window = currentWindow()) window->finish();
    requireCurrentWindowAlive();
    return EGL_TRUE;
}

EGLBoolean eglWaitGL() { return eglWaitClient(); }

EGLBoolean eglWaitNative(EGLint engine) {
    if (!currentBinding()) return EGL_TRUE;
    require(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER);
    // Window systems never draw into a back buffer, so there is nothing to wait for.
    requireCurrentWindowAlive();
    return EGL_TRUE;
}

}  // namespace tessera::egl::api
