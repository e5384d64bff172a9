// EXT_draw_buffers and NV_draw_buffers. The first ties output i to attachment i, and the second takes any
// order.
#include <algorithm>

#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

bool namesAttachment(GLenum token) {
    return token >= GL_COLOR_ATTACHMENT0 && token <= GL_COLOR_ATTACHMENT15_EXT;
}

DrawBuffers parseInOrder(std::span<const GLenum> tokens, bool isObject) {
    if (!isObject && tokens.size() != 1) {
        fail(GL_INVALID_OPERATION, "n is %zu, but framebuffer 0 has one buffer", tokens.size());
    }
    DrawBuffers buffers;
    for (int output = 0; output < std::ssize(tokens); ++output) {
        const GLenum token = tokens[output];
        if (token == GL_NONE) continue;
        if (!namesAttachment(token)) requireOneOf("a buffer", token, {GL_BACK});
        const GLenum accepted = isObject ? GL_COLOR_ATTACHMENT0 + output : GL_BACK;
        if (token != accepted) {
            fail(GL_INVALID_OPERATION, "buffer %d is 0x%04X, but must be GL_NONE or 0x%04X", output, token,
                 accepted);
        }
        buffers[output] = output;
    }
    return buffers;
}

DrawBuffers parseInAnyOrder(std::span<const GLenum> tokens) {
    DrawBuffers buffers;
    for (int output = 0; output < std::ssize(tokens); ++output) {
        const GLenum token = tokens[output];
        if (token == GL_NONE) continue;
        if (!namesAttachment(token)) failEnum("a buffer", token);
        const int point = static_cast<int>(token - GL_COLOR_ATTACHMENT0);
        if (point >= kMaxColorAttachments)
            fail(GL_INVALID_OPERATION, "there is no colour attachment %d", point);
        if (std::count(tokens.begin(), tokens.end(), token) > 1) {
            fail(GL_INVALID_OPERATION, "colour attachment %d is named twice", point);
        }
        buffers[output] = point;
    }
    return buffers;
}

}  // namespace

void glDrawBuffersEXT(GLsizei n, const GLenum* bufs) noexcept {
    enter([&](Context& context) {
        requireInRange("n", n, 0, kMaxColorAttachments);
        const bool isObject = context.framebuffers.bound(Access::Draw) != nullptr;
        context.framebuffers.setDrawBuffers(parseInOrder(arrayArgument("n", n, bufs), isObject));
    });
}

void glDrawBuffersNV(GLsizei n, const GLenum* bufs) noexcept {
    enter([&](Context& context) {
        requireInRange("n", n, 1, kMaxColorAttachments);
        if (!context.framebuffers.bound(Access::Draw)) fail(GL_INVALID_OPERATION, "framebuffer 0 is bound");
        context.framebuffers.setDrawBuffers(parseInAnyOrder(arrayArgument("n", n, bufs)));
    });
}

}  // namespace tessera::gl::api
