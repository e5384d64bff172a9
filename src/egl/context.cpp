#include "egl/context.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace tessera::egl {
namespace {

gl::ContextOptions parseOptions(AttributeList attributes) {
    constexpr EGLAttrib kDebug = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR;
    constexpr EGLAttrib kRobust = EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
    gl::ContextOptions options;
    EGLAttrib major = 1;
    EGLAttrib minor = 0;
    for (const Attribute attribute : attributes) {
        switch (attribute.name) {
            case EGL_CONTEXT_MAJOR_VERSION: major = attribute.value; break;
            case EGL_CONTEXT_MINOR_VERSION: minor = attribute.value; break;
            case EGL_CONTEXT_OPENGL_DEBUG: options.debug = attribute.asBoolean(); break;
            case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
            case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT: options.robustAccess = attribute.asBoolean(); break;
            case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
            case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
                options.loseContextOnReset =
                    attribute.oneOf({EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET}) ==
                    EGL_LOSE_CONTEXT_ON_RESET;
                break;
            case EGL_CONTEXT_FLAGS_KHR:
                require((attribute.value & ~(kDebug | kRobust)) == 0, EGL_BAD_ATTRIBUTE);
                options.debug |= (attribute.value & kDebug) != 0;
                options.robustAccess |= (attribute.value & kRobust) != 0;
                break;
            default: fail(EGL_BAD_ATTRIBUTE);
        }
    }
    require(major == 2 && minor == 0, EGL_BAD_MATCH);
    return options;
}

// `tessera run` names a file here, to learn whether the program ever drew on Tessera.
void markFirstContext() {
    static std::atomic_flag marked;
    if (marked.test_and_set()) return;
    const char* path = secure_getenv("TESSERA_CONTEXT_MARK");
    const int file = path ? open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0) return;
    [[maybe_unused]] const ssize_t written = write(file, "+", 1);
    close(file);
}

}  // namespace

std::shared_ptr<Context> createContext(const Config* config, const Context* shareWith,
                                       AttributeList attributes, gl::ImageDirectory& images) {
    auto context = std::make_shared<Context>();
    if (config) context->config = *config;
    context->options = parseOptions(attributes);
    context->options.images = &images;
    require(!shareWith || shareWith->options.loseContextOnReset == context->options.loseContextOnReset,
            EGL_BAD_MATCH);
    context->gl = gl::createContext(context->options, shareWith ? shareWith->gl.get() : nullptr);
    markFirstContext();
    return context;
}

}  // namespace tessera::egl
