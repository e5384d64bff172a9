// What entry points are built from.
#pragma once

#include <span>
#include <string_view>

#include "gl/context.h"
#include "gl/enums.h"
#include "gl/error.h"

namespace tessera::gl::api {

// For a catch block: makes the exception in flight into the context's GL error.
[[gnu::cold]] void recordException(Context& context, const char* call) noexcept;

// Runs `body` on the current context. With no context, or after an error, the result is zero.
// The body may touch only the context's own state, unless it locks the share group itself.
template <typename Body>
auto enter(Body body, const char* call = __builtin_FUNCTION()) noexcept {
    using Result = decltype(body(*currentContext));
    Context* context = currentContext;
    if (!context) return Result();
    try {
        return body(*context);
    } catch (...) {
        recordException(*context, call);
        return Result();
    }
}

// The same, with the share group locked.
template <typename Body>
auto enterShared(Body body, const char* call = __builtin_FUNCTION()) noexcept {
    return enter(
        [&](Context& context) {
            const auto lock = context.lockShared();
            return body(context);
        },
        call);
}

// The same, for a body that uses the images of a framebuffer.
template <typename Body>
auto enterFramebuffer(Access access, Body body, const char* call = __builtin_FUNCTION()) noexcept {
    return enter(
        [&](Context& context) {
            context.framebuffers.acquire(access);
            const auto lock = context.lockShared();
            return body(context);
        },
        call);
}

// An array argument with its count.
template <typename T>
std::span<T> arrayArgument(const char* countArgument, GLsizei count, T* elements) {
    requireNotNegative(countArgument, count);
    if (count > 0) requirePointer("the array", elements);
    return {elements, static_cast<size_t>(count)};
}

template <typename T>
void generateNames(NameTable<T>& table, GLsizei count, GLuint* names) {
    for (GLuint& name : arrayArgument("n", count, names)) name = table.reserve();
}

// Calls `unbind` on each object before its name goes.
template <typename T, typename Unbind>
void deleteNames(NameTable<T>& table, GLsizei count, const GLuint* names, Unbind unbind) {
    for (const GLuint name : arrayArgument("n", count, names)) {
        if (const std::shared_ptr<T>& object = table.find(name)) unbind(*object);
        table.release(name);
    }
}

inline void requireBufferBits(GLbitfield mask) {
    if (mask & ~(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)) {
        fail(GL_INVALID_VALUE, "mask 0x%X has bits that name no buffer", mask);
    }
}

inline void requireSize(GLsizei width, GLsizei height) {
    requireNotNegative("width", width);
    requireNotNegative("height", height);
}

// How many samples a request for `samples` gets.
inline int parseSamples(GLsizei samples) {
    requireInRange("samples", samples, 0, raster::kMultisampleCount);
    return samples == 0 ? 0 : raster::kMultisampleCount;
}

// For a result that the program may decline with a null pointer.
template <typename T, typename Value>
void storeResult(T* place, Value value) {
    if (place) *place = static_cast<T>(value);
}

// Gives as much of `text` as fits, with a final NUL, and its length without that.
void returnString(std::string_view text, GLsizei capacity, GLsizei* length, GLchar* characters);

// As queries give the length of a string: with the final NUL, or 0 if it is empty.
inline GLint queriedLength(std::string_view text) {
    return text.empty() ? 0 : static_cast<GLint>(text.size() + 1);
}

// The nearest integer, or the nearest limit; 0 for NaN. Needs a ScopedFloatMode.
GLint roundToInt(double value);

// The image of an EGLImage handle; fails for any other. The share group must not be locked.
raster::ImageRef resolveEglImage(const Context& context, GLeglImageOES handle);

}  // namespace tessera::gl::api
