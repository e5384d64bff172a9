#include "gl/formats.h"

#include "gl/enums.h"

namespace tessera::gl {
namespace {

using raster::Channels;
using raster::Compression;
using raster::Format;
using raster::PixelType;
using enum InternalFormat::Use;

constexpr int kSampled = kTexImage | kCopyTexImage | kTexStorage;
constexpr int kTarget = kRenderbuffer | kRenderable;
constexpr int kS3tc = kCompressedTexImage | kTexImage | kTexStorage;
constexpr GLenum kByte = GL_UNSIGNED_BYTE;
constexpr GLenum kHalf = GL_HALF_FLOAT_OES;

// A search takes the first row that fits.
// clang-format off
constexpr InternalFormat kFormats[] = {
    {GL_RGBA8_OES,      GL_RGBA,     kByte,                     0,     Format::Rgba8,  kSampled | kTarget},
    {GL_RGB8_OES,       GL_RGB,      kByte,                     0,     Format::Rgb8,   kSampled | kTarget},
    {GL_RGBA4,          GL_RGBA,     GL_UNSIGNED_SHORT_4_4_4_4, kByte, Format::Rgba4,  kSampled | kTarget},
    {GL_RGB5_A1,        GL_RGBA,     GL_UNSIGNED_SHORT_5_5_5_1, kByte, Format::Rgb5A1, kSampled | kTarget},
    {GL_RGB565,         GL_RGB,      GL_UNSIGNED_SHORT_5_6_5,   kByte, Format::Rgb565, kSampled | kTarget},
    {GL_RG8_EXT,        GL_RG_EXT,   kByte,                     0,     Format::Rg8,    kSampled | kTarget},
    {GL_R8_EXT,         GL_RED_EXT,  kByte,                     0,     Format::R8,     kSampled | kTarget},
    {GL_BGRA8_EXT,      GL_BGRA_EXT, kByte,                     0,     Format::Bgra8,  kSampled | kTarget},
    {GL_BGRA_EXT,       GL_BGRA_EXT, kByte,                     0,     Format::Bgra8,  kTarget},

    {GL_ALPHA8_OES,            GL_ALPHA,           kByte, 0, Format::Alpha8,          kSampled},
    {GL_LUMINANCE8_OES,        GL_LUMINANCE,       kByte, 0, Format::Luminance8,      kSampled},
    {GL_LUMINANCE8_ALPHA8_OES, GL_LUMINANCE_ALPHA, kByte, 0, Format::LuminanceAlpha8, kSampled},
    {GL_LUMINANCE4_ALPHA4_OES, GL_LUMINANCE_ALPHA, kByte, 0, Format::LuminanceAlpha8, kTexImage | kCopyTexImage},

    {GL_SRGB8_ALPHA8_EXT, GL_SRGB_ALPHA_EXT, kByte, 0, Format::Srgb8Alpha8, kTexStorage | kTarget},
    {GL_NONE,             GL_SRGB_EXT,       kByte, 0, Format::Srgb8,       0},

    // EXT_color_buffer_half_float makes three channels renderable only under their sized name.
    {GL_NONE,                   GL_RGB,             kHalf, 0, Format::Rgb16F,            0},
    {GL_RGB16F_EXT,             GL_RGB,             kHalf, 0, Format::Rgb16F,            kTexStorage | kTarget},
    {GL_RGBA16F_EXT,            GL_RGBA,            kHalf, 0, Format::Rgba16F,           kTexStorage | kTarget},
    {GL_RG16F_EXT,              GL_RG_EXT,          kHalf, 0, Format::Rg16F,             kTexStorage | kTarget},
    {GL_R16F_EXT,               GL_RED_EXT,         kHalf, 0, Format::R16F,              kTexStorage | kTarget},
    {GL_ALPHA16F_EXT,           GL_ALPHA,           kHalf, 0, Format::Alpha16F,          kTexStorage},
    {GL_LUMINANCE16F_EXT,       GL_LUMINANCE,       kHalf, 0, Format::Luminance16F,      kTexStorage},
    {GL_LUMINANCE_ALPHA16F_EXT, GL_LUMINANCE_ALPHA, kHalf, 0, Format::LuminanceAlpha16F, kTexStorage},

    {GL_RGBA32F_EXT,            GL_RGBA,            GL_FLOAT, 0, Format::Rgba32F,           kTexStorage},
    {GL_RGB32F_EXT,             GL_RGB,             GL_FLOAT, 0, Format::Rgb32F,            kTexStorage},
    {GL_RG32F_EXT,              GL_RG_EXT,          GL_FLOAT, 0, Format::Rg32F,             kTexStorage | kRenderable},
    {GL_R32F_EXT,               GL_RED_EXT,         GL_FLOAT, 0, Format::R32F,              kTexStorage | kRenderable},
    {GL_ALPHA32F_EXT,           GL_ALPHA,           GL_FLOAT, 0, Format::Alpha32F,          kTexStorage},
    {GL_LUMINANCE32F_EXT,       GL_LUMINANCE,       GL_FLOAT, 0, Format::Luminance32F,      kTexStorage},
    {GL_LUMINANCE_ALPHA32F_EXT, GL_LUMINANCE_ALPHA, GL_FLOAT, 0, Format::LuminanceAlpha32F, kTexStorage},

    {GL_DEPTH_COMPONENT16,     GL_DEPTH_COMPONENT,   GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, Format::Depth16, kTexImage | kTexStorage | kTarget},
    {GL_DEPTH_COMPONENT24_OES, GL_DEPTH_COMPONENT,   GL_UNSIGNED_INT,          0, Format::Depth24,         kTexImage | kTexStorage | kTarget},
    {GL_DEPTH_COMPONENT32_OES, GL_DEPTH_COMPONENT,   GL_UNSIGNED_INT,          0, Format::Depth24,         kTexStorage | kRenderable},
    {GL_DEPTH24_STENCIL8_OES,  GL_DEPTH_STENCIL_OES, GL_UNSIGNED_INT_24_8_OES, 0, Format::Depth24Stencil8, kTexImage | kTexStorage | kTarget},
    {GL_STENCIL_INDEX8,        GL_NONE,              GL_NONE,                  0, Format::Stencil8,        kTarget},

    {GL_ETC1_RGB8_OES,                 GL_RGB,  GL_NONE, 0, Format::Rgb8,  kCompressedTexImage, Compression::Etc1},
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT,  GL_RGB,  GL_NONE, 0, Format::Rgb8,  kS3tc, Compression::Dxt1},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_RGBA, GL_NONE, 0, Format::Rgba8, kS3tc, Compression::Dxt1Alpha},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_RGBA, GL_NONE, 0, Format::Rgba8, kS3tc, Compression::Dxt3},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_RGBA, GL_NONE, 0, Format::Rgba8, kS3tc, Compression::Dxt5},

    // Only a window system makes these.
    {GL_RGB8_OES,         GL_RGB,            kByte,                   0, Format::Bgr8,        kRenderable},
    {GL_RGB565,           GL_RGB,            GL_UNSIGNED_SHORT_5_6_5, 0, Format::Bgr565,      kRenderable},
    {GL_SRGB8_ALPHA8_EXT, GL_SRGB_ALPHA_EXT, kByte,                   0, Format::Sbgr8Alpha8, kRenderable},
    {GL_NONE,             GL_SRGB_EXT,       kByte,                   0, Format::Sbgr8,       0},
};
// clang-format on

constexpr Token<Channels> kChannels[] = {
    {GL_RGBA, Channels::Rgba},
    {GL_RGB, Channels::Rgb},
    {GL_BGRA_EXT, Channels::Bgra},
    {GL_RG_EXT, Channels::Rg},
    {GL_RED_EXT, Channels::Red},
    {GL_ALPHA, Channels::Alpha},
    {GL_LUMINANCE, Channels::Luminance},
    {GL_LUMINANCE_ALPHA, Channels::LuminanceAlpha},
    {GL_SRGB_ALPHA_EXT, Channels::Rgba},
    {GL_SRGB_EXT, Channels::Rgb},
    {GL_DEPTH_COMPONENT, Channels::Depth},
    {GL_DEPTH_STENCIL_OES, Channels::DepthStencil},
};

constexpr Token<PixelType> kPixelTypes[] = {
    {GL_UNSIGNED_BYTE, PixelType::Uint8},
    {GL_UNSIGNED_SHORT, PixelType::Uint16},
    {GL_UNSIGNED_INT, PixelType::Uint32},
    {GL_HALF_FLOAT_OES, PixelType::Half},
    {GL_FLOAT, PixelType::Float},
    {GL_UNSIGNED_SHORT_5_6_5, PixelType::Packed565},
    {GL_UNSIGNED_SHORT_4_4_4_4, PixelType::Packed4444},
    {GL_UNSIGNED_SHORT_5_5_5_1, PixelType::Packed5551},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV_EXT, PixelType::Packed4444Reversed},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT, PixelType::Packed1555Reversed},
    {GL_UNSIGNED_INT_24_8_OES, PixelType::Packed24And8},
};

template <typename Predicate>
const InternalFormat* findFormat(Predicate fits) {
    for (const InternalFormat& format : kFormats) {
        if (fits(format)) return &format;
    }
    return nullptr;
}

bool takesType(const InternalFormat& format, GLenum type) {
    return format.compression || type == format.type || type == format.widerType;
}

}  // namespace

bool InternalFormat::takesFormat(GLenum format) const {
    return compression ? format == GL_RGB || format == GL_RGBA : format == base;
}

std::span<const InternalFormat> allFormats() { return kFormats; }

const InternalFormat* findSizedFormat(GLenum sized, InternalFormat::Use use) {
    return findFormat([&](const InternalFormat& row) { return row.sized == sized && (row.uses & use); });
}

const InternalFormat* findUnsizedFormat(GLenum base, GLenum type) {
    return findFormat([&](const InternalFormat& row) { return row.base == base && row.type == type; });
}

const InternalFormat& formatOf(Format storage) {
    const auto stores = [&](const InternalFormat& row) { return row.storage == storage; };
    const InternalFormat* renderable =
        findFormat([&](const InternalFormat& row) { return stores(row) && (row.uses & kRenderable); });
    return renderable ? *renderable : *findFormat(stores);
}

raster::PixelLayout parseLayout(GLenum format, GLenum type) {
    return {parse(kChannels, format, "format"), parse(kPixelTypes, type, "type")};
}

raster::PixelLayout parseUploadLayout(GLenum format, GLenum type) {
    const raster::PixelLayout layout = parseLayout(format, type);
    if (!findUnsizedFormat(format, type)) {
        fail(GL_INVALID_OPERATION, "type 0x%04X does not go with format 0x%04X", type, format);
    }
    return layout;
}

const InternalFormat& chooseTexImageFormat(GLenum internalFormat, GLenum format, GLenum type) {
    const InternalFormat* chosen = findSizedFormat(internalFormat, kTexImage);
    if (!chosen) {
        if (!findValue(kChannels, internalFormat)) {
            fail(GL_INVALID_VALUE, "internalformat 0x%04X is not a texture format", internalFormat);
        }
        chosen = findUnsizedFormat(internalFormat, type);
    }
    if (!chosen || !chosen->takesFormat(format) || !takesType(*chosen, type)) {
        fail(GL_INVALID_OPERATION, "internalformat 0x%04X does not go with format 0x%04X and type 0x%04X",
             internalFormat, format, type);
    }
    return *chosen;
}

bool hasChannelsFor(Format source, const InternalFormat& destination) {
    const auto& available = raster::infoOf(source).colorBits;
    const auto& needed = destination.info().colorBits;
    for (size_t channel = 0; channel < needed.size(); ++channel) {
        if (needed[channel] && !available[channel]) return false;
    }
    return true;
}

ReadFormat preferredReadFormat(Format source) {
    const InternalFormat& format = formatOf(source);
    return {format.isSrgb() ? GL_RGBA : format.base, format.type};
}

void requireReadable(Format source, GLenum format, GLenum type) {
    const ReadFormat preferred = preferredReadFormat(source);
    if (format == preferred.format && type == preferred.type) return;

    if (formatOf(source).isFloat()) {
        if (format == GL_RGBA && type == GL_FLOAT) return;
    } else {
        const bool reversed =
            type == GL_UNSIGNED_SHORT_4_4_4_4_REV_EXT || type == GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT;
        if (format == GL_RGBA && type == kByte) return;
        if (format == GL_BGRA_EXT && (type == kByte || reversed)) return;
    }
    fail(GL_INVALID_OPERATION, "this colour buffer cannot be read as format 0x%04X and type 0x%04X", format,
         type);
}

}  // namespace tessera::gl
