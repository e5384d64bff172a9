#include "raster/pixels/conversion.h"

#include <numeric>
#include <span>
#include <vector>

#include "raster/pixels/texel.h"
#include "shader_vm/math.h"
#include "shader_vm/memory.h"

namespace tessera::raster {
namespace {

using namespace vm;

// The consecutive words that belong to one lane.
using Words = std::vector<I32>;

constexpr int kWordBytes = 4;
constexpr int kRowWords = 4;  // What gatherRow and storeRows move for each lane.

// The channel of a Color that each of a pixel's components holds.
std::span<const int> componentsOf(Channels channels) {
    static constexpr std::array kRgba{0, 1, 2, 3};
    static constexpr std::array kBgra{2, 1, 0, 3};
    static constexpr std::array kRedAlpha{0, 3};
    switch (channels) {
        case Channels::Rgba: return kRgba;
        case Channels::Bgra: return kBgra;
        case Channels::Rgb: return std::span(kRgba).first(3);
        case Channels::Rg: return std::span(kRgba).first(2);
        case Channels::Alpha: return std::span(kRgba).last(1);
        case Channels::LuminanceAlpha: return kRedAlpha;
        default: return std::span(kRgba).first(1);
    }
}

// Where a component lies in its pixel, read as a little-endian number.
struct BitField {
    int first;
    int count;

    I32 mask() const { return bits(~0U >> (32 - count)); }
};

BitField fieldOf(PixelType type, int component) {
    using Fields = std::array<BitField, 4>;
    switch (type) {
        case PixelType::Uint8: return {8 * component, 8};
        case PixelType::Uint16:
        case PixelType::Half: return {16 * component, 16};
        case PixelType::Packed565: return Fields{{{11, 5}, {5, 6}, {0, 5}}}[component];
        case PixelType::Packed4444: return {12 - 4 * component, 4};
        case PixelType::Packed5551: return Fields{{{11, 5}, {6, 5}, {1, 5}, {0, 1}}}[component];
        case PixelType::Packed4444Reversed: return {4 * component, 4};
        case PixelType::Packed1555Reversed: return {5 * component, component == 3 ? 1 : 5};
        case PixelType::Packed24And8: return {8, 24};
        default: return {32 * component, 32};
    }
}

// The fewest pixels that make one word or whole rows, so that no access strays outside the item.
int pixelsPerLane(PixelLayout layout) {
    const int bytes = bytesPerPixel(layout);
    if (bytes == 1 || bytes == kWordBytes) return kWordBytes / bytes;
    const int pixels = kRowWords * kWordBytes / std::gcd(bytes, kRowWords * kWordBytes);
    return pixels == 1 ? 1 : std::lcm(pixels, kRowWords);
}

Address itemAddress(int argumentIndex, int wordsPerLane) {
    return argument(argumentIndex, size_t{kLanes} * kWordBytes * wordsPerLane);
}

Words loadWords(int argumentIndex, int count) {
    const Address at = itemAddress(argumentIndex, count);
    if (count == 1) return {load<I32>(at)};
    Words words;
    for (int i = 0; i < count; i += kRowWords) {
        const std::array row = gatherRow<I32>(at + i * kWordBytes, laneIndex() * (count * kWordBytes));
        words.insert(words.end(), row.begin(), row.end());
    }
    return words;
}

void storeWords(int argumentIndex, const Words& words) {
    const Address at = itemAddress(argumentIndex, static_cast<int>(words.size()));
    if (words.size() == 1) return store(at, words[0]);
    for (size_t i = 0; i < words.size(); i += kRowWords) {
        storeRows(at + i * kWordBytes, words.size() * kWordBytes, words[i], words[i + 1], words[i + 2],
                  words[i + 3]);
    }
}

// Changes the width of an unsigned fraction by repeating or dropping low bits.
I32 resizeUnorm(I32 value, int from, int to) {
    if (to <= from) return shiftRightUnsigned(value, from - to);
    return value << (to - from) | resizeUnorm(value, from, to - from);
}

// Emits the conversion of one lane's pixels.
class PixelConverter {
public:
    explicit PixelConverter(const Conversion& conversion)
        : layout_(conversion.layout),
          info_(infoOf(conversion.format)),
          components_(componentsOf(layout_.channels)),
          pixels_(pixelsPerLane(layout_)),
          pixelBits_(8 * bytesPerPixel(layout_)) {
        if (info_.encoding == Encoding::Srgb) info_.encoding = Encoding::Unorm;
    }

    void unpack() const {
        const Words words = loadWords(0, wordCount());
        std::vector<Words> planes(info_.planes);
        for (int pixel = 0; pixel < pixels_; ++pixel) {
            const Texel texel = holdsIntegerDepth() ? readDepthStencil(words, pixel)
                                                    : emitEncode(info_, readColor(words, pixel));
            for (int plane = 0; plane < info_.planes; ++plane) planes[plane].push_back(texel[plane]);
        }
        for (int plane = 0; plane < info_.planes; ++plane) storeWords(1 + plane, planes[plane]);
    }

    void pack() const {
        std::vector<Texel> texels(pixels_);
        for (int plane = 0; plane < info_.planes; ++plane) {
            const Words words = loadWords(1 + plane, pixels_);
            for (int pixel = 0; pixel < pixels_; ++pixel) texels[pixel][plane] = words[pixel];
        }
        storeWords(0, layout_.type == PixelType::Uint8 ? packAsBytes(texels) : packAsFields(texels));
    }

private:
    int wordCount() const { return pixels_ * pixelBits_ / 32; }
    bool isFloat() const { return layout_.type == PixelType::Half || layout_.type == PixelType::Float; }
    // Such depths do not pass through floats, which would lose their low bits.
    bool holdsIntegerDepth() const { return info_.encoding == Encoding::DepthStencil && !isFloat(); }
    bool holdsStencil() const { return layout_.type == PixelType::Packed24And8 && info_.stencilBits != 0; }

    // Counts from the start of the lane's words.
    BitField fieldAt(int pixel, int component) const {
        const BitField field = fieldOf(layout_.type, component);
        return {pixel * pixelBits_ + field.first, field.count};
    }

    static I32 read(const Words& words, BitField field) {
        return shiftRightUnsigned(words[field.first / 32], field.first % 32) & field.mask();
    }

    static void write(Words& words, BitField field, I32 value) {
        words[field.first / 32] = words[field.first / 32] | value << (field.first % 32);
    }

    F32 readComponent(const Words& words, BitField field) const {
        switch (layout_.type) {
            case PixelType::Uint8: return unpackByte(words[field.first / 32], field.first / 8 % kWordBytes);
            case PixelType::Half: return halfToFloat(read(words, field));
            case PixelType::Float: return fromBits(read(words, field));
            default: return unormToFloat(read(words, field), field.count);
        }
    }

    I32 encodeComponent(F32 value, BitField field) const {
        if (!isFloat()) return floatToUnorm(value, field.count);
        return layout_.type == PixelType::Half ? floatToHalf(value) : floatBits(value);
    }

    Color readColor(const Words& words, int pixel) const {
        Color color{0.f, 0.f, 0.f, 1.f};
        int component = 0;
        for (const int channel : components_)
            color[channel] = readComponent(words, fieldAt(pixel, component++));
        if (layout_.channels == Channels::Luminance || layout_.channels == Channels::LuminanceAlpha) {
            color[1] = color[2] = color[0];
        }
        return color;
    }

    Texel readDepthStencil(const Words& words, int pixel) const {
        Texel texel;
        texel[info_.planes - 1] = holdsStencil() ? words[pixel] & 0xff : 0;
        const BitField field = fieldAt(pixel, 0);
        if (info_.depthBits != 0) texel[0] = resizeUnorm(read(words, field), field.count, info_.depthBits);
        return texel;
    }

    void writeDepthStencil(Words& words, int pixel, const Texel& texel) const {
        if (holdsStencil()) words[pixel] = texel[info_.planes - 1] & 0xff;
        if (info_.depthBits == 0) return;
        const BitField field = fieldAt(pixel, 0);
        write(words, field,
              resizeUnorm(read({texel[0]}, {0, info_.depthBits}), info_.depthBits, field.count));
    }

    Words packAsBytes(const std::vector<Texel>& texels) const {
        std::vector<F32> bytes;
        for (const Texel& texel : texels) {
            const Color color = emitDecode(info_, texel);
            for (const int channel : components_) bytes.push_back(color[channel]);
        }
        Words words;
        for (size_t i = 0; i < bytes.size(); i += kWordBytes) {
            words.push_back(packBytes({bytes[i], bytes[i + 1], bytes[i + 2], bytes[i + 3]}));
        }
        return words;
    }

    Words packAsFields(const std::vector<Texel>& texels) const {
        Words words(wordCount(), I32(0));
        for (int pixel = 0; pixel < pixels_; ++pixel) {
            if (holdsIntegerDepth()) {
                writeDepthStencil(words, pixel, texels[pixel]);
                continue;
            }
            const Color color = emitDecode(info_, texels[pixel]);
            int component = 0;
            for (const int channel : components_) {
                const BitField field = fieldAt(pixel, component++);
                write(words, field, encodeComponent(color[channel], field));
            }
        }
        return words;
    }

    PixelLayout layout_;
    FormatInfo info_;
    std::span<const int> components_;
    int pixels_;
    int pixelBits_;
};

}  // namespace

int bytesPerPixel(PixelLayout layout) {
    const auto components = static_cast<int>(componentsOf(layout.channels).size());
    switch (layout.type) {
        case PixelType::Uint8: return components;
        case PixelType::Uint16:
        case PixelType::Half: return 2 * components;
        case PixelType::Uint32:
        case PixelType::Float: return 4 * components;
        case PixelType::Packed24And8: return 4;
        default: return 2;
    }
}

int pixelsPerItem(PixelLayout layout) { return kLanes * pixelsPerLane(layout); }

Program buildConversion(const Conversion& conversion) {
    Builder builder;
    const PixelConverter converter(conversion);
    if (conversion.direction == Conversion::Direction::Unpack) {
        converter.unpack();
    } else {
        converter.pack();
    }
    return builder.finish();
}

}  // namespace tessera::raster
