#pragma once

#include <optional>

#include "gl/objects/name_table.h"
#include "raster/buffer.h"

namespace tessera::gl {

struct Buffer : Object {
    struct Mapping {
        std::byte* pointer;
        GLsizeiptr length;
        GLbitfield access;
    };

    using Object::Object;

    GLsizeiptr size() const { return static_cast<GLsizeiptr>(storage->size()); }

    raster::BufferRef storage = std::make_shared<raster::Buffer>(0);  // Never null.
    GLenum usage = GL_STATIC_DRAW;
    std::optional<Mapping> mapping;
};

}  // namespace tessera::gl
