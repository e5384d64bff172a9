// EGL's types and tokens, and the way that this layer fails.
#pragma once

#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace tessera::egl {

// Ends an entry point. The wrapper around each one turns it into the thread's error and a null result.
struct Error {
    EGLint code;
};

[[noreturn]] inline void fail(EGLint code) { throw Error{code}; }

inline void require(bool condition, EGLint code) {
    if (!condition) fail(code);
}

// Writes a result through a pointer that the program passed.
template <typename Destination, typename Value>
EGLBoolean give(Destination* destination, Value value) {
    require(destination != nullptr, EGL_BAD_PARAMETER);
    *destination = static_cast<Destination>(value);
    return EGL_TRUE;
}

}  // namespace tessera::egl
