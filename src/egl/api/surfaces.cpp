// Windows and pbuffers, and what can be done with their pixels.
#include "egl/api/entry_points.h"
#include "egl/binding.h"
#include "egl/display.h"
#include "egl/pbuffer.h"
#include "egl/window_surface.h"

namespace tessera::egl::api {
namespace {

bool hasSurface(const Session& session, uintptr_t nativeWindow) {
    for (const auto& [handle, surface] : session.surfaces.snapshot()) {
        auto* window = dynamic_cast<WindowSurface*>(surface.get());
        if (window && window->nativeHandle() == nativeWindow && !window->lost()) return true;
    }
    return false;
}

EGLSurface createWindow(Session& session, EGLConfig handle, uintptr_t native, AttributeList attributes) {
    const Config& config = session.config(handle);
    require(native && !session.platform->visuals().empty(), EGL_BAD_NATIVE_WINDOW);
    require(config.visual.has_value(), EGL_BAD_MATCH);
    const SurfaceOptions options = parseSurfaceOptions(EGL_WINDOW_BIT, config, attributes);
    require(!hasSurface(session, native), EGL_BAD_ALLOC);
    return session.surfaces.add(std::make_shared<WindowSurface>(
        config, options, native, session.platform->openWindow(native, config)));
}

EGLSurface createPlatformWindow(EGLDisplay display, EGLConfig config, void* window,
                                AttributeList attributes) {
    const auto session = sessionOf(display);
    return createWindow(*session, config, window ? session->platform->nativeFromPointer(window) : 0,
                        attributes);
}

[[noreturn]] void refusePixmap(EGLDisplay display, EGLConfig config) {
    const auto session = sessionOf(display);
    session->config(config);
    fail(session->platform->visuals().empty() ? EGL_BAD_NATIVE_PIXMAP : EGL_BAD_MATCH);
}

std::shared_ptr<Surface> unlockedSurface(EGLDisplay display, EGLSurface handle) {
    auto surface = sessionOf(display)->surfaces.get(handle);
    surface->requireUnlocked();
    return surface;
}

std::shared_ptr<Pbuffer> asPbuffer(const std::shared_ptr<Surface>& surface, EGLint error) {
    auto pbuffer = std::dynamic_pointer_cast<Pbuffer>(surface);
    require(pbuffer != nullptr, error);
    return pbuffer;
}

std::shared_ptr<Pbuffer> texturePbuffer(EGLDisplay display, EGLSurface handle, EGLint buffer) {
    auto pbuffer = asPbuffer(unlockedSurface(display, handle), EGL_BAD_SURFACE);
    require(buffer == EGL_BACK_BUFFER, EGL_BAD_PARAMETER);
    return pbuffer;
}

bool isCurrentDraw(const Surface& surface) {
    const Binding* binding = currentBinding();
    return binding && binding->draw.object.get() == &surface;
}

// A surface is posted through the context that draws to it. A lockable one needs none.
std::shared_ptr<Surface> surfaceToPost(EGLDisplay display, EGLSurface handle) {
    auto surface = unlockedSurface(display, handle);
    const StateLock lock;
    require(isCurrentDraw(*surface) || (surface->config().lockable() && !surface->claim().thread),
            EGL_BAD_SURFACE);
    return surface;
}

template <typename Value>
EGLBoolean querySurface(EGLDisplay display, EGLSurface handle, EGLint attribute, Value* value) {
    const auto surface = sessionOf(display)->surfaces.get(handle);
    require(attribute != EGL_BITMAP_POINTER_KHR || sizeof(Value) == sizeof(void*), EGL_BAD_ATTRIBUTE);
    require(attribute != EGL_BUFFER_AGE_EXT || isCurrentDraw(*surface), EGL_BAD_SURFACE);
    const std::optional<EGLAttrib> found = surface->query(attribute);
    return found ? give(value, *found) : EGL_TRUE;
}

}  // namespace

EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                  const EGLint* attributes) {
    return createWindow(*sessionOf(display), config, window, attributes);
}

EGLSurface eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void* window,
                                          const EGLAttrib* attributes) {
    return createPlatformWindow(display, config, window, attributes);
}

EGLSurface eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config, void* window,
                                             const EGLint* attributes) {
    return createPlatformWindow(display, config, window, attributes);
}

EGLSurface eglCreatePixmapSurface(EGLDisplay display, EGLConfig config, EGLNativePixmapType, const EGLint*) {
    refusePixmap(display, config);
}

EGLSurface eglCreatePlatformPixmapSurface(EGLDisplay display, EGLConfig config, void*, const EGLAttrib*) {
    refusePixmap(display, config);
}

EGLSurface eglCreatePlatformPixmapSurfaceEXT(EGLDisplay display, EGLConfig config, void*, const EGLint*) {
    refusePixmap(display, config);
}

EGLSurface eglCreatePbufferSurface(EGLDisplay display, EGLConfig handle, const EGLint* attributes) {
    const auto session = sessionOf(display);
    const Config& config = session->config(handle);
    return session->surfaces.add(
        std::make_shared<Pbuffer>(config, parseSurfaceOptions(EGL_PBUFFER_BIT, config, attributes)));
}

EGLSurface eglCreatePbufferFromClientBuffer(EGLDisplay display, EGLenum, EGLClientBuffer, EGLConfig config,
                                            const EGLint*) {
    sessionOf(display)->config(config);
    fail(EGL_BAD_PARAMETER);  // Only OpenVG has such buffers.
}

EGLBoolean eglDestroySurface(EGLDisplay display, EGLSurface surface) {
    unlockedSurface(display, surface);
    sessionOf(display)->surfaces.remove(surface);
    return EGL_TRUE;
}

EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint* value) {
    return querySurface(display, surface, attribute, value);
}

EGLBoolean eglQuerySurface64KHR(EGLDisplay display, EGLSurface surface, EGLint attribute,
                                EGLAttribKHR* value) {
    return querySurface(display, surface, attribute, value);
}

EGLBoolean eglSurfaceAttrib(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint value) {
    unlockedSurface(display, surface)->setAttribute({attribute, value});
    return EGL_TRUE;
}

EGLBoolean eglBindTexImage(EGLDisplay display, EGLSurface surface, EGLint buffer) {
    texturePbuffer(display, surface, buffer)->bindToTexture(currentGlContext());
    return EGL_TRUE;
}

EGLBoolean eglReleaseTexImage(EGLDisplay display, EGLSurface surface, EGLint buffer) {
    texturePbuffer(display, surface, buffer)->releaseFromTexture();
    return EGL_TRUE;
}

EGLBoolean eglLockSurfaceKHR(EGLDisplay display, EGLSurface surface, const EGLint* attributes) {
    const auto pbuffer = asPbuffer(sessionOf(display)->surfaces.get(surface), EGL_BAD_ACCESS);
    bool preservePixels = false;
    for (const Attribute attribute : AttributeList(attributes)) {
        if (attribute.name == EGL_MAP_PRESERVE_PIXELS_KHR) {
            preservePixels = attribute.asBoolean();
        } else {
            constexpr EGLAttrib kUsages = EGL_READ_SURFACE_BIT_KHR | EGL_WRITE_SURFACE_BIT_KHR;
            require(attribute.name == EGL_LOCK_USAGE_HINT_KHR && !(attribute.value & ~kUsages),
                    EGL_BAD_ATTRIBUTE);
        }
    }
    pbuffer->lock(preservePixels);
    return EGL_TRUE;
}

EGLBoolean eglUnlockSurfaceKHR(EGLDisplay display, EGLSurface surface) {
    asPbuffer(sessionOf(display)->surfaces.get(surface), EGL_BAD_ACCESS)->unlock();
    return EGL_TRUE;
}

EGLBoolean eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface handle, const EGLint* rects,
                                       EGLint count) {
    const auto surface = surfaceToPost(display, handle);
    require(count == 0 || (count > 0 && rects), EGL_BAD_PARAMETER);
    if (isCurrentDraw(*surface)) gl::beforeSwap(*currentGlContext(), *surface);
    if (auto* window = dynamic_cast<WindowSurface*>(surface.get())) {
        std::vector<raster::Rect> damage;
        for (const EGLint* rect = rects; std::ssize(damage) < count; rect += 4) {
            damage.push_back(raster::Rect::at(rect[0], rect[1], rect[2], rect[3]));
        }
        window->swapBuffers(*currentGlContext(), damage);
    } else if (isCurrentDraw(*surface)) {
        gl::queueOf(*currentGlContext()).flush();
    }
    return EGL_TRUE;
}

EGLBoolean eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface surface, const EGLint* rects,
                                       EGLint count) {
    return eglSwapBuffersWithDamageKHR(display, surface, rects, count);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    return eglSwapBuffersWithDamageKHR(display, surface, nullptr, 0);
}

EGLBoolean eglCopyBuffers(EGLDisplay display, EGLSurface handle, EGLNativePixmapType pixmap) {
    const auto surface = surfaceToPost(display, handle);
    if (isCurrentDraw(*surface)) gl::queueOf(*currentGlContext()).flush();
    const raster::ImageRef color = surface->acquireBuffers().color;
    require(color != nullptr, EGL_BAD_MATCH);

    const bool srgb = raster::infoOf(color->format()).encoding == raster::Encoding::Srgb;
    const SharedPixels copy(surface->config().buffers.windowFormat(srgb), {color->width(), color->height()});
    raster::Queue queue;
    queue.blit({color, color->bounds(), copy.image(), color->bounds()});
    queue.present(copy.image()).wait();
    sessionOf(display)->platform->copyToPixmap(copy, pixmap);
    return EGL_TRUE;
}

}  // namespace tessera::egl::api
