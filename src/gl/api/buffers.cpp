// Buffer objects, with OES_mapbuffer and EXT_map_buffer_range.
#include <cstring>

#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

constexpr GLbitfield kWriteOnlyFlags =
    GL_MAP_INVALIDATE_RANGE_BIT_EXT | GL_MAP_INVALIDATE_BUFFER_BIT_EXT | GL_MAP_UNSYNCHRONIZED_BIT_EXT;
constexpr GLbitfield kReadOrWrite = GL_MAP_READ_BIT_EXT | GL_MAP_WRITE_BIT_EXT;

std::shared_ptr<Buffer>& bindingOf(Context& context, GLenum target) {
    switch (target) {
        case GL_ARRAY_BUFFER: return context.vertices.arrayBuffer;
        case GL_ELEMENT_ARRAY_BUFFER: return context.vertices.bound->indices;
        default: failEnum("target", target);
    }
}

Buffer& boundBuffer(Context& context, GLenum target) {
    Buffer* buffer = bindingOf(context, target).get();
    if (!buffer) fail(GL_INVALID_OPERATION, "no buffer is bound to target 0x%04X", target);
    return *buffer;
}

void requireRange(GLintptr offset, GLsizeiptr length, GLsizeiptr size) {
    requireNotNegative("offset", offset);
    requireNotNegative("the length", length);
    if (length > size - offset) {
        fail(GL_INVALID_VALUE, "%ld bytes at offset %ld go past the end, at %ld", length, offset, size);
    }
}

void requireUnmapped(const Buffer& buffer) {
    if (buffer.mapping) fail(GL_INVALID_OPERATION, "buffer %u is mapped", buffer.name);
}

void requireMapped(const Buffer& buffer) {
    if (!buffer.mapping) fail(GL_INVALID_OPERATION, "buffer %u is not mapped", buffer.name);
}

void requireMapAccess(GLbitfield access) {
    if (access & ~(kReadOrWrite | kWriteOnlyFlags | GL_MAP_FLUSH_EXPLICIT_BIT_EXT)) {
        fail(GL_INVALID_VALUE, "access 0x%X has unknown bits", access);
    }
    if (!(access & kReadOrWrite)) fail(GL_INVALID_OPERATION, "access asks neither to read nor to write");
    if ((access & GL_MAP_READ_BIT_EXT) && (access & kWriteOnlyFlags)) {
        fail(GL_INVALID_OPERATION, "access asks to read, but also to invalidate or not to synchronize");
    }
    if ((access & GL_MAP_FLUSH_EXPLICIT_BIT_EXT) && !(access & GL_MAP_WRITE_BIT_EXT)) {
        fail(GL_INVALID_OPERATION, "access asks for explicit flushes, but not to write");
    }
}

void* map(Context& context, Buffer& buffer, GLintptr offset, GLsizeiptr length, GLbitfield access) {
    requireUnmapped(buffer);
    const bool invalidatesAll = (access & GL_MAP_INVALIDATE_BUFFER_BIT_EXT) ||
                                ((access & GL_MAP_INVALIDATE_RANGE_BIT_EXT) && length == buffer.size());
    if (invalidatesAll && buffer.storage->uses().any())
        context.renderer.queue().replace(buffer.storage, buffer.size(), nullptr);
    std::byte* pointer = access & GL_MAP_WRITE_BIT_EXT
                             ? context.renderer.queue().prepareWrite(buffer.storage, offset, length)
                             : buffer.storage->data() + offset;
    buffer.mapping = {pointer, length, access};
    return pointer;
}

void unbindEverywhere(VertexState& vertices, const Buffer& buffer) {
    const auto unbind = [&](std::shared_ptr<Buffer>& binding) {
        if (binding.get() == &buffer) binding = nullptr;
    };
    unbind(vertices.arrayBuffer);
    unbind(vertices.bound->indices);
    for (AttributeArray& array : vertices.bound->arrays) unbind(array.buffer);
}

}  // namespace

void glGenBuffers(GLsizei n, GLuint* buffers) noexcept {
    enterShared([&](Context& context) { generateNames(context.shared->buffers, n, buffers); });
}

void glDeleteBuffers(GLsizei n, const GLuint* buffers) noexcept {
    enterShared([&](Context& context) {
        deleteNames(context.shared->buffers, n, buffers, [&](Buffer& buffer) {
            buffer.mapping.reset();
            unbindEverywhere(context.vertices, buffer);
        });
    });
}

GLboolean glIsBuffer(GLuint buffer) noexcept {
    return enterShared([&](Context& context) { return context.shared->buffers.find(buffer) != nullptr; });
}

void glBindBuffer(GLenum target, GLuint buffer) noexcept {
    enter([&](Context& context) {
        std::shared_ptr<Buffer>& binding = bindingOf(context, target);
        if (buffer == 0) return binding.reset();
        const auto lock = context.lockShared();
        binding = context.shared->buffers.findOrCreate(buffer);
    });
}

void glBufferData(GLenum target, GLsizeiptr size, const void* data, GLenum usage) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("usage", usage, {GL_STATIC_DRAW, GL_DYNAMIC_DRAW, GL_STREAM_DRAW});
        requireNotNegative("size", size);
        Buffer& buffer = boundBuffer(context, target);
        context.renderer.queue().replace(buffer.storage, size, data);
        buffer.usage = usage;
        buffer.mapping.reset();
    });
}

void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void* data) noexcept {
    enterShared([&](Context& context) {
        Buffer& buffer = boundBuffer(context, target);
        requireRange(offset, size, buffer.size());
        requireUnmapped(buffer);
        if (size == 0 || !data) return;
        if (size == buffer.size()) return context.renderer.queue().replace(buffer.storage, size, data);
        std::memcpy(context.renderer.queue().prepareWrite(buffer.storage, offset, size), data, size);
    });
}

void glGetBufferParameteriv(GLenum target, GLenum pname, GLint* params) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("pname", pname,
                     {GL_BUFFER_SIZE, GL_BUFFER_USAGE, GL_BUFFER_ACCESS_OES, GL_BUFFER_MAPPED_OES});
        const Buffer& buffer = boundBuffer(context, target);
        switch (pname) {
            case GL_BUFFER_SIZE: return storeResult(params, buffer.size());
            case GL_BUFFER_USAGE: return storeResult(params, buffer.usage);
            case GL_BUFFER_ACCESS_OES: return storeResult(params, GL_WRITE_ONLY_OES);
            default: return storeResult(params, buffer.mapping.has_value());
        }
    });
}

void* glMapBufferOES(GLenum target, GLenum access) noexcept {
    return enterShared([&](Context& context) {
        requireOneOf("access", access, {GL_WRITE_ONLY_OES});
        Buffer& buffer = boundBuffer(context, target);
        return map(context, buffer, 0, buffer.size(), GL_MAP_WRITE_BIT_EXT);
    });
}

void* glMapBufferRangeEXT(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access) noexcept {
    return enterShared([&](Context& context) {
        Buffer& buffer = boundBuffer(context, target);
        requireRange(offset, length, buffer.size());
        requireMapAccess(access);
        if (length == 0) fail(GL_INVALID_OPERATION, "length is zero");
        return map(context, buffer, offset, length, access);
    });
}

// A mapping is the buffer's own memory, so a flush has only to be checked.
void glFlushMappedBufferRangeEXT(GLenum target, GLintptr offset, GLsizeiptr length) noexcept {
    enterShared([&](Context& context) {
        const Buffer& buffer = boundBuffer(context, target);
        requireMapped(buffer);
        if (!(buffer.mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT_EXT)) {
            fail(GL_INVALID_OPERATION, "the buffer was not mapped for explicit flushes");
        }
        requireRange(offset, length, buffer.mapping->length);
    });
}

GLboolean glUnmapBufferOES(GLenum target) noexcept {
    return enterShared([&](Context& context) {
        Buffer& buffer = boundBuffer(context, target);
        requireMapped(buffer);
        buffer.mapping.reset();
        return true;
    });
}

void glGetBufferPointervOES(GLenum target, GLenum pname, void** params) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("pname", pname, {GL_BUFFER_MAP_POINTER_OES});
        const Buffer& buffer = boundBuffer(context, target);
        storeResult(params, buffer.mapping ? buffer.mapping->pointer : nullptr);
    });
}

}  // namespace tessera::gl::api
