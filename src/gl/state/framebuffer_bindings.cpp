#include "gl/state/framebuffer_bindings.h"

namespace tessera::gl {
namespace {

const char* explain(GLenum status) {
    switch (status) {
        case GL_FRAMEBUFFER_UNDEFINED_OES: return "it is framebuffer 0, and the context has no surface";
        case GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT: return "nothing is attached to it";
        case GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS: return "its attachments differ in size";
        case GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE_EXT:
            return "its attachments differ in their number of samples";
        default: return "an attachment is empty, or has a format that cannot be rendered to at that point";
    }
}

}  // namespace

FramebufferImages imagesOf(const DrawableBuffers& buffers) {
    FramebufferImages images{GL_FRAMEBUFFER_COMPLETE};
    if (!buffers.color) return images;

    images.firstColor = buffers.color;
    images.target.width = buffers.color->width();
    images.target.height = buffers.color->height();
    images.target.samples = buffers.samples;
    if (buffers.depthStencil) {
        const raster::FormatInfo& info = raster::infoOf(buffers.depthStencil->format());
        if (info.depthBits) images.target.depth = buffers.depthStencil;
        if (info.stencilBits) images.target.stencil = buffers.depthStencil;
    }
    return images;
}

void FramebufferBindings::unbindEverywhere(const Framebuffer& framebuffer) {
    for (Side& side : sides_) {
        if (side.framebuffer == &framebuffer) side.framebuffer = nullptr;
    }
}

void FramebufferBindings::detachFromBound(const ImageOwner& owner) {
    for (const Side& side : sides_) {
        if (side.framebuffer) side.framebuffer->detachEverywhere(owner);
    }
}

DrawBuffers FramebufferBindings::drawBuffers() const {
    const Side& side = sideOf(Access::Draw);
    if (side.framebuffer) return side.framebuffer->drawBuffers();
    return side.drawable ? drawableDrawBuffers_ : DrawBuffers{};
}

void FramebufferBindings::setDrawBuffers(const DrawBuffers& buffers) {
    if (Framebuffer* framebuffer = bound(Access::Draw)) {
        framebuffer->setDrawBuffers(buffers);
    } else {
        drawableDrawBuffers_ = buffers;
        applyDrawableDrawBuffer();
    }
}

void FramebufferBindings::setDrawables(Drawable* draw, Drawable* read) {
    sideOf(Access::Draw).drawable = draw;
    sideOf(Access::Read).drawable = read;
    releaseDrawableBuffers();
}

void FramebufferBindings::releaseDrawableBuffers() {
    for (Side& side : sides_) {
        side.acquired = false;
        side.drawableImages = {};
    }
}

const raster::ImageRef& FramebufferBindings::colorToRead() {
    const raster::ImageRef& color = completeImages(Access::Read).firstColor;
    if (!color && bound(Access::Read))
        fail(GL_INVALID_OPERATION, "the read framebuffer has no colour attachment 0");
    return color;
}

void FramebufferBindings::acquireDrawable(Access access) {
    Drawable* drawable = sideOf(access).drawable;
    const FramebufferImages acquired = drawable ? imagesOf(drawable->acquireBuffers()) : FramebufferImages{};
    for (Side& side : sides_) {
        if (side.drawable != drawable) continue;
        side.drawableImages = acquired;
        side.acquired = true;
    }
    applyDrawableDrawBuffer();
}

void FramebufferBindings::applyDrawableDrawBuffer() {
    FramebufferImages& drawn = sideOf(Access::Draw).drawableImages;
    drawn.target.colors[0] = drawableDrawBuffers_[0] ? drawn.firstColor : nullptr;
}

void FramebufferBindings::failIncomplete(Access access, GLenum status) {
    fail(GL_INVALID_FRAMEBUFFER_OPERATION, "the %s framebuffer is incomplete: %s",
         access == Access::Draw ? "draw" : "read", explain(status));
}

}  // namespace tessera::gl
