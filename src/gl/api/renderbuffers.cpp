// Renderbuffer objects.
#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

Renderbuffer& boundRenderbuffer(Context& context, GLenum target) {
    requireOneOf("target", target, {GL_RENDERBUFFER});
    if (!context.renderbuffer) fail(GL_INVALID_OPERATION, "no renderbuffer is bound");
    return *context.renderbuffer;
}

void setStorage(Renderbuffer& renderbuffer, Level level, int samples) {
    renderbuffer.setLevel({}, std::move(level));
    renderbuffer.samples = samples;
}

void allocateStorage(Context& context, GLenum target, GLsizei samples, GLenum internalFormat, Extent extent) {
    Renderbuffer& renderbuffer = boundRenderbuffer(context, target);
    const InternalFormat* format = findSizedFormat(internalFormat, InternalFormat::kRenderbuffer);
    if (!format) failEnum("internalformat", internalFormat);
    requireInRange("width", extent.width, 0, raster::kMaxImageSize);
    requireInRange("height", extent.height, 0, raster::kMaxImageSize);
    const int sampleCount = parseSamples(samples);
    setStorage(renderbuffer, Level::allocate(*format, extent), sampleCount);
}

int queryRenderbuffer(const Renderbuffer& renderbuffer, GLenum pname) {
    const Level& level = renderbuffer.level();
    const raster::FormatInfo info = level.format ? level.format->info() : raster::FormatInfo{};
    switch (pname) {
        case GL_RENDERBUFFER_WIDTH: return level.extent.width;
        case GL_RENDERBUFFER_HEIGHT: return level.extent.height;
        case GL_RENDERBUFFER_INTERNAL_FORMAT:
            return level.format ? static_cast<int>(level.format->sized) : GL_RGBA4;
        case GL_RENDERBUFFER_RED_SIZE:
        case GL_RENDERBUFFER_GREEN_SIZE:
        case GL_RENDERBUFFER_BLUE_SIZE:
        case GL_RENDERBUFFER_ALPHA_SIZE: return info.colorBits[pname - GL_RENDERBUFFER_RED_SIZE];
        case GL_RENDERBUFFER_DEPTH_SIZE: return info.depthBits;
        case GL_RENDERBUFFER_STENCIL_SIZE: return info.stencilBits;
        case GL_RENDERBUFFER_SAMPLES_EXT: return renderbuffer.samples;
        default: failEnum("pname", pname);
    }
}

}  // namespace

void glGenRenderbuffers(GLsizei n, GLuint* renderbuffers) noexcept {
    enterShared([&](Context& context) { generateNames(context.shared->renderbuffers, n, renderbuffers); });
}

void glDeleteRenderbuffers(GLsizei n, const GLuint* renderbuffers) noexcept {
    enterShared([&](Context& context) {
        deleteNames(context.shared->renderbuffers, n, renderbuffers, [&](const Renderbuffer& renderbuffer) {
            if (context.renderbuffer.get() == &renderbuffer) context.renderbuffer = nullptr;
            context.framebuffers.detachFromBound(renderbuffer);
        });
    });
}

GLboolean glIsRenderbuffer(GLuint renderbuffer) noexcept {
    return enterShared(
        [&](Context& context) { return context.shared->renderbuffers.find(renderbuffer) != nullptr; });
}

void glBindRenderbuffer(GLenum target, GLuint renderbuffer) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("target", target, {GL_RENDERBUFFER});
        context.renderbuffer =
            renderbuffer ? context.shared->renderbuffers.findOrCreate(renderbuffer) : nullptr;
    });
}

void glRenderbufferStorage(GLenum target, GLenum internalformat, GLsizei width, GLsizei height) noexcept {
    enterShared([&](Context& context) {
        allocateStorage(context, target, 0, internalformat, {width, height});
    });
}

void glRenderbufferStorageMultisampleEXT(GLenum target, GLsizei samples, GLenum internalformat, GLsizei width,
                                         GLsizei height) noexcept {
    enterShared([&](Context& context) {
        allocateStorage(context, target, samples, internalformat, {width, height});
    });
}

void glEGLImageTargetRenderbufferStorageOES(GLenum target, GLeglImageOES image) noexcept {
    enter([&](Context& context) {
        requireOneOf("target", target, {GL_RENDERBUFFER});
        Level level = Level::borrow(resolveEglImage(context, image));
        if (!(level.format->uses & InternalFormat::kRenderable)) {
            fail(GL_INVALID_OPERATION, "the image has a format that cannot be rendered to");
        }
        const auto lock = context.lockShared();
        setStorage(boundRenderbuffer(context, target), std::move(level), 0);
    });
}

void glGetRenderbufferParameteriv(GLenum target, GLenum pname, GLint* params) noexcept {
    enterShared([&](Context& context) {
        storeResult(params, queryRenderbuffer(boundRenderbuffer(context, target), pname));
    });
}

}  // namespace tessera::gl::api
