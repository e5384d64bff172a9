// The formats that images have. Every format is stored as one or more planes of 32-bit words, so
// that tiles, clears and texel fetches each need only one shape of code.
#pragma once

#include <array>
#include <cstdint>

namespace tessera::raster {

// clang-format off
enum class Format : uint8_t {
    // One plane, a byte for each channel. Narrower channels are rounded to their own precision, then widened.
    Rgba8, Rgb8, Bgra8, Bgr8, Rg8, R8, Alpha8, Luminance8, LuminanceAlpha8,
    Rgb565, Bgr565, Rgba4, Rgb5A1, Srgb8Alpha8, Srgb8, Sbgr8Alpha8, Sbgr8,
    // A plane for each two channels.
    Rgba16F, Rgb16F, Rg16F, R16F, Alpha16F, Luminance16F, LuminanceAlpha16F,
    // A plane for each channel.
    Rgba32F, Rgb32F, Rg32F, R32F, Alpha32F, Luminance32F, LuminanceAlpha32F,
    // Depth is plane 0 and stencil the last plane, each an unsigned integer in the word's low bits.
    Depth16, Depth24, Depth24Stencil8, Stencil8,
};
// clang-format on

enum class Encoding : uint8_t { Unorm, Srgb, Half, Float, DepthStencil };

// How much of a texel one colour channel takes up.
constexpr uint8_t slotBitsOf(Encoding encoding) {
    return encoding == Encoding::Float ? 32 : encoding == Encoding::Half ? 16 : 8;
}

constexpr int kMaxPlanes = 4;

struct FormatInfo {
    Encoding encoding;
    uint8_t planes;
    std::array<uint8_t, 4> colorBits;  // Red, green, blue, alpha. Luminance counts as red alone.
    bool luminance;
    uint8_t depthBits;
    uint8_t stencilBits;
    // Which byte, half or word of the texel holds each channel, counting across planes; kNoSlot if none.
    // Byte formats keep alpha in byte 3, and two channels in bytes 0 and 2 or 1 and 3, which filter as one.
    std::array<uint8_t, 4> slots;

    static constexpr uint8_t kNoSlot = 0xff;

    bool stores(int channel) const { return slots[channel] != kNoSlot; }
    bool isFloatingPoint() const { return encoding == Encoding::Half || encoding == Encoding::Float; }
    // Whether every channel is a linear byte that uses all 8 bits.
    bool hasPlainBytes() const;
};

const FormatInfo& infoOf(Format format);

}  // namespace tessera::raster
