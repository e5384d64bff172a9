#pragma once

#include "gl/embedding.h"
#include "gl/enums.h"
#include "gl/objects/framebuffer.h"

namespace tessera::gl {

enum class Access : uint8_t { Draw, Read };

inline constexpr Token<Access> kFramebufferTargets[] = {
    {GL_FRAMEBUFFER, Access::Draw},
    {GL_DRAW_FRAMEBUFFER_NV, Access::Draw},
    {GL_READ_FRAMEBUFFER_NV, Access::Read},
};

// Framebuffer 0, before glDrawBuffers has given its target a colour image.
FramebufferImages imagesOf(const DrawableBuffers& buffers);

// A context's framebuffer objects, its drawables, and which of them it draws to and reads from.
class FramebufferBindings {
public:
    NameTable<Framebuffer>& names() { return names_; }

    // Null for framebuffer 0.
    Framebuffer* bound(Access access) const { return sideOf(access).framebuffer; }
    void bind(Access access, Framebuffer* framebuffer) { sideOf(access).framebuffer = framebuffer; }
    void unbindEverywhere(const Framebuffer& framebuffer);
    void detachFromBound(const ImageOwner& owner);

    DrawBuffers drawBuffers() const;
    void setDrawBuffers(const DrawBuffers& buffers);

    void setDrawables(Drawable* draw, Drawable* read);
    void releaseDrawableBuffers();

    // Comes before images(). It may call the window system, so the share group must not be locked.
    void acquire(Access access) {
        const Side& side = sideOf(access);
        if (!side.framebuffer && !side.acquired) acquireDrawable(access);
    }

    // For these the share group must be locked. The second fails unless the framebuffer is complete.
    const FramebufferImages& images(Access access) {
        Side& side = sideOf(access);
        return side.framebuffer ? side.framebuffer->images() : side.drawableImages;
    }
    const FramebufferImages& completeImages(Access access) {
        const FramebufferImages& result = images(access);
        if (!result.isComplete()) failIncomplete(access, result.status);
        return result;
    }
    // Fails unless there is a colour buffer to read. Null if the drawable has no pixels.
    const raster::ImageRef& colorToRead();

private:
    struct Side {
        Framebuffer* framebuffer = nullptr;  // Deleting a framebuffer unbinds it, so it is always alive.
        Drawable* drawable = nullptr;
        bool acquired = false;
        FramebufferImages drawableImages;
    };

    Side& sideOf(Access access) { return sides_[static_cast<size_t>(access)]; }
    const Side& sideOf(Access access) const { return sides_[static_cast<size_t>(access)]; }
    void acquireDrawable(Access access);
    void applyDrawableDrawBuffer();
    [[noreturn]] static void failIncomplete(Access access, GLenum status);

    NameTable<Framebuffer> names_;
    std::array<Side, 2> sides_;
    DrawBuffers drawableDrawBuffers_{0};
};

}  // namespace tessera::gl
