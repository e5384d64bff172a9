#pragma once

#include <array>

#include "gl/limits.h"
#include "gl/objects/buffer.h"
#include "raster/draw_call.h"

namespace tessera::gl {

// What glVertexAttribPointer sets, but for the buffer.
struct ArrayLayout {
    GLenum type = GL_FLOAT;
    raster::AttributeFormat format;
    GLsizei stride = 0;      // As it was given.
    uint32_t byteStep = 16;  // The same, with 0 replaced by an element's size.
    const void* pointer = nullptr;
    bool isOffset = false;  // Stays true if the buffer is deleted, when `pointer` points nowhere.

    bool operator==(const ArrayLayout&) const = default;
};

struct AttributeArray {
    bool enabled = false;
    ArrayLayout layout;
    std::shared_ptr<Buffer> buffer;
    GLuint divisor = 0;

    // An enabled array with nothing behind it reads as a disabled one.
    bool suppliesValues() const { return enabled && (buffer || (layout.pointer && !layout.isOffset)); }
};

struct VertexArray : Object {
    using Object::Object;

    std::array<AttributeArray, kMaxAttributes> arrays;
    std::shared_ptr<Buffer> indices;
};

}  // namespace tessera::gl
