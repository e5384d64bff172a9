#include "gl/context.h"

#include <cstdio>

#include "gl/inspect/inspector.h"

namespace tessera::gl {

[[gnu::tls_model("initial-exec")]] constinit thread_local Context* currentContext = nullptr;

Context::Context(const ContextOptions& contextOptions, std::shared_ptr<ShareGroup> group)
    : options(contextOptions),
      shared(std::move(group)),
      debug(contextOptions.debug),
      inspector(inspect::Inspector::create(*this)) {}

Context::~Context() {
    const auto lock = lockShared();
    if (program) shared->programs.removeUser(*program);
}

void Context::recordError(GLenum code, const char* call, const char* cause) noexcept {
    if (error == GL_NO_ERROR) error = code;
    if (inspector) inspector->reportError(code, call, cause);
    if (!debug.enabled) return;
    std::array<char, 256> text;
    std::snprintf(text.data(), text.size(), "%s: %s.", call, cause);
    debug.send({GL_DEBUG_SOURCE_API_KHR, GL_DEBUG_TYPE_ERROR_KHR, code, GL_DEBUG_SEVERITY_HIGH_KHR},
               text.data());
}

void Context::reportFaults(const raster::Faults& faults) {
    if (faults.outOfMemory) recordError(GL_OUT_OF_MEMORY, "An earlier draw", "there was not enough memory");
    if (faults.drawAbandoned) {
        if (inspector) inspector->reportAbandonedDraw();
        debug.send(
            {GL_DEBUG_SOURCE_API_KHR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR_KHR, 0, GL_DEBUG_SEVERITY_HIGH_KHR},
            "A draw was abandoned: a shader overran its budget of work, probably in an endless loop.");
    }
}

void Context::reportCompilerLog(const char* what, GLuint name, bool succeeded, std::string_view log) {
    if (inspector) inspector->reportCompilerLog(what, name, succeeded, log);
    debug.sendCompilerLog(name, succeeded, log);
}

bool* Context::findCapability(GLenum token) {
    if (const auto member = findValue(kFixedCapabilities, token)) return &(fixed.**member);
    if (token == GL_DEBUG_OUTPUT_KHR) return &debug.enabled;
    if (token == GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR) return &debug.synchronous;
    return nullptr;
}

int* Context::findPixelStoreParameter(GLenum token) {
    switch (token) {
        case GL_PACK_ALIGNMENT: return &pack.alignment;
        case GL_PACK_ROW_LENGTH_NV: return &pack.rowLength;
        case GL_PACK_SKIP_ROWS_NV: return &pack.skipRows;
        case GL_PACK_SKIP_PIXELS_NV: return &pack.skipPixels;
        case GL_UNPACK_ALIGNMENT: return &unpack.alignment;
        case GL_UNPACK_ROW_LENGTH_EXT: return &unpack.rowLength;
        case GL_UNPACK_SKIP_ROWS_EXT: return &unpack.skipRows;
        case GL_UNPACK_SKIP_PIXELS_EXT: return &unpack.skipPixels;
        default: return nullptr;
    }
}

}  // namespace tessera::gl
