// The one table of GL's image formats, which drives uploads, rendering and read-back.
#pragma once

#include <optional>
#include <span>

#include "gl/entry_points.h"
#include "raster/format.h"
#include "raster/pixels/compressed.h"
#include "raster/pixels/transfer.h"

namespace tessera::gl {

struct InternalFormat {
    // The first five say which calls accept `sized` as their internal format.
    enum Use : uint8_t {
        kTexImage = 1,
        kCopyTexImage = 2,
        kCompressedTexImage = 4,
        kTexStorage = 8,
        kRenderbuffer = 16,
        kRenderable = 32,
    };

    GLenum sized;
    GLenum base;       // The `format` of its pixels, and its unsized name.
    GLenum type;       // With `base`, this chooses the format where no size is given.
    GLenum widerType;  // Another type that glTexImage accepts with `sized`.
    raster::Format storage;
    int uses;
    std::optional<raster::Compression> compression;

    const raster::FormatInfo& info() const { return raster::infoOf(storage); }
    bool isColor() const { return info().encoding != raster::Encoding::DepthStencil; }
    bool isSrgb() const { return info().encoding == raster::Encoding::Srgb; }
    bool isFloat() const { return info().isFloatingPoint(); }
    // Whether pixels of this `format` can be uploaded to it.
    bool takesFormat(GLenum format) const;
    // Whether a level can be changed without being specified again.
    bool isEditable() const { return compression != raster::Compression::Etc1; }
};

std::span<const InternalFormat> allFormats();

// These return null if there is no such format.
const InternalFormat* findSizedFormat(GLenum sized, InternalFormat::Use use);
const InternalFormat* findUnsizedFormat(GLenum base, GLenum type);

// What GL calls an image that came from a window system or from an EGLImage.
const InternalFormat& formatOf(raster::Format storage);

// Fails with GL_INVALID_ENUM for a token that is no pixel format or type. Any pair of the two passes.
raster::PixelLayout parseLayout(GLenum format, GLenum type);

// Fails for a format and a type that no texture is specified with.
raster::PixelLayout parseUploadLayout(GLenum format, GLenum type);

// The format that glTexImage gives a level; fails for a combination that is not accepted.
const InternalFormat& chooseTexImageFormat(GLenum internalFormat, GLenum format, GLenum type);

// Whether a colour buffer has every channel that a copy into `destination` takes from it.
bool hasChannelsFor(raster::Format source, const InternalFormat& destination);

struct ReadFormat {
    GLenum format;
    GLenum type;
};

// GL_IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE for a colour buffer.
ReadFormat preferredReadFormat(raster::Format source);

// Fails for a format and a type that glReadPixels does not give from this colour buffer.
void requireReadable(raster::Format source, GLenum format, GLenum type);

}  // namespace tessera::gl
