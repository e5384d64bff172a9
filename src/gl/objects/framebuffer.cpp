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

void Framebuffer::setDrawBuffers(DrawBuffers buffers) {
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
    for (int point = 0; point < kAttachmentPoints; ++point) {
        const Attachment& attached = attachments_[point];
        if (!attached.owner) continue;
        const raster::ImageRef& image = attached.level().slices[attached.slice];
        target.width = image->width();
        target.height = image->height();
        target.samples = std::max(attached.samples(), 1);

        if (point == 0) images_.firstColor = image;
        if (point == kDepthPoint) {
            target.depth = image;
        } else if (point == kStencilPoint) {
            target.stencil = image;
        } else if (drawBuffers_[point] &&
                   std::count(target.colors.begin(), target.colors.end(), image) == 0) {
            // An image that is attached twice takes only its first output.
            target.colors[point] = image;
        }
    }
}

}  // namespace tessera::gl
