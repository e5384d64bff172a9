#include "raster/pixels/texel.h"

#include <initializer_list>

#include "shader_vm/math.h"

namespace tessera::raster {
namespace {

using namespace vm;

constexpr int kAlpha = 3;

int largestValue(int bits) { return (1 << bits) - 1; }

// A minimax fit, exact at 1, with a relative error below 0.04%.
F32 srgbToLinear(F32 x) {
    const F32 slope = polynomial(x, {0.999108547f, 0.965453307f, 0.455137843f, -0.244065795f, 0.106783907f});
    return select(x <= 0.04045f, x * (1 / 12.92f), mulAdd(slope, x - 1.f, 1.f));
}

// A minimax fit in the fourth root, within a hundredth of an 8-bit step.
F32 linearToSrgb(F32 x) {
    const F32 root = sqrt(sqrt(min(1.f, x)));
    return select(
        x <= 0.0031308f, x * 12.92f,
        polynomial(root, {-0.0646092102f, 0.196122332f, 1.12270667f, -0.335517691f, 0.0813319354f}));
}

F32 decodeChannel(const FormatInfo& info, const Texel& texel, int channel) {
    const int slot = info.slots[channel];
    if (info.encoding == Encoding::Float) return fromBits(texel[slot]);
    if (info.encoding == Encoding::Half) return halfToFloat(texel[slot / 2], slot % 2);
    const F32 value = unpackByte(texel[0], slot);
    return info.encoding == Encoding::Srgb && channel != kAlpha ? srgbToLinear(value) : value;
}

I32 encodeBytes(const FormatInfo& info, Color color) {
    for (int channel = 0; channel < 4; ++channel) {
        const int bits = info.colorBits[channel];
        if (bits == 0) {
            color[channel] = 1.f;
        } else if (bits < 8) {
            color[channel] = unormToFloat(floatToUnorm(color[channel], bits), bits);
        } else if (info.encoding == Encoding::Srgb && channel != kAlpha) {
            color[channel] = linearToSrgb(color[channel]);
        }
    }
    return packBytes(inByteOrder(info, color));
}

I32 averageBytes(const std::array<Texel, kMultisampleCount>& samples) {
    static_assert(kMultisampleCount == 4);
    I32 even = bothHalves(2);
    I32 odd = even;
    for (const Texel& sample : samples) {
        even = add16(even, sample[0] & bothHalves(0xff));
        odd = add16(odd, shr16(sample[0], 8));
    }
    return shr16(even, 2) | (shl16(odd, 6) & bits(0xff00ff00));
}

}  // namespace

F32 unormToFloat(I32 value, int bits) {
    return toFloat(value) * (1.f / static_cast<float>(largestValue(bits)));
}

I32 floatToUnorm(F32 value, int bits) {
    return roundToInt(clamp(value, 0.f, 1.f) * static_cast<float>(largestValue(bits)));
}

Color withMissingChannels(const FormatInfo& info, const Color& stored) {
    Color color{0.f, 0.f, 0.f, 1.f};
    for (int channel = 0; channel < 4; ++channel) {
        if (info.stores(channel)) color[channel] = stored[channel];
    }
    if (info.luminance || info.depthBits != 0) color[0] = color[1] = color[2] = stored[0];
    return color;
}

ByteChannels inByteOrder(const FormatInfo& info, const Color& color) {
    ByteChannels bytes{0.f, 0.f, 0.f, color[kAlpha]};
    for (int channel = 0; channel < kAlpha; ++channel) {
        if (info.stores(channel)) bytes[info.slots[channel]] = color[channel];
    }
    return bytes;
}

Color emitDecode(const FormatInfo& info, const Texel& texel) {
    Color stored;
    if (info.depthBits != 0)
        stored[0] = unormToFloat(texel[0] & largestValue(info.depthBits), info.depthBits);
    for (int channel = 0; channel < 4; ++channel) {
        if (info.stores(channel)) stored[channel] = decodeChannel(info, texel, channel);
    }
    return withMissingChannels(info, stored);
}

Texel emitEncode(const FormatInfo& info, const Color& color) {
    if (info.encoding == Encoding::Unorm || info.encoding == Encoding::Srgb)
        return {encodeBytes(info, color)};

    Texel texel;
    for (int plane = 0; plane < info.planes; ++plane) texel[plane] = 0;
    if (info.depthBits != 0) texel[0] = floatToUnorm(color[0], info.depthBits);
    for (int channel = 0; channel < 4; ++channel) {
        if (!info.stores(channel)) continue;
        const int slot = info.slots[channel];
        if (info.encoding == Encoding::Float) {
            texel[slot] = floatBits(color[channel]);
        } else {
            texel[slot / 2] = texel[slot / 2] | floatToHalf(color[channel]) << (slot % 2 * 16);
        }
    }
    return texel;
}

Color emitDecode(Format format, const Texel& texel) { return emitDecode(infoOf(format), texel); }

Texel emitEncode(Format format, const Color& color) { return emitEncode(infoOf(format), color); }

Texel emitResolve(Format format, const std::array<Texel, kMultisampleCount>& samples) {
    const FormatInfo& info = infoOf(format);
    if (info.encoding == Encoding::DepthStencil) return samples[0];
    if (info.hasPlainBytes()) return {averageBytes(samples)};

    std::array<Color, kMultisampleCount> colors;
    for (int i = 0; i < kMultisampleCount; ++i) colors[i] = emitDecode(info, samples[i]);
    Color average;
    for (int c = 0; c < 4; ++c)
        average[c] = ((colors[0][c] + colors[1][c]) + (colors[2][c] + colors[3][c])) * 0.25f;
    return emitEncode(info, average);
}

TexelWords encode(Format format, const std::array<float, 4>& color) {
    const Builder folder;
    const Texel texel = emitEncode(format, {color[0], color[1], color[2], color[3]});
    TexelWords words{};
    for (int plane = 0; plane < infoOf(format).planes; ++plane) {
        words[plane] = static_cast<uint32_t>(folder.constantBits(texel[plane].id).value_or(0));
    }
    return words;
}

TexelWords channelBits(Format format, ChannelMask channels) {
    const FormatInfo& info = infoOf(format);
    const int slotBits = slotBitsOf(info.encoding);
    TexelWords words{};
    bool leavesOneOut = false;
    for (int channel = 0; channel < 4; ++channel) {
        if (!info.stores(channel)) continue;
        const int firstBit = info.slots[channel] * slotBits;
        if ((channels >> channel & 1) != 0) {
            words[firstBit / 32] |= ~0U >> (32 - slotBits) << (firstBit % 32);
        } else {
            leavesOneOut = true;
        }
    }
    for (int plane = 0; plane < info.planes && !leavesOneOut; ++plane) words[plane] = ~0U;
    return words;
}

}  // namespace tessera::raster
