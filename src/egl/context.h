#pragma once

#include <memory>
#include <optional>

#include "egl/config.h"
#include "gl/embedding.h"

namespace tessera::egl {

struct Context {
    std::optional<Config> config;  // Without one, the context is compatible with every surface.
    gl::ContextOptions options;
    std::shared_ptr<gl::Context> gl;

    // Guarded by the StateLock.
    const void* thread = nullptr;  // The one on which it is current.
    bool hasSurface = false;
};

std::shared_ptr<Context> createContext(const Config* config, const Context* shareWith,
                                       AttributeList attributes, gl::ImageDirectory& images);

}  // namespace tessera::egl
