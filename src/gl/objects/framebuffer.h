#pragma once

#include <array>
#include <optional>

#include "gl/limits.h"
#include "gl/objects/image_owner.h"
#include "raster/state.h"

namespace tessera::gl {

// Attachment points are numbered with the colours first.
constexpr int kDepthPoint = kMaxColorAttachments;
constexpr int kStencilPoint = kDepthPoint + 1;
constexpr int kAttachmentPoints = kStencilPoint + 1;

// The colour attachment point that each output goes to, if any. A drawable's one buffer is point 0.
using DrawBuffers = std::array<std::optional<int>, kMaxColorAttachments>;

struct Attachment {
    GLenum type = GL_NONE;              // Or GL_TEXTURE or GL_RENDERBUFFER.
    std::shared_ptr<ImageOwner> owner;  // Null for GL_NONE.
    LevelIndex index;
    int slice = 0;
    int textureSamples = 0;

    const Level& level() const { return owner->level(index); }
    // Null for GL_NONE. Otherwise the attachment must be complete.
    raster::ImageRef image() const { return owner ? level().slices[slice] : nullptr; }
    int samples() const;

    bool operator==(const Attachment&) const = default;
};

// What a framebuffer amounts to. It has images only if it is complete.
struct FramebufferImages {
    GLenum status = GL_FRAMEBUFFER_UNDEFINED_OES;
    raster::Target target;
    raster::ImageRef firstColor;  // What is read, whatever the draw buffers are.

    bool isComplete() const { return status == GL_FRAMEBUFFER_COMPLETE; }
};

class Framebuffer : public Object {
public:
    using Object::Object;

    const Attachment& attachment(int point) const { return attachments_[point]; }
    void attach(int point, Attachment attachment);
    void detachEverywhere(const ImageOwner& owner);

    const DrawBuffers& drawBuffers() const { return drawBuffers_; }
    void setDrawBuffers(const DrawBuffers& buffers);

    const FramebufferImages& images() {
        if (stale_ || revisionSum() != resolvedRevisionSum_) resolve();
        return images_;
    }

private:
    // Revisions only grow, so their sum changes whenever any of them does.
    uint64_t revisionSum() const {
        uint64_t sum = 0;
        for (const Attachment& attached : attachments_)
            sum += attached.owner ? attached.owner->revision() : 0;
        return sum;
    }
    GLenum findStatus() const;
    void resolve();

    std::array<Attachment, kAttachmentPoints> attachments_;
    DrawBuffers drawBuffers_{0};
    FramebufferImages images_;
    bool stale_ = true;
    uint64_t resolvedRevisionSum_ = 0;
};

}  // namespace tessera::gl
