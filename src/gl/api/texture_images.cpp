// The calls that give a texture its levels and their pixels.
#include <algorithm>

#include "gl/api/entry.h"

namespace tessera::gl::api {
namespace {

constexpr int kBlockSize = 4;  // Of every compressed format, in texels each way.
constexpr raster::PixelLayout kRgbaBytes{raster::Channels::Rgba, raster::PixelType::Uint8};

// The level that a call names.
struct Destination {
    Texture& texture;
    LevelIndex index;

    Destination(Context& context, FaceTarget target, GLint level)
        : texture(*context.textures.bound(target.target)), index(target.indexOf(level)) {}
};

Destination level2D(Context& context, GLenum target, GLint level) {
    return {context, FaceTarget::parse2D(target, "target"), level};
}

Destination level3D(Context& context, GLenum target, GLint level) {
    return {context, FaceTarget::parse3D(target, "target"), level};
}

// A box of texels in a level.
struct Region {
    int x = 0;
    int y = 0;
    int z = 0;
    Extent extent;

    raster::Rect area() const { return raster::Rect::at(x, y, extent.width, extent.height); }
};

struct ClientPixels {
    GLenum format;
    GLenum type;
    const void* data;
};

struct CompressedPixels {
    GLenum format;
    GLsizei size;
    const void* data;
};

void requireMutable(const Texture& texture) {
    if (texture.isImmutable()) fail(GL_INVALID_OPERATION, "texture %u has immutable storage", texture.name);
}

void requireLevelSize(const Destination& to, Extent extent, GLint border) {
    const int largest = maxSizeOf(to.texture.target()) >> to.index.level;
    requireInRange("width", extent.width, 0, largest);
    requireInRange("height", extent.height, 0, largest);
    requireInRange("depth", extent.depth, 0, largest);
    if (border != 0) fail(GL_INVALID_VALUE, "border is %d, not 0", border);
    if (to.texture.target() == TextureTarget::Cube && extent.width != extent.height) {
        fail(GL_INVALID_VALUE, "a cube face of %d x %d is not square", extent.width, extent.height);
    }
}

void requireSpecifiable(const Texture& texture, const InternalFormat& format) {
    requireMutable(texture);
    if (texture.target() == TextureTarget::Volume && (format.compression || !format.isColor())) {
        fail(GL_INVALID_OPERATION, "a 3D texture cannot have a compressed or depth format");
    }
}

bool coversWholeBlocks(int offset, int size, int levelSize) {
    return offset % kBlockSize == 0 && (size % kBlockSize == 0 || offset + size == levelSize);
}

// The level, after checking that it exists and that the region of it can be replaced.
const Level& levelHolding(const Destination& to, const Region& region) {
    const int largest = maxSizeOf(to.texture.target());
    requireInRange("xoffset", region.x, 0, largest);
    requireInRange("yoffset", region.y, 0, largest);
    requireInRange("zoffset", region.z, 0, largest);
    requireSize(region.extent.width, region.extent.height);
    requireNotNegative("depth", region.extent.depth);

    const Level& level = to.texture.level(to.index);
    if (!level.format) fail(GL_INVALID_OPERATION, "level %d has not been specified", to.index.level);
    const Extent size = level.extent;
    if (region.extent.width > size.width - region.x || region.extent.height > size.height - region.y ||
        region.extent.depth > size.depth - region.z) {
        fail(GL_INVALID_VALUE, "the region reaches outside the level's %d x %d x %d texels", size.width,
             size.height, size.depth);
    }
    if (!level.format->isEditable()) fail(GL_INVALID_OPERATION, "an ETC1 level can only be specified anew");
    if (level.format->compression && (!coversWholeBlocks(region.x, region.extent.width, size.width) ||
                                      !coversWholeBlocks(region.y, region.extent.height, size.height))) {
        fail(GL_INVALID_OPERATION, "the region does not consist of whole compressed blocks");
    }
    return level;
}

std::vector<std::byte> readRgba(raster::Queue& queue, const raster::ImageRef& image,
                                const raster::Rect& area) {
    std::vector<std::byte> rgba(size_t{4} * area.width() * area.height());
    queue.readPixels(image, area, {kRgbaBytes, rgba.data(), ptrdiff_t{4} * area.width()});
    return rgba;
}

void writeRgba(raster::Queue& queue, const raster::ImageRef& image, const raster::Rect& area,
               std::span<const std::byte> rgba) {
    queue.writePixels(image, area, {kRgbaBytes, rgba.data(), ptrdiff_t{4} * area.width()});
}

// What DXT1 with alpha makes of pixels: each is opaque, or else transparent black.
std::vector<std::byte> withOneBitAlpha(raster::Queue& queue, const raster::SourcePixels& pixels,
                                       Extent extent) {
    const auto image = std::make_shared<raster::Image>(raster::Format::Rgba8, extent.width, extent.height);
    queue.writePixels(image, image->bounds(), pixels);
    std::vector<std::byte> rgba = readRgba(queue, image, image->bounds());
    for (auto pixel = rgba.begin(); pixel != rgba.end(); pixel += 4) {
        if (pixel[3] < std::byte{0x80}) {
            std::fill_n(pixel, 4, std::byte{0});
        } else {
            pixel[3] = std::byte{0xff};
        }
    }
    return rgba;
}

// Compressed levels are kept decoded, so pixels for one need not be encoded.
void upload(Context& context, const Level& level, const Region& region, raster::PixelLayout layout,
            const void* data) {
    if (!data || region.extent.empty()) return;
    raster::Queue& queue = context.renderer.queue();
    const PixelAddressing rows = context.unpack.addressing(layout, region.extent.width);
    for (int slice = 0; slice < region.extent.depth; ++slice) {
        const std::byte* start =
            static_cast<const std::byte*>(data) + rows.offsetOf(0, int64_t{slice} * region.extent.height);
        const raster::SourcePixels pixels{layout, start, rows.stride};
        const raster::ImageRef& image = level.slices[region.z + slice];
        if (level.format->compression == raster::Compression::Dxt1Alpha) {
            writeRgba(queue, image, region.area(), withOneBitAlpha(queue, pixels, region.extent));
        } else {
            queue.writePixels(image, region.area(), pixels);
        }
    }
}

void texImage(Context& context, const Destination& to, GLenum internalFormat, Extent extent, GLint border,
              const ClientPixels& pixels) {
    const raster::PixelLayout layout = parseUploadLayout(pixels.format, pixels.type);
    requireLevelSize(to, extent, border);
    const InternalFormat& format = chooseTexImageFormat(internalFormat, pixels.format, pixels.type);
    requireSpecifiable(to.texture, format);
    if (format.compression && to.texture.target() != TextureTarget::Flat) {
        fail(GL_INVALID_OPERATION, "only a 2D texture can be compressed from pixels");
    }

    Level level = Level::allocate(format, extent);
    upload(context, level, {.extent = extent}, layout, pixels.data);
    to.texture.specify(context.renderer.queue(), to.index, std::move(level));
}

void texSubImage(Context& context, const Destination& to, const Region& region, const ClientPixels& pixels) {
    const raster::PixelLayout layout = parseUploadLayout(pixels.format, pixels.type);
    const Level& level = levelHolding(to, region);
    if (!level.format->takesFormat(pixels.format)) {
        fail(GL_INVALID_OPERATION, "format is 0x%04X, but the level has 0x%04X", pixels.format,
             level.format->base);
    }
    upload(context, level, region, layout, pixels.data);
}

const InternalFormat& parseCompressedFormat(GLenum token) {
    const InternalFormat* format = findSizedFormat(token, InternalFormat::kCompressedTexImage);
    if (!format) failEnum("the compressed format", token);
    return *format;
}

void requireCompressedSize(const InternalFormat& format, Extent extent, GLsizei size) {
    const size_t needed =
        raster::compressedSize(*format.compression, extent.width, extent.height) * extent.depth;
    if (size < 0 || static_cast<size_t>(size) != needed) {
        fail(GL_INVALID_VALUE, "imageSize is %d, but these blocks take %zu bytes", size, needed);
    }
}

void uploadBlocks(Context& context, const Level& level, const Region& region,
                  const CompressedPixels& pixels) {
    if (!pixels.data || region.extent.empty()) return;
    const std::span blocks(static_cast<const std::byte*>(pixels.data), pixels.size);
    writeRgba(
        context.renderer.queue(), level.slices.front(), region.area(),
        raster::decompress(*level.format->compression, blocks, region.extent.width, region.extent.height));
}

void compressedTexImage(Context& context, const Destination& to, Extent extent, GLint border,
                        const CompressedPixels& pixels) {
    const InternalFormat& format = parseCompressedFormat(pixels.format);
    requireLevelSize(to, extent, border);
    requireSpecifiable(to.texture, format);
    requireCompressedSize(format, extent, pixels.size);

    Level level = Level::allocate(format, extent);
    uploadBlocks(context, level, {.extent = extent}, pixels);
    to.texture.specify(context.renderer.queue(), to.index, std::move(level));
}

void compressedTexSubImage(Context& context, const Destination& to, const Region& region,
                           const CompressedPixels& pixels) {
    const InternalFormat& format = parseCompressedFormat(pixels.format);
    const Level& level = levelHolding(to, region);
    if (level.format != &format)
        fail(GL_INVALID_OPERATION, "format 0x%04X is not the level's", pixels.format);
    requireCompressedSize(format, region.extent, pixels.size);
    uploadBlocks(context, level, region, pixels);
}

void requireCopyable(const raster::ImageRef& source, const InternalFormat& format) {
    if (format.compression || !format.isColor()) {
        fail(GL_INVALID_OPERATION, "a compressed or depth texture cannot take pixels from the framebuffer");
    }
    if (source && !hasChannelsFor(source->format(), format)) {
        fail(GL_INVALID_OPERATION, "the texture has a channel that the read framebuffer lacks");
    }
}

void copy(Context& context, const raster::ImageRef& source, GLint x, GLint y, const Level& level,
          const Region& region) {
    if (!source) return;
    const raster::Rect from =
        raster::Rect::at(x, y, region.extent.width, region.extent.height).intersect(source->bounds());
    if (from.empty()) return;
    const raster::Rect to = from.moved(region.x - x, region.y - y);
    raster::Queue& queue = context.renderer.queue();
    if (formatOf(source->format()).isSrgb() == level.format->isSrgb()) {
        queue.blit({source, from, level.slices[region.z], to});
    } else {
        // A copy is a read and an upload, which keep the stored values. A blit would convert them.
        writeRgba(queue, level.slices[region.z], to, readRgba(queue, source, from));
    }
}

const InternalFormat& chooseCopyFormat(GLenum internalFormat) {
    const InternalFormat* format = findSizedFormat(internalFormat, InternalFormat::kCopyTexImage);
    if (!format) format = findUnsizedFormat(internalFormat, GL_UNSIGNED_BYTE);
    if (format) return *format;
    if (internalFormat == GL_DEPTH_COMPONENT || internalFormat == GL_DEPTH_STENCIL_OES) {
        fail(GL_INVALID_OPERATION, "depth cannot be copied into a texture");
    }
    failEnum("internalformat", internalFormat);
}

void copyTexSubImage(Context& context, const Destination& to, const Region& region, GLint x, GLint y) {
    const raster::ImageRef& source = context.framebuffers.colorToRead();
    const Level& level = levelHolding(to, region);
    requireCopyable(source, *level.format);
    copy(context, source, x, y, level, region);
}

void texStorage(Context& context, GLenum target, GLsizei levels, GLenum internalFormat, Extent extent) {
    const InternalFormat* format = findSizedFormat(internalFormat, InternalFormat::kTexStorage);
    if (!format) failEnum("internalformat", internalFormat);
    const Destination to(context, {parse(kTextureTargets, target, "target")}, 0);
    requireLevelSize(to, extent, 0);
    if (extent.empty() || levels < 1) fail(GL_INVALID_VALUE, "levels and each size must be at least 1");
    if (levels != 1 && levels != extent.levelCount()) {
        fail(GL_INVALID_OPERATION, "levels is %d, but must be 1 or the full %d", levels, extent.levelCount());
    }
    if (to.texture.name == 0) fail(GL_INVALID_OPERATION, "the default texture is bound");
    requireSpecifiable(to.texture, *format);
    to.texture.allocateImmutable(*format, extent, levels);
}

}  // namespace

void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void* pixels) noexcept {
    enterShared([&](Context& context) {
        texImage(context, level2D(context, target, level), internalformat, {width, height}, border,
                 {format, type, pixels});
    });
}

void glTexImage3DOES(GLenum target, GLint level, GLenum internalformat, GLsizei width, GLsizei height,
                     GLsizei depth, GLint border, GLenum format, GLenum type, const void* pixels) noexcept {
    enterShared([&](Context& context) {
        texImage(context, level3D(context, target, level), internalformat, {width, height, depth}, border,
                 {format, type, pixels});
    });
}

void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width, GLsizei height,
                     GLenum format, GLenum type, const void* pixels) noexcept {
    enterShared([&](Context& context) {
        texSubImage(context, level2D(context, target, level), {xoffset, yoffset, 0, {width, height}},
                    {format, type, pixels});
    });
}

void glTexSubImage3DOES(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                        GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type,
                        const void* pixels) noexcept {
    enterShared([&](Context& context) {
        texSubImage(context, level3D(context, target, level),
                    {xoffset, yoffset, zoffset, {width, height, depth}}, {format, type, pixels});
    });
}

void glCompressedTexImage2D(GLenum target, GLint level, GLenum internalformat, GLsizei width, GLsizei height,
                            GLint border, GLsizei imageSize, const void* data) noexcept {
    enterShared([&](Context& context) {
        compressedTexImage(context, level2D(context, target, level), {width, height}, border,
                           {internalformat, imageSize, data});
    });
}

void glCompressedTexImage3DOES(GLenum target, GLint level, GLenum internalformat, GLsizei width,
                               GLsizei height, GLsizei depth, GLint border, GLsizei imageSize,
                               const void* data) noexcept {
    enterShared([&](Context& context) {
        compressedTexImage(context, level3D(context, target, level), {width, height, depth}, border,
                           {internalformat, imageSize, data});
    });
}

void glCompressedTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
                               GLsizei height, GLenum format, GLsizei imageSize, const void* data) noexcept {
    enterShared([&](Context& context) {
        compressedTexSubImage(context, level2D(context, target, level),
                              {xoffset, yoffset, 0, {width, height}}, {format, imageSize, data});
    });
}

void glCompressedTexSubImage3DOES(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint zoffset,
                                  GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                                  GLsizei imageSize, const void* data) noexcept {
    enterShared([&](Context& context) {
        compressedTexSubImage(context, level3D(context, target, level),
                              {xoffset, yoffset, zoffset, {width, height, depth}}, {format, imageSize, data});
    });
}

void glCopyTexImage2D(GLenum target, GLint level, GLenum internalformat, GLint x, GLint y, GLsizei width,
                      GLsizei height, GLint border) noexcept {
    enterFramebuffer(Access::Read, [&](Context& context) {
        const Destination to = level2D(context, target, level);
        const Extent extent{width, height};
        const InternalFormat& format = chooseCopyFormat(internalformat);
        requireLevelSize(to, extent, border);
        const raster::ImageRef& source = context.framebuffers.colorToRead();
        requireCopyable(source, format);
        requireSpecifiable(to.texture, format);

        Level copied = Level::allocate(format, extent);
        copy(context, source, x, y, copied, {.extent = extent});
        to.texture.specify(context.renderer.queue(), to.index, std::move(copied));
    });
}

void glCopyTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint x, GLint y,
                         GLsizei width, GLsizei height) noexcept {
    enterFramebuffer(Access::Read, [&](Context& context) {
        copyTexSubImage(context, level2D(context, target, level), {xoffset, yoffset, 0, {width, height}}, x,
                        y);
    });
}

void glCopyTexSubImage3DOES(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLint zoffset, GLint x,
                            GLint y, GLsizei width, GLsizei height) noexcept {
    enterFramebuffer(Access::Read, [&](Context& context) {
        copyTexSubImage(context, level3D(context, target, level),
                        {xoffset, yoffset, zoffset, {width, height}}, x, y);
    });
}

void glTexStorage2DEXT(GLenum target, GLsizei levels, GLenum internalformat, GLsizei width,
                       GLsizei height) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("target", target, {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP});
        texStorage(context, target, levels, internalformat, {width, height});
    });
}

void glTexStorage3DEXT(GLenum target, GLsizei levels, GLenum internalformat, GLsizei width, GLsizei height,
                       GLsizei depth) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("target", target, {GL_TEXTURE_3D_OES});
        texStorage(context, target, levels, internalformat, {width, height, depth});
    });
}

void glEGLImageTargetTexture2DOES(GLenum target, GLeglImageOES image) noexcept {
    enter([&](Context& context) {
        requireOneOf("target", target, {GL_TEXTURE_2D, GL_TEXTURE_EXTERNAL_OES});
        Level level = Level::borrow(resolveEglImage(context, image));
        if (level.format->base == GL_NONE) fail(GL_INVALID_OPERATION, "a stencil image cannot be a texture");

        const auto lock = context.lockShared();
        Texture& texture = *context.textures.bound(parse(kTextureTargets, target, "target"));
        requireMutable(texture);
        texture.replaceLevels({std::move(level)});
    });
}

}  // namespace tessera::gl::api
