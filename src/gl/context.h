#pragma once

#include <mutex>

#include "gl/embedding.h"
#include "gl/objects/query.h"
#include "gl/objects/share_group.h"
#include "gl/state/debug_output.h"
#include "gl/state/framebuffer_bindings.h"
#include "gl/state/pixel_store.h"
#include "gl/state/renderer.h"

namespace tessera::gl {

namespace inspect {
class Inspector;
}

// The state of one context, by subject. The entry points in api/ are what acts on it.
class Context {
public:
    Context(const ContextOptions& contextOptions, std::shared_ptr<ShareGroup> group);
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    [[nodiscard]] std::lock_guard<std::mutex> lockShared() const { return std::lock_guard(shared->mutex); }

    // These may call the program's debug callback, so no lock may be held.
    void recordError(GLenum code, const char* call, const char* cause) noexcept;
    // Reports what has gone wrong in work that the queue had already accepted.
    void reportFaults() { reportFaults(renderer.queue().takeFaults()); }
    void reportFaults(const raster::Faults& faults);
    // `what` is the kind of object that `name` names.
    void reportCompilerLog(const char* what, GLuint name, bool succeeded, std::string_view log);

    // What glEnable and glPixelStorei set; null for a token that they do not accept.
    bool* findCapability(GLenum token);
    int* findPixelStoreParameter(GLenum token);

    const ContextOptions options;
    const std::shared_ptr<ShareGroup> shared;

    GLenum error = GL_NO_ERROR;  // The first since glGetError.
    DebugOutput debug;

    Program* program = nullptr;  // Counts this context among its users.
    VertexState vertices;
    TextureUnits textures;
    FramebufferBindings framebuffers;
    std::shared_ptr<Renderbuffer> renderbuffer;
    NameTable<Query> queries;
    std::shared_ptr<Query> activeQuery;

    FixedState fixed;
    bool hasHadDrawable = false;
    ClearValues clearValues;
    Hints hints;
    PixelStore pack;
    PixelStore unpack;

    Renderer renderer;
    const std::unique_ptr<inspect::Inspector> inspector;  // Usually null.
};

// Initial-exec makes this one load, where the default model for a shared library is a call.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Context* currentContext;

}  // namespace tessera::gl
