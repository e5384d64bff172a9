// Attribute arrays and constants, with OES_vertex_array_object and the divisors of instanced arrays.
#include <algorithm>

#include "base/float_mode.h"
#include "gl/api/entry.h"
#include "gl/api/state_value.h"
#include "gl/float_bits.h"

namespace tessera::gl::api {
namespace {

using raster::ComponentType;

struct Component {
    ComponentType type;
    uint8_t bytes;
};

constexpr Token<Component> kComponents[] = {
    {GL_FLOAT, {ComponentType::Float, 4}},
    {GL_UNSIGNED_BYTE, {ComponentType::Uint8, 1}},
    {GL_BYTE, {ComponentType::Int8, 1}},
    {GL_SHORT, {ComponentType::Int16, 2}},
    {GL_UNSIGNED_SHORT, {ComponentType::Uint16, 2}},
    {GL_FIXED, {ComponentType::Fixed, 4}},
    {GL_HALF_FLOAT_OES, {ComponentType::Half, 2}},
    {kEs3HalfFloat, {ComponentType::Half, 2}},
};

AttributeArray& arrayAt(Context& context, GLuint index) {
    requireInRange("index", index, 0, kMaxAttributes - 1);
    return context.vertices.bound->arrays[index];
}

template <typename T>
void update(Context& context, GLuint index, T& place, const T& value) {
    if (place == value) return;
    place = value;
    context.vertices.changed |= 1U << index;
}

void setConstant(GLuint index, const GLfloat* values, int count, const char* call = __builtin_FUNCTION()) {
    const auto body = [&](Context& context) {
        const AttributeArray& array = arrayAt(context, index);
        requirePointer("v", values);
        std::array<float, 4> constant{0, 0, 0, 1};
        std::copy_n(values, count, constant.begin());
        context.vertices.constantsSet |= 1U << index;
        if (assignIfDifferent(context.vertices.constants[index], constant) && !array.suppliesValues()) {
            context.vertices.changed |= 1U << index;
        }
    };
    enter(body, call);
}

void bindVertexArray(VertexState& vertices, VertexArray& array) {
    if (vertices.bound == &array) return;
    vertices.bound = &array;
    vertices.changed = ~0U;
}

StateValue queryAttribute(Context& context, GLuint index, GLenum pname) {
    const AttributeArray& array = arrayAt(context, index);
    const std::array<float, 4>& constant = context.vertices.constants[index];
    switch (pname) {
        case GL_VERTEX_ATTRIB_ARRAY_ENABLED: return array.enabled;
        case GL_VERTEX_ATTRIB_ARRAY_SIZE: return array.layout.format.components;
        case GL_VERTEX_ATTRIB_ARRAY_STRIDE: return array.layout.stride;
        case GL_VERTEX_ATTRIB_ARRAY_TYPE: return array.layout.type;
        case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: return array.layout.format.normalized;
        case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: return nameOf(array.buffer);
        case GL_VERTEX_ATTRIB_ARRAY_DIVISOR_EXT: return array.divisor;
        case GL_CURRENT_VERTEX_ATTRIB: return {constant[0], constant[1], constant[2], constant[3]};
        default: failEnum("pname", pname);
    }
}

}  // namespace

void glVertexAttribPointer(GLuint index, GLint size, GLenum type, GLboolean normalized, GLsizei stride,
                           const void* pointer) noexcept {
    enter([&](Context& context) {
        AttributeArray& array = arrayAt(context, index);
        const Component component = parse(kComponents, type, "type");
        requireInRange("size", size, 1, 4);
        requireNotNegative("stride", stride);
        const std::shared_ptr<Buffer>& buffer = context.vertices.arrayBuffer;
        if (!buffer && pointer && context.vertices.bound->name != 0) {
            fail(GL_INVALID_OPERATION,
                 "a vertex array object is bound, so pointer must be an offset in a buffer");
        }

        const ArrayLayout layout{
            .type = type,
            .format = {component.type, static_cast<uint8_t>(size), normalized != GL_FALSE},
            .stride = stride,
            .byteStep = static_cast<uint32_t>(stride ? stride : size * component.bytes),
            .pointer = pointer,
            .isOffset = buffer != nullptr,
        };
        update(context, index, array.layout, layout);
        update(context, index, array.buffer, buffer);
    });
}

void glEnableVertexAttribArray(GLuint index) noexcept {
    enter([&](Context& context) { update(context, index, arrayAt(context, index).enabled, true); });
}

void glDisableVertexAttribArray(GLuint index) noexcept {
    enter([&](Context& context) { update(context, index, arrayAt(context, index).enabled, false); });
}

void glVertexAttribDivisorANGLE(GLuint index, GLuint divisor) noexcept {
    enter([&](Context& context) { update(context, index, arrayAt(context, index).divisor, divisor); });
}

void glVertexAttrib1f(GLuint index, GLfloat x) noexcept { setConstant(index, &x, 1); }
void glVertexAttrib2f(GLuint index, GLfloat x, GLfloat y) noexcept {
    setConstant(index, std::array{x, y}.data(), 2);
}
void glVertexAttrib3f(GLuint index, GLfloat x, GLfloat y, GLfloat z) noexcept {
    setConstant(index, std::array{x, y, z}.data(), 3);
}
void glVertexAttrib4f(GLuint index, GLfloat x, GLfloat y, GLfloat z, GLfloat w) noexcept {
    setConstant(index, std::array{x, y, z, w}.data(), 4);
}
void glVertexAttrib1fv(GLuint index, const GLfloat* v) noexcept { setConstant(index, v, 1); }
void glVertexAttrib2fv(GLuint index, const GLfloat* v) noexcept { setConstant(index, v, 2); }
void glVertexAttrib3fv(GLuint index, const GLfloat* v) noexcept { setConstant(index, v, 3); }
void glVertexAttrib4fv(GLuint index, const GLfloat* v) noexcept { setConstant(index, v, 4); }

void glGetVertexAttribfv(GLuint index, GLenum pname, GLfloat* params) noexcept {
    enter([&](Context& context) {
        const ScopedFloatMode floatMode;
        queryAttribute(context, index, pname).store(params);
    });
}

void glGetVertexAttribiv(GLuint index, GLenum pname, GLint* params) noexcept {
    enter([&](Context& context) {
        const ScopedFloatMode floatMode;
        queryAttribute(context, index, pname).store(params);
    });
}

void glGetVertexAttribPointerv(GLuint index, GLenum pname, void** pointer) noexcept {
    enter([&](Context& context) {
        const AttributeArray& array = arrayAt(context, index);
        requireOneOf("pname", pname, {GL_VERTEX_ATTRIB_ARRAY_POINTER});
        storeResult(pointer, const_cast<void*>(array.layout.pointer));
    });
}

void glGenVertexArraysOES(GLsizei n, GLuint* arrays) noexcept {
    enter([&](Context& context) { generateNames(context.vertices.vertexArrays, n, arrays); });
}

void glDeleteVertexArraysOES(GLsizei n, const GLuint* arrays) noexcept {
    enter([&](Context& context) {
        VertexState& vertices = context.vertices;
        deleteNames(vertices.vertexArrays, n, arrays, [&](const VertexArray& array) {
            if (vertices.bound == &array) bindVertexArray(vertices, *vertices.defaultArray);
        });
    });
}

GLboolean glIsVertexArrayOES(GLuint array) noexcept {
    return enter([&](Context& context) { return context.vertices.vertexArrays.find(array) != nullptr; });
}

void glBindVertexArrayOES(GLuint array) noexcept {
    enter([&](Context& context) {
        VertexState& vertices = context.vertices;
        if (array != 0 && !vertices.vertexArrays.isReserved(array)) {
            fail(GL_INVALID_OPERATION, "array %u is not a name from glGenVertexArraysOES", array);
        }
        bindVertexArray(vertices,
                        array ? *vertices.vertexArrays.findOrCreate(array) : *vertices.defaultArray);
    });
}

}  // namespace tessera::gl::api
