// Pixels on their way into and out of images, compressed ones included.
#include "raster/pixels/transfer.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <span>

#include "pixels/harness.h"
#include "raster/pixels/compressed.h"

namespace tessera::raster::test {
namespace {

struct LayoutModel {
    PixelLayout layout;
    std::vector<int> channels;  // Of each component.
    std::vector<int> widths;    // Of each component, if the type is packed.
    bool reversed = false;
};

std::vector<LayoutModel> colorLayouts() {
    std::vector<LayoutModel> models{
        {{Channels::Rgb, PixelType::Packed565}, {0, 1, 2}, {5, 6, 5}},
        {{Channels::Rgba, PixelType::Packed4444}, {0, 1, 2, 3}, {4, 4, 4, 4}},
        {{Channels::Rgba, PixelType::Packed5551}, {0, 1, 2, 3}, {5, 5, 5, 1}},
        {{Channels::Bgra, PixelType::Packed4444Reversed}, {2, 1, 0, 3}, {4, 4, 4, 4}, true},
        {{Channels::Bgra, PixelType::Packed1555Reversed}, {2, 1, 0, 3}, {5, 5, 5, 1}, true},
    };
    const std::vector<std::vector<int>> orders{{0, 1, 2, 3}, {2, 1, 0, 3}, {0, 1, 2}, {0, 1},
                                               {0},          {3},          {0},       {0, 3}};
    for (const PixelType type : {PixelType::Uint8, PixelType::Half, PixelType::Float}) {
        for (size_t i = 0; i < orders.size(); ++i) models.push_back({{Channels(i), type}, orders[i]});
    }
    return models;
}

// The value of a component, and the distance to the next that it could hold.
std::pair<double, double> component(const LayoutModel& model, const std::byte* pixel, size_t index) {
    const auto read = [pixel](size_t size, size_t number) {
        uint32_t value = 0;
        std::memcpy(&value, pixel + size * number, size);
        return value;
    };
    if (model.layout.type == PixelType::Uint8) return {read(1, index) / 255.0, 1 / 255.0};
    if (model.layout.type == PixelType::Half) return {halfValue(read(2, index)), 1 / 1024.0};
    if (model.layout.type == PixelType::Float) return {floatOf(read(4, index)), 1e-6};
    int before = 0;
    for (size_t i = 0; i < index; ++i) before += model.widths[i];
    const uint32_t largest = (1U << model.widths[index]) - 1;
    const int shift = model.reversed ? before : 16 - before - model.widths[index];
    return {static_cast<double>(read(2, 0) >> shift & largest) / largest, 1.0 / largest};
}

// Rows with an odd gap between them, which end where an inaccessible page begins.
class GuardedRows {
public:
    GuardedRows(PixelLayout layout, const Rect& area)
        : pixelBytes_(bytesPerPixel(layout)),
          stride_(pixelBytes_ * area.width() + kGap),
          size_(stride_ * area.height() - kGap),
          mapped_((size_ / getpagesize() + 2) * getpagesize()),
          memory_(static_cast<std::byte*>(
              mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
          data_(memory_ + mapped_ - getpagesize() - size_) {
        mprotect(data_ + size_, getpagesize(), PROT_NONE);
    }
    GuardedRows(const GuardedRows&) = delete;
    GuardedRows& operator=(const GuardedRows&) = delete;
    ~GuardedRows() { munmap(memory_, mapped_); }

    std::byte* at(int x, int y) const { return data_ + y * stride_ + x * pixelBytes_; }
    ptrdiff_t stride() const { return stride_; }
    bool gapIsZeroBefore(int y) const {
        return std::all_of(at(0, y) - kGap, at(0, y), [](std::byte b) { return b == std::byte{}; });
    }

private:
    static constexpr int kGap = 3;

    ptrdiff_t pixelBytes_;
    ptrdiff_t stride_;
    size_t size_;
    size_t mapped_;
    std::byte* memory_;
    std::byte* data_;
};

TexelWords texelOf(const Image& image, int x, int y) {
    TexelWords words{};
    for (int plane = 0; plane < infoOf(image.format()).planes; ++plane) words[plane] = image.row(plane, y)[x];
    return words;
}

// Calls `check` with the offset of each pixel in the area, until the test fails.
void forEachPixel(const Rect& area, const std::function<void(int, int)>& check) {
    for (int i = 0; i < area.width() * area.height() && !::testing::Test::HasFailure(); ++i) {
        check(i % area.width(), i / area.width());
    }
}

void fill(Image& image, const std::function<uint32_t()>& word) {
    for (int plane = 0; plane < infoOf(image.format()).planes; ++plane) {
        for (int y = 0; y < image.height(); ++y) std::generate_n(image.row(plane, y), image.width(), word);
    }
}

// Either wide enough for whole items, or narrow and tall enough for several batches of remainders.
Rect randomArea(Random& random) {
    return random.below(8) != 0 ? Rect::at(1, 1, 1 + random.below(300), 2) : Rect::at(1, 1, 15, 80);
}

void checkUnpack(const LayoutModel& model, Format format, Random& random) {
    const FormatInfo& info = infoOf(format);
    const Rect area = randomArea(random);
    const GuardedRows rows(model.layout, area);
    const Format alike = model.layout.type == PixelType::Float  ? Format::R32F
                         : model.layout.type == PixelType::Half ? Format::R16F
                                                                : Format::R8;
    forEachPixel(area, [&](int x, int y) {
        const TexelWords words{random.texelWord(alike), random.texelWord(alike), random.texelWord(alike),
                               random.texelWord(alike)};
        std::memcpy(rows.at(x, y), words.data(), bytesPerPixel(model.layout));
    });
    Image image(format, area.right + 1, area.top);
    fill(image, [] { return 0; });
    unpackPixels({model.layout, rows.at(0, 0), rows.stride()}, image, area);

    forEachPixel(area, [&](int x, int y) {
        Rgba wanted{0, 0, 0, 1};
        for (size_t i = 0; i < model.channels.size(); ++i)
            wanted[model.channels[i]] = component(model, rows.at(x, y), i).first;
        if (model.layout.channels >= Channels::Luminance) wanted[1] = wanted[2] = wanted[0];
        const Rgba stored = storedColor(format, texelOf(image, area.left + x, area.bottom + y).data());
        for (int c = 0; c < 4; ++c) {
            const int bits = info.colorBits[c];
            if (bits > 8) {
                EXPECT_NEAR(stored[c], wanted[c], bits == 16 ? 5e-4 : 1e-6);
            }
            if (bits == 0 || bits > 8) continue;
            EXPECT_NEAR(stored[c], saturate(wanted[c]),
                        0.501 / ((1 << bits) - 1) + (bits < 8 ? 0.5 / 255 : 0));
        }
    });
    EXPECT_EQ(texelOf(image, area.left - 1, area.bottom), TexelWords{});
    EXPECT_EQ(texelOf(image, area.right, area.bottom), TexelWords{});
}

void checkPack(const LayoutModel& model, Format format, Random& random) {
    const Rect area = randomArea(random);
    Image image(format, area.right, area.top);
    fill(image, [&] { return random.texelWord(format); });
    const GuardedRows rows(model.layout, area);
    packPixels(image, area, {model.layout, rows.at(0, 0), rows.stride()});

    const bool clamps = model.layout.type != PixelType::Half && model.layout.type != PixelType::Float;
    forEachPixel(area, [&](int x, int y) {
        const Rgba stored = storedColor(format, texelOf(image, area.left + x, area.bottom + y).data());
        for (size_t i = 0; i < model.channels.size(); ++i) {
            const auto [value, step] = component(model, rows.at(x, y), i);
            const double wanted = stored[model.channels[i]];
            EXPECT_NEAR(value, clamps ? saturate(wanted) : wanted, 0.501 * step);
        }
    });
    EXPECT_TRUE(rows.gapIsZeroBefore(1));
}

TEST(Transfer, ConvertsBetweenEveryLayoutAndFormat) {
    Random random;
    for (const LayoutModel& model : colorLayouts()) {
        for (const Format format : colorFormats()) {
            SCOPED_TRACE(::testing::PrintToString(model.layout) + ", format " + std::to_string(int(format)));
            checkUnpack(model, format, random);
            checkPack(model, format, random);
            if (HasFailure()) return;
        }
    }
}

TEST(Transfer, FollowsANegativeStride) {
    const std::array<uint8_t, 6> pixels{1, 2, 3, 4, 5, 6};
    Image image(Format::Rgb8, 1, 2);
    unpackPixels({{Channels::Rgb}, std::as_bytes(std::span(pixels)).data() + 3, -3}, image, image.bounds());
    EXPECT_EQ(image.row(0, 0)[0], 0xff060504U);
    EXPECT_EQ(image.row(0, 1)[0], 0xff030201U);
}

TEST(Transfer, KeepsTheTopBitsOfDepth) {
    struct Case {
        PixelLayout layout;
        Format format;
        uint32_t given;
        TexelWords stored;
        uint32_t readBack;
    };
    const std::array<Case, 5> cases{{
        {{Channels::Depth, PixelType::Uint16}, Format::Depth16, 0xabcd, {0xabcd}, 0xabcd},
        {{Channels::Depth, PixelType::Uint16}, Format::Depth24, 0xabcd, {0xabcdab}, 0xabcd},
        {{Channels::Depth, PixelType::Uint32}, Format::Depth24, 0xffffffff, {0xffffff}, 0xffffffff},
        {{Channels::Depth, PixelType::Uint32}, Format::Depth16, 0x89abcdef, {0x89ab}, 0x89ab89ab},
        {{Channels::DepthStencil, PixelType::Packed24And8},
         Format::Depth24Stencil8,
         0x89abcdef,
         {0x89abcd, 0xef},
         0x89abcdef},
    }};
    for (const Case& c : cases) {
        Image image(c.format, 1, 1);
        unpackPixels({c.layout, reinterpret_cast<const std::byte*>(&c.given), 4}, image, image.bounds());
        EXPECT_EQ(texelOf(image, 0, 0), c.stored);
        uint32_t readBack = 0;
        packPixels(image, image.bounds(), {c.layout, reinterpret_cast<std::byte*>(&readBack), 4});
        EXPECT_EQ(readBack, c.readBack);
    }
}

// Pixels as 0xAABBGGRR.
Row decoded(Compression compression, const std::vector<uint8_t>& blocks, int width, int height) {
    EXPECT_EQ(compressedSize(compression, width, height), blocks.size());
    const std::vector<std::byte> bytes =
        decompress(compression, std::as_bytes(std::span(blocks)), width, height);
    Row pixels(bytes.size() / 4);
    std::memcpy(pixels.data(), bytes.data(), bytes.size());
    return pixels;
}

TEST(Compressed, Etc1IndividualSubblocksSideBySide) {
    // Bases (238, 51, 136) and (0, 255, 17), tables 2 and 7. The first row has the indices 0 to 3.
    EXPECT_EQ(decoded(Compression::Etc1, {0xe0, 0x3f, 0x81, 0x5c, 0x11, 0x00, 0x10, 0x10}, 4, 1),
              (Row{0xff913cf7, 0xffa550ff, 0xff00d000, 0xff004800}));
}

TEST(Compressed, Etc1DifferentialSubblocksStacked) {
    // Bases (231, 33, 24) and (198, 49, 24), table 0, index 0.
    EXPECT_EQ(decoded(Compression::Etc1, {0xe4, 0x22, 0x18, 0x03, 0, 0, 0, 0}, 1, 3),
              (Row{0xff1a23e9, 0xff1a23e9, 0xff1a33c8}));
}

TEST(Compressed, Dxt1HasFourColoursOrThreeAndBlack) {
    const std::vector<uint8_t> blocks{0x00, 0xf8, 0x1f, 0x00, 0xe4, 0, 0, 0,
                                      0x1f, 0x00, 0x00, 0xf8, 0x0e, 0, 0, 0};
    EXPECT_EQ(decoded(Compression::Dxt1, blocks, 6, 1),
              (Row{0xff0000ff, 0xffff0000, 0xff5500aa, 0xffaa0055, 0xff800080, 0xff000000}));
    EXPECT_EQ(decoded(Compression::Dxt1Alpha, blocks, 6, 1).back(), 0U);
}

TEST(Compressed, Dxt3And5CarryAlphaAndAlwaysFourColours) {
    const auto withColors = [](std::vector<uint8_t> block) {
        for (const uint8_t byte : {0x00, 0x00, 0xe0, 0x07, 0xe4, 0, 0, 0}) block.push_back(byte);
        return block;
    };
    EXPECT_EQ(decoded(Compression::Dxt3, withColors({0x10, 0xf8, 0, 0, 0, 0, 0, 0}), 4, 1),
              (Row{0x00000000, 0x1100ff00, 0x88005500, 0xff00aa00}));
    // The codes are 1, 2, 6 and 7.
    EXPECT_EQ(decoded(Compression::Dxt5, withColors({0x70, 0x00, 0x91, 0x0f, 0, 0, 0, 0}), 4, 1),
              (Row{0x00000000, 0x6000ff00, 0x20005500, 0x1000aa00}));
    EXPECT_EQ(decoded(Compression::Dxt5, withColors({0x00, 0x50, 0x91, 0x0f, 0, 0, 0, 0}), 4, 1),
              (Row{0x50000000, 0x1000ff00, 0x00005500, 0xff00aa00}));
}

}  // namespace
}  // namespace tessera::raster::test
