#include "egl/binding.h"

#include <pthread.h>

#include <utility>

#include "egl/display.h"
#include "egl/window_surface.h"

namespace tessera::egl {
namespace {

// A plain pointer: a thread_local's destructor would run before the program's exit handlers, which may draw.
thread_local Binding* current = nullptr;

const void* thisThread() { return &current; }

void unbindAtThreadExit() {
    static const pthread_key_t key = [] {
        pthread_key_t created{};
        require(pthread_key_create(&created, [](void*) { unbind(); }) == 0, EGL_BAD_ALLOC);
        return created;
    }();
    require(pthread_setspecific(key, thisThread()) == 0, EGL_BAD_ALLOC);
}

// These three need the StateLock.

void setOwner(const Binding& binding, const void* thread) {
    binding.context.object->thread = thread;
    binding.context.object->hasSurface = thread && binding.draw.object;
    for (Surface* surface : {binding.draw.object.get(), binding.read.object.get()}) {
        if (surface) surface->claim().thread = thread;
    }
}

bool availableHere(const void* owner) { return !owner || owner == thisThread(); }

void requireAvailable(const Binding& binding) {
    require(availableHere(binding.context.object->thread), EGL_BAD_ACCESS);
    for (Surface* surface : {binding.draw.object.get(), binding.read.object.get()}) {
        require(!surface || (availableHere(surface->claim().thread) && !surface->claim().locked),
                EGL_BAD_ACCESS);
    }
}

// GL looks at a window's buffer for the size of its first viewport. That must not fix the size of the frame,
// since programs often make a context current first and size their window afterwards.
void bindInGl(const Binding& binding) {
    auto* window = dynamic_cast<WindowSurface*>(binding.draw.object.get());
    const bool betweenFrames = window && !window->frameHasBegun();
    gl::Context& context = *binding.context.object->gl;
    gl::makeCurrent(&context, binding.draw.object.get(), binding.read.object.get());
    if (!betweenFrames) return;
    gl::drawableChanged(context);
    window->cancelFrame();
}

// Leaves to other threads whatever of `binding` is not current.
void giveUp(const Binding& binding) {
    const StateLock lock;
    setOwner(binding, nullptr);
    if (current) setOwner(*current, thisThread());
}

// Other threads can take what was current only after GL has flushed it and let go.
void replaceCurrent(std::unique_ptr<Binding> next) {
    std::unique_ptr<Binding> previous(std::exchange(current, next.release()));
    if (!previous) return;
    giveUp(*previous);
    previous.reset();
    Display::releaseWorkersIfUnused();
}

}  // namespace

const Binding* currentBinding() { return current; }

gl::Context* currentGlContext() { return current ? current->context.object->gl.get() : nullptr; }

void bind(Binding binding) {
    auto next = std::make_unique<Binding>(std::move(binding));
    unbindAtThreadExit();
    {
        const StateLock lock;
        requireAvailable(*next);
        setOwner(*next, thisThread());
    }
    try {
        bindInGl(*next);
    } catch (const std::bad_alloc&) {
        giveUp(*next);
        throw;
    }
    replaceCurrent(std::move(next));
}

void unbind() {
    gl::makeCurrent(nullptr, nullptr, nullptr);
    replaceCurrent(nullptr);
}

}  // namespace tessera::egl
