#include "raster/pixels/compressed.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tessera::raster {
namespace {

constexpr int kBlockSize = 4;
constexpr int kBlockPixels = kBlockSize * kBlockSize;

using Pixel = std::array<uint8_t, 4>;
using Block = std::array<Pixel, kBlockPixels>;  // Row by row.

int blocksAcross(int pixels) { return (pixels + kBlockSize - 1) / kBlockSize; }

size_t bytesPerBlock(Compression compression) {
    return compression == Compression::Dxt3 || compression == Compression::Dxt5 ? 16 : 8;
}

uint64_t littleEndian(const std::byte* bytes) {
    uint64_t word = 0;
    for (int i = 0; i < 8; ++i) word |= std::to_integer<uint64_t>(bytes[i]) << (8 * i);
    return word;
}

int field(uint64_t word, int lowestBit, int bits) {
    return static_cast<int>(word >> lowestBit & ((1U << bits) - 1));
}

// Repeats the top bits of a value of 4 to 8 bits below it.
uint8_t widen(int value, int bits) {
    return static_cast<uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
}

// The value `step` of `steps` along the way from a to b.
uint8_t between(int a, int b, int step, int steps) {
    return static_cast<uint8_t>((a * (steps - step) + b * step + steps / 2) / steps);
}

uint8_t etc1BaseColor(uint64_t word, int subblock, int channel) {
    const int lowestBit = 56 - 8 * channel;
    const bool differential = field(word, 33, 1) != 0;
    if (!differential) return widen(field(word, lowestBit + (subblock == 0 ? 4 : 0), 4), 4);
    const int delta = subblock == 0 ? 0 : (field(word, lowestBit, 3) ^ 4) - 4;
    return widen((field(word, lowestBit + 3, 5) + delta) & 31, 5);
}

std::array<Pixel, 4> etc1Palette(uint64_t word, int subblock) {
    constexpr int kModifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                      {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const auto [small, large] = kModifiers[field(word, subblock == 0 ? 37 : 34, 3)];
    const std::array modifiers{small, large, -small, -large};

    std::array<Pixel, 4> palette;
    palette.fill({0, 0, 0, 255});
    for (int channel = 0; channel < 3; ++channel) {
        const int base = etc1BaseColor(word, subblock, channel);
        for (int i = 0; i < 4; ++i)
            palette[i][channel] = static_cast<uint8_t>(std::clamp(base + modifiers[i], 0, 255));
    }
    return palette;
}

Block decodeEtc1(uint64_t word) {
    const std::array palettes{etc1Palette(word, 0), etc1Palette(word, 1)};
    const bool flipped = field(word, 32, 1) != 0;
    Block block;
    for (int y = 0; y < kBlockSize; ++y) {
        for (int x = 0; x < kBlockSize; ++x) {
            const int bit = x * kBlockSize + y;
            const int index = field(word, 16 + bit, 1) * 2 + field(word, bit, 1);
            block[y * kBlockSize + x] = palettes[(flipped ? y : x) / 2][index];
        }
    }
    return block;
}

Pixel from565(int color) {
    return {widen(color >> 11, 5), widen(color >> 5 & 63, 6), widen(color & 31, 5), 255};
}

Block decodeDxtColors(Compression compression, uint64_t word) {
    const int color0 = field(word, 0, 16);
    const int color1 = field(word, 16, 16);
    std::array<Pixel, 4> palette{from565(color0), from565(color1)};
    const auto mix = [&palette](int step, int steps) {
        Pixel mixed;
        for (int i = 0; i < 4; ++i) mixed[i] = between(palette[0][i], palette[1][i], step, steps);
        return mixed;
    };
    if (color0 > color1 || compression == Compression::Dxt3 || compression == Compression::Dxt5) {
        palette[2] = mix(1, 3);
        palette[3] = mix(2, 3);
    } else {
        palette[2] = mix(1, 2);
        palette[3][3] = compression == Compression::Dxt1Alpha ? 0 : 255;
    }

    Block block;
    for (int i = 0; i < kBlockPixels; ++i) block[i] = palette[field(word, 32 + 2 * i, 2)];
    return block;
}

void decodeDxt3Alpha(uint64_t word, Block& block) {
    for (int i = 0; i < kBlockPixels; ++i) block[i][3] = widen(field(word, 4 * i, 4), 4);
}

void decodeDxt5Alpha(uint64_t word, Block& block) {
    const auto alpha0 = static_cast<uint8_t>(field(word, 0, 8));
    const auto alpha1 = static_cast<uint8_t>(field(word, 8, 8));
    std::array<uint8_t, 8> palette{alpha0, alpha1, 0, 0, 0, 0, 0, 255};
    const int steps = alpha0 > alpha1 ? 7 : 5;
    for (int step = 1; step < steps; ++step) palette[step + 1] = between(alpha0, alpha1, step, steps);
    for (int i = 0; i < kBlockPixels; ++i) block[i][3] = palette[field(word, 16 + 3 * i, 3)];
}

Block decodeBlock(Compression compression, const std::byte* bytes) {
    const uint64_t first = littleEndian(bytes);
    if (compression == Compression::Etc1) return decodeEtc1(__builtin_bswap64(first));
    if (bytesPerBlock(compression) == 8) return decodeDxtColors(compression, first);

    Block block = decodeDxtColors(compression, littleEndian(bytes + 8));
    (compression == Compression::Dxt3 ? decodeDxt3Alpha : decodeDxt5Alpha)(first, block);
    return block;
}

}  // namespace

size_t compressedSize(Compression compression, int width, int height) {
    return bytesPerBlock(compression) * blocksAcross(width) * blocksAcross(height);
}

std::vector<std::byte> decompress(Compression compression, std::span<const std::byte> blocks, int width,
                                  int height) {
    std::vector<std::byte> pixels(sizeof(Pixel) * width * height);
    const std::byte* next = blocks.data();
    for (int y = 0; y < height; y += kBlockSize) {
        for (int x = 0; x < width; x += kBlockSize, next += bytesPerBlock(compression)) {
            const Block block = decodeBlock(compression, next);
            const size_t rows = std::min(kBlockSize, height - y);
            const size_t rowBytes = sizeof(Pixel) * std::min(kBlockSize, width - x);
            for (size_t row = 0; row < rows; ++row) {
                std::memcpy(&pixels[((y + row) * width + x) * sizeof(Pixel)], &block[row * kBlockSize],
                            rowBytes);
            }
        }
    }
    return pixels;
}

}  // namespace tessera::raster
