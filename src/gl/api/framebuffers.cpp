// Framebuffer objects and their attachments.
#include <bitset>

#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

using PointSet = std::bitset<kAttachmentPoints>;

constexpr Token<int> kDrawablePoints[] = {
    {GL_COLOR_EXT, 0},
    {GL_DEPTH_EXT, kDepthPoint},
    {GL_STENCIL_EXT, kStencilPoint},
};

int parsePoint(GLenum attachment) {
    if (attachment == GL_DEPTH_ATTACHMENT) return kDepthPoint;
    if (attachment == GL_STENCIL_ATTACHMENT) return kStencilPoint;
    const GLenum color = attachment - GL_COLOR_ATTACHMENT0;
    if (color >= kMaxColorAttachments) failEnum("attachment", attachment);
    return static_cast<int>(color);
}

// The attachment point that a call names.
struct Site {
    Framebuffer* framebuffer;
    int point;

    Site(Context& context, GLenum target, GLenum attachment)
        : framebuffer(context.framebuffers.bound(parse(kFramebufferTargets, target, "target"))),
          point(parsePoint(attachment)) {
        if (!framebuffer) fail(GL_INVALID_OPERATION, "framebuffer 0 is bound, and it has no attachments");
    }

    void attach(Attachment attachment) const { framebuffer->attach(point, std::move(attachment)); }
};

Attachment textureAttachment(Context& context, FaceTarget target, GLuint name, GLint level) {
    const std::shared_ptr<Texture>& texture = context.shared->textures.find(name);
    if (!texture) fail(GL_INVALID_OPERATION, "texture %u does not exist", name);
    if (texture->target() != target.target)
        fail(GL_INVALID_OPERATION, "textarget does not suit texture %u", name);
    Attachment attachment{GL_TEXTURE, texture, target.indexOf(level)};
    const InternalFormat* format = attachment.level().format;
    if (format && format->compression) fail(GL_INVALID_OPERATION, "texture %u is compressed", name);
    return attachment;
}

void attachTexture2D(Context& context, const Site& site, GLenum textarget, GLuint texture, GLint level,
                     GLsizei samples) {
    const int sampleCount = parseSamples(samples);
    if (texture == 0) return site.attach({});
    Attachment attachment =
        textureAttachment(context, FaceTarget::parse2D(textarget, "textarget"), texture, level);
    attachment.textureSamples = sampleCount;
    site.attach(std::move(attachment));
}

GLint queryTextureAttachment(const Attachment& attachment, GLenum pname) {
    switch (pname) {
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL: return attachment.index.level;
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
            return attachment.owner->faces() == 1 ? 0
                                                  : GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.index.face;
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_3D_ZOFFSET_OES: return attachment.slice;
        case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT: return attachment.textureSamples;
        default: failEnum("pname", pname);
    }
}

GLint queryAttachment(const Attachment& attachment, GLenum pname) {
    if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return static_cast<GLint>(attachment.type);
    if (!attachment.owner) fail(GL_INVALID_ENUM, "nothing is attached, so pname can only ask for the type");

    const InternalFormat* format = attachment.level().format;
    switch (pname) {
        case GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME: return static_cast<GLint>(attachment.owner->name);
        case GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING_EXT:
            return format && format->isSrgb() ? GL_SRGB_EXT : GL_LINEAR;
        case GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE_EXT:
            return format && format->isFloat() ? GL_FLOAT : GL_UNSIGNED_NORMALIZED_EXT;
        default:
            if (attachment.type != GL_TEXTURE) failEnum("pname", pname);
            return queryTextureAttachment(attachment, pname);
    }
}

void discard(Context& context, const raster::Target& target, PointSet points) {
    // The queue discards all colours or none.
    bool colors = true;
    const DrawBuffers buffers = context.framebuffers.drawBuffers();
    for (int output = 0; output < kMaxColorAttachments; ++output) {
        if (target.colors[output]) colors &= points[buffers[output].value_or(0)];
    }
    context.renderer.useTarget(target);
    context.renderer.queue().discard(colors, points[kDepthPoint], points[kStencilPoint]);
}

}  // namespace

void glGenFramebuffers(GLsizei n, GLuint* framebuffers) noexcept {
    enter([&](Context& context) { generateNames(context.framebuffers.names(), n, framebuffers); });
}

void glDeleteFramebuffers(GLsizei n, const GLuint* framebuffers) noexcept {
    enter([&](Context& context) {
        deleteNames(context.framebuffers.names(), n, framebuffers, [&](const Framebuffer& framebuffer) {
            context.framebuffers.unbindEverywhere(framebuffer);
        });
    });
}

GLboolean glIsFramebuffer(GLuint framebuffer) noexcept {
    return enter([&](Context& context) { return context.framebuffers.names().find(framebuffer) != nullptr; });
}

void glBindFramebuffer(GLenum target, GLuint framebuffer) noexcept {
    enter([&](Context& context) {
        const Access access = parse(kFramebufferTargets, target, "target");
        Framebuffer* object =
            framebuffer ? context.framebuffers.names().findOrCreate(framebuffer).get() : nullptr;
        context.framebuffers.bind(access, object);
        if (target == GL_FRAMEBUFFER) context.framebuffers.bind(Access::Read, object);
    });
}

GLenum glCheckFramebufferStatus(GLenum target) noexcept {
    return enter([&](Context& context) {
        const Access access = parse(kFramebufferTargets, target, "target");
        context.framebuffers.acquire(access);
        const auto lock = context.lockShared();
        return context.framebuffers.images(access).status;
    });
}

void glFramebufferRenderbuffer(GLenum target, GLenum attachment, GLenum renderbuffertarget,
                               GLuint renderbuffer) noexcept {
    enterShared([&](Context& context) {
        const Site site(context, target, attachment);
        if (renderbuffer == 0) return site.attach({});
        requireOneOf("renderbuffertarget", renderbuffertarget, {GL_RENDERBUFFER});
        const std::shared_ptr<Renderbuffer>& object = context.shared->renderbuffers.find(renderbuffer);
        if (!object) fail(GL_INVALID_OPERATION, "renderbuffer %u does not exist", renderbuffer);
        site.attach({GL_RENDERBUFFER, object});
    });
}

void glFramebufferTexture2D(GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                            GLint level) noexcept {
    enterShared([&](Context& context) {
        attachTexture2D(context, Site(context, target, attachment), textarget, texture, level, 0);
    });
}

void glFramebufferTexture2DMultisampleEXT(GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                                          GLint level, GLsizei samples) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("attachment", attachment, {GL_COLOR_ATTACHMENT0});
        attachTexture2D(context, Site(context, target, attachment), textarget, texture, level, samples);
    });
}

void glFramebufferTexture3DOES(GLenum target, GLenum attachment, GLenum textarget, GLuint texture,
                               GLint level, GLint zoffset) noexcept {
    enterShared([&](Context& context) {
        const Site site(context, target, attachment);
        if (texture == 0) return site.attach({});
        Attachment slice =
            textureAttachment(context, FaceTarget::parse3D(textarget, "textarget"), texture, level);
        requireInRange("zoffset", zoffset, 0, raster::kMaxVolumeSize - 1);
        slice.slice = zoffset;
        site.attach(std::move(slice));
    });
}

void glGetFramebufferAttachmentParameteriv(GLenum target, GLenum attachment, GLenum pname,
                                           GLint* params) noexcept {
    enterShared([&](Context& context) {
        const Site site(context, target, attachment);
        storeResult(params, queryAttachment(site.framebuffer->attachment(site.point), pname));
    });
}

void glDiscardFramebufferEXT(GLenum target, GLsizei numAttachments, const GLenum* attachments) noexcept {
    enterFramebuffer(Access::Draw, [&](Context& context) {
        const Access access = parse(kFramebufferTargets, target, "target");
        const Framebuffer* framebuffer = context.framebuffers.bound(access);
        PointSet points;
        for (const GLenum token : arrayArgument("numAttachments", numAttachments, attachments)) {
            points.set(framebuffer ? parsePoint(token) : parse(kDrawablePoints, token, "attachment"));
        }
        // Only what is being drawn to has pixels that are not yet in memory.
        const raster::Target& drawn = context.framebuffers.images(Access::Draw).target;
        if (access == Access::Draw && drawn.width != 0) discard(context, drawn, points);
    });
}

}  // namespace tessera::gl::api
