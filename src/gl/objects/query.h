#pragma once

#include <optional>

#include "gl/objects/name_table.h"
#include "raster/queue.h"

namespace tessera::gl {

struct Query : Object {
    Query(GLuint queryName, GLenum queryTarget) : Object(queryName), target(queryTarget) {}

    const GLenum target;
    raster::SamplesPassed passed;
    std::optional<raster::Fence> ended;  // Made only when the result is first asked for, as that flushes.
};

}  // namespace tessera::gl
