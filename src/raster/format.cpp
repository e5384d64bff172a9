#include "raster/format.h"

#include <algorithm>
#include <cstddef>

namespace tessera::raster {
namespace {

using Bits = std::array<uint8_t, 4>;
using Slots = std::array<uint8_t, 4>;

constexpr uint8_t kNone = FormatInfo::kNoSlot;
constexpr Slots kRgba{0, 1, 2, 3};
constexpr Slots kRgb{0, 1, 2, kNone};
constexpr Slots kBgra{2, 1, 0, 3};
constexpr Slots kBgr{2, 1, 0, kNone};
constexpr Slots kRg{0, 1, kNone, kNone};
constexpr Slots kRed{0, kNone, kNone, kNone};
constexpr Slots kAlpha{kNone, kNone, kNone, 0};
constexpr Slots kRedAlpha{0, kNone, kNone, 1};

constexpr FormatInfo color(Encoding encoding, Slots slots) {
    const uint8_t slotBits = slotBitsOf(encoding);
    FormatInfo info{encoding, 1, {}, false, 0, 0, slots};
    for (int channel = 0; channel < 4; ++channel) {
        if (slots[channel] == kNone) continue;
        info.colorBits[channel] = slotBits;
        info.planes = std::max(info.planes, static_cast<uint8_t>(slots[channel] * slotBits / 32 + 1));
    }
    return info;
}

constexpr FormatInfo luminance(Encoding encoding, Slots slots) {
    FormatInfo info = color(encoding, slots);
    info.luminance = true;
    return info;
}

constexpr FormatInfo narrow(Bits bits, Slots slots) { return {Encoding::Unorm, 1, bits, false, 0, 0, slots}; }

constexpr FormatInfo depthStencil(uint8_t depthBits, uint8_t stencilBits) {
    const uint8_t planes = depthBits != 0 && stencilBits != 0 ? 2 : 1;
    return {Encoding::DepthStencil, planes, {}, false, depthBits, stencilBits, {kNone, kNone, kNone, kNone}};
}

struct Row {
    Format format;
    FormatInfo info;
};

constexpr Row kFormats[] = {
    {Format::Rgba8, color(Encoding::Unorm, kRgba)},
    {Format::Rgb8, color(Encoding::Unorm, kRgb)},
    {Format::Bgra8, color(Encoding::Unorm, kBgra)},
    {Format::Bgr8, color(Encoding::Unorm, kBgr)},
    {Format::Rg8, color(Encoding::Unorm, {0, 2, kNone, kNone})},
    {Format::R8, color(Encoding::Unorm, kRed)},
    {Format::Alpha8, color(Encoding::Unorm, {kNone, kNone, kNone, 3})},
    {Format::Luminance8, luminance(Encoding::Unorm, kRed)},
    {Format::LuminanceAlpha8, luminance(Encoding::Unorm, {1, kNone, kNone, 3})},
    {Format::Rgb565, narrow({5, 6, 5, 0}, kRgb)},
    {Format::Bgr565, narrow({5, 6, 5, 0}, kBgr)},
    {Format::Rgba4, narrow({4, 4, 4, 4}, kRgba)},
    {Format::Rgb5A1, narrow({5, 5, 5, 1}, kRgba)},
    {Format::Srgb8Alpha8, color(Encoding::Srgb, kRgba)},
    {Format::Srgb8, color(Encoding::Srgb, kRgb)},
    {Format::Sbgr8Alpha8, color(Encoding::Srgb, kBgra)},
    {Format::Sbgr8, color(Encoding::Srgb, kBgr)},
    {Format::Rgba16F, color(Encoding::Half, kRgba)},
    {Format::Rgb16F, color(Encoding::Half, kRgb)},
    {Format::Rg16F, color(Encoding::Half, kRg)},
    {Format::R16F, color(Encoding::Half, kRed)},
    {Format::Alpha16F, color(Encoding::Half, kAlpha)},
    {Format::Luminance16F, luminance(Encoding::Half, kRed)},
    {Format::LuminanceAlpha16F, luminance(Encoding::Half, kRedAlpha)},
    {Format::Rgba32F, color(Encoding::Float, kRgba)},
    {Format::Rgb32F, color(Encoding::Float, kRgb)},
    {Format::Rg32F, color(Encoding::Float, kRg)},
    {Format::R32F, color(Encoding::Float, kRed)},
    {Format::Alpha32F, color(Encoding::Float, kAlpha)},
    {Format::Luminance32F, luminance(Encoding::Float, kRed)},
    {Format::LuminanceAlpha32F, luminance(Encoding::Float, kRedAlpha)},
    {Format::Depth16, depthStencil(16, 0)},
    {Format::Depth24, depthStencil(24, 0)},
    {Format::Depth24Stencil8, depthStencil(24, 8)},
    {Format::Stencil8, depthStencil(0, 8)},
};

constexpr bool listsEveryFormatInOrder() {
    size_t number = 0;
    for (const Row& row : kFormats) {
        if (static_cast<size_t>(row.format) != number++) return false;
    }
    return number == static_cast<size_t>(Format::Stencil8) + 1;
}
static_assert(listsEveryFormatInOrder());

}  // namespace

bool FormatInfo::hasPlainBytes() const {
    return encoding == Encoding::Unorm &&
           std::all_of(colorBits.begin(), colorBits.end(), [](int bits) { return bits == 0 || bits == 8; });
}

const FormatInfo& infoOf(Format format) { return kFormats[static_cast<size_t>(format)].info; }

}  // namespace tessera::raster
