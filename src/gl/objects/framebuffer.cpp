#include "gl/objects/framebuffer.h"

#include <algorithm>

namespace tessera::gl {
namespace {

bool isAttachmentComplete(const Attachment& attachment, int point) {
    const Level& level = attachment.level();
    if (static_cast<size_t>(attachment.slice) >= level.slices.size()) return false;
    if (!(level.format->uses & InternalFormat::kRenderable)) return false;
    switch (point) {
        case kDepthPoint: return level.format->info().depthBits != 0;
        case kStencilPoint: return level.format->info().stencilBits != 0;
        default: return level.format->isColor();
    }
}

}  // namespace

int Attachment::samples() const {
    return type == GL_RENDERBUFFER ? static_cast<const Renderbuffer&>(*owner).samples : textureSamples;
}

void Framebuffer::attach(int point, Attachment attachment) {
    attachments_[point] = std::move(attachment);
    images_ = {};  // Lets go of what has been detached.
    stale_ = true;
}

void Framebuffer::detachEverywhere(const ImageOwner& owner) {
    for (int point = 0; point < kAttachmentPoints; ++point) {
        if (attachments_[point].owner.get() == &owner) attach(point, {});
    }
}

void Framebuffer::setDrawBuffers(const DrawBuffers& buffers) {
    drawBuffers_ = buffers;
    stale_ = true;
}

GLenum Framebuffer::findStatus() const {
    const Attachment* first = nullptr;
    GLenum status = GL_FRAMEBUFFER_COMPLETE;
    for (int point = 0; point < kAttachmentPoints; ++point) {
        const Attachment& attached = attachments_[point];
        if (!attached.owner) continue;
        if (!isAttachmentComplete(attached, point)) return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
        if (!first) first = &attached;

        const Extent size = attached.level().extent;
        if (size.width != first->level().extent.width || size.height != first->level().extent.height) {
            status = GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS;
        } else if (attached.samples() != first->samples()) {
            status = GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE_EXT;
        }
    }
    return first ? status : GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
}

void Framebuffer::resolve() {
    images_ = {findStatus()};
    stale_ = false;
    resolvedRevisionSum_ = revisionSum();
    if (!images_.isComplete()) return;

    raster::Target& target = images_.target;
    for (const Attachment& attached : attachments_) {
        if (!attached.owner) continue;
        target.width = attached.level().extent.width;
        target.height = attached.level().extent.height;
        target.samples = std::max(attached.samples(), 1);
    }
    images_.firstColor = attachments_[0].image();
    target.depth = attachments_[kDepthPoint].image();
    target.stencil = attachments_[kStencilPoint].image();
    for (int output = 0; output < kMaxColorAttachments; ++output) {
        const std::optional<int> point = drawBuffers_[output];
        const raster::ImageRef image = point ? attachments_[*point].image() : nullptr;
        // An image that is attached twice takes only its first output.
        if (std::count(target.colors.begin(), target.colors.end(), image) == 0) target.colors[output] = image;
    }
}

}  // namespace tessera::gl
