#include "egl/api/entry_points.h"
#include "egl/binding.h"
#include "egl/display.h"

namespace tessera::egl::api {
namespace {

gl::Context& currentContextOf(EGLDisplay display) {
    const Binding* binding = currentBinding();
    require(binding && binding->display == display, EGL_BAD_MATCH);
    return *binding->context.object->gl;
}

// EGL 1.5 and the extensions before it disagree on the error for an unknown type.
EGLSync createSync(EGLDisplay display, EGLenum type, AttributeList attributes, EGLint unknownType) {
    const auto session = Display::fromHandle(display).session();
    require(session != nullptr, EGL_BAD_DISPLAY);
    require(type == EGL_SYNC_FENCE || type == EGL_SYNC_REUSABLE_KHR, unknownType);
    require(attributes.empty(), EGL_BAD_ATTRIBUTE);
    if (type == EGL_SYNC_REUSABLE_KHR) return session->syncs.add(std::make_shared<ReusableSync>());
    return session->syncs.add(std::make_shared<FenceSync>(gl::queueOf(currentContextOf(display)).flush()));
}

std::shared_ptr<Sync> findSync(EGLDisplay display, EGLSync sync) {
    return sessionOf(display)->syncs.get(sync);
}

EGLint syncAttribute(Sync& sync, EGLint attribute) {
    switch (attribute) {
        case EGL_SYNC_TYPE: return static_cast<EGLint>(sync.type());
        case EGL_SYNC_STATUS: return sync.wait(0) ? EGL_SIGNALED : EGL_UNSIGNALED;
        case EGL_SYNC_CONDITION:
            require(sync.type() == EGL_SYNC_FENCE, EGL_BAD_MATCH);
            return EGL_SYNC_PRIOR_COMMANDS_COMPLETE;
        default: fail(EGL_BAD_ATTRIBUTE);
    }
}

}  // namespace

EGLSync eglCreateSync(EGLDisplay display, EGLenum type, const EGLAttrib* attributes) {
    return createSync(display, type, attributes, EGL_BAD_PARAMETER);
}

EGLSync eglCreateSyncKHR(EGLDisplay display, EGLenum type, const EGLint* attributes) {
    return createSync(display, type, attributes, EGL_BAD_ATTRIBUTE);
}

EGLBoolean eglDestroySync(EGLDisplay display, EGLSync sync) {
    sessionOf(display)->syncs.remove(sync)->abandon();
    return EGL_TRUE;
}

EGLint eglClientWaitSync(EGLDisplay display, EGLSync handle, EGLint flags, EGLTime timeout) {
    const auto sync = findSync(display, handle);
    gl::Context* context = currentGlContext();
    if (context && (flags & EGL_SYNC_FLUSH_COMMANDS_BIT) && !sync->wait(0)) gl::queueOf(*context).flush();
    return sync->wait(timeout) ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

EGLBoolean eglWaitSync(EGLDisplay display, EGLSync handle, EGLint flags) {
    const auto sync = findSync(display, handle);
    currentContextOf(display);
    require(flags == 0, EGL_BAD_PARAMETER);
    // A fence's work has been flushed, so it already precedes whatever any context flushes from now on.
    // Rendering cannot be held back for a signal that the program has yet to give.
    require(sync->type() == EGL_SYNC_FENCE || sync->wait(0), EGL_BAD_MATCH);
    return EGL_TRUE;
}

EGLint eglWaitSyncKHR(EGLDisplay display, EGLSync sync, EGLint flags) {
    return static_cast<EGLint>(eglWaitSync(display, sync, flags));
}

EGLBoolean eglSignalSyncKHR(EGLDisplay display, EGLSync handle, EGLenum mode) {
    const auto sync = std::dynamic_pointer_cast<ReusableSync>(findSync(display, handle));
    require(sync != nullptr, EGL_BAD_MATCH);
    require(mode == EGL_SIGNALED || mode == EGL_UNSIGNALED, EGL_BAD_PARAMETER);
    sync->setSignaled(mode == EGL_SIGNALED);
    return EGL_TRUE;
}

EGLBoolean eglGetSyncAttrib(EGLDisplay display, EGLSync sync, EGLint attribute, EGLAttrib* value) {
    return give(value, syncAttribute(*findSync(display, sync), attribute));
}

EGLBoolean eglGetSyncAttribKHR(EGLDisplay display, EGLSync sync, EGLint attribute, EGLint* value) {
    return give(value, syncAttribute(*findSync(display, sync), attribute));
}

}  // namespace tessera::egl::api
