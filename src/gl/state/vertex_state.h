#pragma once

#include "gl/objects/vertex_array.h"

namespace tessera::gl {

// Where attributes take their values from.
struct VertexState {
    VertexState() { constants.fill({0, 0, 0, 1}); }

    NameTable<VertexArray> vertexArrays;
    const std::shared_ptr<VertexArray> defaultArray = std::make_shared<VertexArray>(0);
    VertexArray* bound = defaultArray.get();  // Deleting a vertex array unbinds it, so it is always alive.
    std::shared_ptr<Buffer> arrayBuffer;
    std::array<std::array<float, 4>, kMaxAttributes> constants;
    uint32_t constantsSet = 0;  // A bit for each that the program has ever set.

    // A bit for each attribute that has changed since a draw last used it.
    uint32_t changed = ~0U;
};

}  // namespace tessera::gl
