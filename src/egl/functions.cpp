#include "egl/functions.h"

#include <exception>
#include <string_view>

#include "egl/api/entry_points.h"

namespace tessera::egl {
namespace {

thread_local EGLint lastError = EGL_SUCCESS;

// Every EGL function sets the thread's error, and returns zero of its type when it fails.
template <auto kFunction, typename Result, typename... Arguments>
Result guarded(Arguments... arguments) {
    try {
        const Result result = kFunction(arguments...);
        lastError = EGL_SUCCESS;
        return result;
    } catch (const Error& error) {
        lastError = error.code;
    } catch (const std::exception&) {
        lastError = EGL_BAD_ALLOC;
    }
    return {};
}

}  // namespace

gl::Function findFunction(const char* name) {
    const std::string_view wanted = name ? name : "";
    if (!wanted.starts_with("egl")) return name ? gl::findFunction(name) : nullptr;

#define TESSERA_FIND(Result, exported, implementation, parameters, arguments)     \
    if (wanted == #exported) {                                                    \
        const decltype(&api::implementation) call = guarded<api::implementation>; \
        return reinterpret_cast<gl::Function>(call);                              \
    }
    TESSERA_EGL_FUNCTIONS(TESSERA_FIND, TESSERA_FIND, TESSERA_FIND)
    return nullptr;
}

EGLint api::eglGetError() { return lastError; }

gl::Function api::eglGetProcAddress(const char* procname) { return findFunction(procname); }

}  // namespace tessera::egl
