// Reading pixels, and copying them between framebuffers.
#include <algorithm>
#include <optional>

#include "gl/api/entry.h"
#include "gl/inspect/inspector.h"

namespace tessera::gl::api {
namespace {

using Aspect = raster::Blit::Aspect;

constexpr Token<raster::Filter> kFilters[] = {
    {GL_NEAREST, raster::Filter::Nearest},
    {GL_LINEAR, raster::Filter::Linear},
};

raster::ImageRef colorToRead(Context& context) {
    context.framebuffers.acquire(Access::Read);
    const auto lock = context.lockShared();
    return context.framebuffers.colorToRead();
}

// This waits for rendering, so it leaves the share group unlocked for other contexts.
void readPixels(Context& context, const Box& box, GLenum format, GLenum type, std::optional<GLsizei> capacity,
                void* data) {
    const raster::PixelLayout layout = parseLayout(format, type);
    requireSize(box.width, box.height);
    const raster::ImageRef source = colorToRead(context);
    if (!source) return;
    requireReadable(source->format(), format, type);
    if (box.width == 0 || box.height == 0) return;
    if (capacity && !context.pack.fits(layout, box.width, box.height, *capacity)) {
        fail(GL_INVALID_OPERATION, "bufSize %d is too small for the pixels", *capacity);
    }

    const raster::Rect area =
        raster::Rect::at(box.x, box.y, box.width, box.height).intersect(source->bounds());
    if (area.empty() || !data) return;
    const PixelAddressing rows = context.pack.addressing(layout, box.width);
    std::byte* start = static_cast<std::byte*>(data) +
                       rows.offsetOf(int64_t{area.left} - box.x, int64_t{area.bottom} - box.y);
    context.renderer.queue().readPixels(source, area, {layout, start, rows.stride});
    context.reportFaults();
    if (context.inspector) context.inspector->atRead(source);
}

raster::Rect cornersOf(GLint x0, GLint y0, GLint x1, GLint y1) {
    const auto limit = [](GLint edge) { return std::clamp(edge, -raster::Rect::kFar, raster::Rect::kFar); };
    return {limit(x0), limit(y0), limit(x1), limit(y1)};
}

// The order of the channels in memory is not part of a GL format.
bool haveSameFormat(const raster::Image& a, const raster::Image& b) {
    const raster::FormatInfo& first = raster::infoOf(a.format());
    const raster::FormatInfo& second = raster::infoOf(b.format());
    return first.encoding == second.encoding && first.colorBits == second.colorBits &&
           first.depthBits == second.depthBits && first.stencilBits == second.stencilBits;
}

// One copy for each pair of buffers that the mask names and both framebuffers have.
std::vector<raster::Blit> planBlits(raster::Blit blit, const FramebufferImages& read,
                                    const raster::Target& draw, GLbitfield mask) {
    std::vector<raster::Blit> blits;
    const auto add = [&](Aspect aspect, const raster::ImageRef& source, const raster::ImageRef& destination) {
        if (!source || !destination) return;
        blit.aspect = aspect;
        blit.source = source;
        blit.destination = destination;
        blits.push_back(blit);
    };
    if (mask & GL_COLOR_BUFFER_BIT) {
        for (const raster::ImageRef& color : draw.colors) add(Aspect::Colors, read.firstColor, color);
    }
    if (mask & GL_DEPTH_BUFFER_BIT) add(Aspect::Depth, read.target.depth, draw.depth);
    if (mask & GL_STENCIL_BUFFER_BIT) add(Aspect::Stencil, read.target.stencil, draw.stencil);
    return blits;
}

void blitFramebuffer(Context& context, const raster::Rect& from, const raster::Rect& to, GLbitfield mask,
                     raster::Filter filter) {
    requireBufferBits(mask);
    if (filter != raster::Filter::Nearest && (mask & ~GL_COLOR_BUFFER_BIT)) {
        fail(GL_INVALID_OPERATION, "depth and stencil cannot be filtered");
    }
    const FramebufferImages& read = context.framebuffers.completeImages(Access::Read);
    const raster::Target& draw = context.framebuffers.completeImages(Access::Draw).target;
    const bool multisampled = read.target.samples > 1 || draw.samples > 1;
    if (multisampled && (std::abs(from.width()) != std::abs(to.width()) ||
                         std::abs(from.height()) != std::abs(to.height()))) {
        fail(GL_INVALID_OPERATION, "a multisampled framebuffer cannot be scaled");
    }

    const std::vector<raster::Blit> blits = planBlits(
        {.from = from, .to = to, .scissor = context.fixed.scissorArea(), .filter = filter}, read, draw, mask);
    for (const raster::Blit& blit : blits) {
        const bool converts = blit.aspect == Aspect::Colors && !multisampled;
        if (!converts && !haveSameFormat(*blit.source, *blit.destination)) {
            fail(GL_INVALID_OPERATION,
                 "depth, stencil and multisampled buffers need the same format on both sides");
        }
    }
    if (from.width() == 0 || from.height() == 0 || to.width() == 0 || to.height() == 0) return;
    for (const raster::Blit& blit : blits) context.renderer.queue().blit(blit);
}

}  // namespace

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void* pixels) noexcept {
    enter([&](Context& context) {
        readPixels(context, {x, y, width, height}, format, type, std::nullopt, pixels);
    });
}

void glReadnPixelsEXT(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                      GLsizei bufSize, void* data) noexcept {
    enter([&](Context& context) { readPixels(context, {x, y, width, height}, format, type, bufSize, data); });
}

void glBlitFramebufferNV(GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0,
                         GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter) noexcept {
    enter([&](Context& context) {
        context.framebuffers.acquire(Access::Read);
        context.framebuffers.acquire(Access::Draw);
        const auto lock = context.lockShared();
        blitFramebuffer(context, cornersOf(srcX0, srcY0, srcX1, srcY1), cornersOf(dstX0, dstY0, dstX1, dstY1),
                        mask, parse(kFilters, filter, "filter"));
    });
}

}  // namespace tessera::gl::api
