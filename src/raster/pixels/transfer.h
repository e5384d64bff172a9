// Conversion between images and pixels as programs lay them out in their own memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "raster/image.h"

namespace tessera::raster {

enum class Channels : uint8_t {
    Rgba,
    Bgra,
    Rgb,
    Rg,
    Red,
    Alpha,
    Luminance,
    LuminanceAlpha,
    Depth,
    DepthStencil
};

// The packed types put the first channel in the highest bits, or in the lowest if they say Reversed.
// clang-format off
enum class PixelType : uint8_t {
    Uint8, Uint16, Uint32, Half, Float,
    Packed565, Packed4444, Packed5551, Packed4444Reversed, Packed1555Reversed, Packed24And8,
};
// clang-format on

// sRGB values cross as they are, with no conversion to or from linear.
struct PixelLayout {
    Channels channels = Channels::Rgba;
    PixelType type = PixelType::Uint8;

    bool operator==(const PixelLayout&) const = default;
};

int bytesPerPixel(PixelLayout layout);

// Rows of pixels, bottom row first, at any alignment. Only the pixels' own bytes are ever touched.
template <typename Byte>
struct PixelRows {
    PixelLayout layout;
    Byte* data = nullptr;
    ptrdiff_t stride = 0;  // Bytes from one row to the next. May be negative.
};
using SourcePixels = PixelRows<const std::byte>;
using DestinationPixels = PixelRows<std::byte>;

// These touch the image's words at once, so they are for the Queue, which knows when that is safe.
// `area` lies inside the image. Threads may work on different rows of one image together.
void unpackPixels(const SourcePixels& from, Image& to, const Rect& area);
void packPixels(const Image& from, const Rect& area, const DestinationPixels& to);

}  // namespace tessera::raster
