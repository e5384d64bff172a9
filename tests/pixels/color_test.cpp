// Encoding, decoding and blending, against their definitions in double precision.
#include <gtest/gtest.h>

#include <limits>

#include "pixels/harness.h"
#include "raster/pixels/blend.h"
#include "raster/pixels/packed_color.h"

namespace tessera::raster::test {
namespace {

using enum BlendFactor;
using vm::F32;
using vm::I32;
using Inputs = std::vector<I32>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr BlendEquation kOver{BlendOp::Add, SrcAlpha, OneMinusSrcAlpha};
constexpr BlendEquation kPremultiplied{BlendOp::Add, One, OneMinusSrcAlpha};
constexpr BlendEquation kAdditive{BlendOp::Add, One, One};

bool isFloat(Format format) { return infoOf(format).isFloatingPoint(); }

Color colorAt(const Inputs& in, int first) {
    return {fromBits(in[first]), fromBits(in[first + 1]), fromBits(in[first + 2]), fromBits(in[first + 3])};
}
Texel texelAt(const Inputs& in, int first) {
    return {in[first], in[first + 1], in[first + 2], in[first + 3]};
}
Rgba rgbaAt(const Row& row, int first) { return storedColor(Format::Rgba32F, &row[first]); }
Inputs planesOf(Format format, const Texel& texel) {
    return {texel.begin(), texel.begin() + infoOf(format).planes};
}

// `steps` is the error allowed in a normalized channel, in units of its own precision.
::testing::AssertionResult holds(Format format, const uint32_t* words, const Rgba& linear, double steps) {
    const FormatInfo& info = infoOf(format);
    const Rgba stored = storedColor(format, words);
    for (int c = 0; c < 4; ++c) {
        if (!info.stores(c)) continue;
        double wanted = isFloat(format) ? linear[c] : saturate(linear[c]);
        if (info.encoding == Encoding::Srgb && c < 3) wanted = linearToSrgb(wanted);
        const int bits = info.colorBits[c];
        const double tolerance = isFloat(format) ? (std::abs(wanted) + 1) * (bits == 16 ? 5e-4 : 1e-6)
                                                 : steps / ((1 << bits) - 1) + (bits < 8 ? 0.5 / 255 : 0);
        if (!(std::abs(stored[c] - wanted) <= tolerance)) {
            return ::testing::AssertionFailure() << "format " << int(format) << " channel " << c << " holds "
                                                 << stored[c] << ", not " << wanted;
        }
    }
    return ::testing::AssertionSuccess();
}

std::vector<Row> randomTexels(Format format, int words) {
    Random random;
    std::vector<Row> rows(2048, Row(words));
    for (Row& row : rows) std::generate(row.begin(), row.end(), [&] { return random.texelWord(format); });
    return rows;
}

TEST(Texel, DecodesEveryFormat) {
    for (const Format format : formatsUpTo(Format::Depth24Stencil8)) {
        const std::vector<Row> texels = randomTexels(format, 4);
        const LaneKernel kernel(
            4, [&](const Inputs& in) { return wordsOf(emitDecode(format, texelAt(in, 0))); });
        const std::vector<Row> colors = kernel.run(texels);
        const double relative = infoOf(format).encoding == Encoding::Srgb ? 4e-4 : 2e-7;
        for (size_t i = 0; i < texels.size(); ++i) {
            const Rgba wanted = linearColor(format, texels[i].data());
            for (int c = 0; c < 4; ++c) {
                const double tolerance = wanted[c] == 1 ? 0 : std::abs(wanted[c]) * relative;
                ASSERT_NEAR(floatOf(colors[i][c]), wanted[c], tolerance) << "format " << int(format);
            }
        }
    }
}

TEST(Texel, EncodesToTheNearestValueAsConstantsDo) {
    const std::vector<Row> colors = randomTexels(Format::Rgba32F, 4);
    for (const Format format : colorFormats()) {
        const LaneKernel kernel(
            4, [&](const Inputs& in) { return planesOf(format, emitEncode(format, colorAt(in, 0))); });
        const std::vector<Row> texels = kernel.run(colors);
        for (size_t i = 0; i < colors.size(); ++i) {
            ASSERT_TRUE(holds(format, texels[i].data(), rgbaAt(colors[i], 0), 0.51));
            if (i % 32 != 0) continue;
            std::array<float, 4> color{};
            std::transform(colors[i].begin(), colors[i].end(), color.begin(), floatOf);
            ASSERT_TRUE(std::equal(texels[i].begin(), texels[i].end(), encode(format, color).begin()));
        }
    }
}

TEST(Texel, EncodesKnownWords) {
    EXPECT_EQ(encode(Format::Rgba8, {1, 0.5, 0, 0.5})[0], 0x800080ffU);
    EXPECT_EQ(encode(Format::Bgr8, {1, 0.5, 0, 0})[0], 0xffff8000U);
    EXPECT_EQ(encode(Format::Rgba8, {NAN, INFINITY, -INFINITY, 1e30F})[0], 0xff00ff00U);
    EXPECT_EQ(encode(Format::Srgb8Alpha8, {NAN, INFINITY, -INFINITY, 0.5})[0], 0x8000ff00U);
    EXPECT_EQ(encode(Format::Rgba16F, {1, -2, 0, 0.5}), (TexelWords{0xc0003c00, 0x38000000}));
    EXPECT_EQ(encode(Format::Depth24Stencil8, {1, 0, 0, 0}), (TexelWords{0xffffff, 0}));
    EXPECT_EQ(encode(Format::Depth16, {2, 0, 0, 0})[0], 0xffffU);
}

TEST(Texel, BytesSurviveARoundTrip) {
    std::vector<Row> texels;
    for (uint32_t byte = 0; byte < 256; ++byte) texels.push_back({byte * 0x01010101});
    for (const Format format : {Format::Rgba8, Format::Srgb8Alpha8}) {
        const LaneKernel kernel(1, [&](const Inputs& in) {
            return planesOf(format, emitEncode(format, emitDecode(format, {in[0]})));
        });
        EXPECT_EQ(kernel.run(texels), texels);
    }
}

TEST(Texel, ChannelBitsFollowTheLayout) {
    EXPECT_EQ(channelBits(Format::Bgra8, 0b0001), (TexelWords{0x00ff0000}));
    EXPECT_EQ(channelBits(Format::Rgb8, 0b0111), (TexelWords{~0U}));
    EXPECT_EQ(channelBits(Format::Rgba16F, 0b0110), (TexelWords{0xffff0000, 0x0000ffff}));
    EXPECT_EQ(channelBits(Format::Rgba32F, 0b1000), (TexelWords{0, 0, 0, ~0U}));
    EXPECT_EQ(channelBits(Format::R8, 0b1110), TexelWords{});
}

TEST(Texel, ResolvesToTheLinearMean) {
    for (const Format format : colorFormats()) {
        const std::vector<Row> samples = randomTexels(format, 16);
        const LaneKernel kernel(16, [&](const Inputs& in) {
            return planesOf(format, emitResolve(format, {texelAt(in, 0), texelAt(in, 4), texelAt(in, 8),
                                                         texelAt(in, 12)}));
        });
        const std::vector<Row> resolved = kernel.run(samples);
        for (size_t i = 0; i < samples.size(); i += 8) {
            Rgba mean{};
            for (size_t word = 0; word < 16; ++word)
                mean[word % 4] += linearColor(format, &samples[i][word & 12])[word % 4] / 4;
            ASSERT_TRUE(holds(format, resolved[i].data(), mean, 0.56));
        }
    }
}

// The ways in which a shader's colour can arise, each of which packs differently.
enum class Source : uint8_t {
    Floats,
    Bytes,
    Filtered,
    Modulated,
    Glyph,
    Opaque,
    TwoTextures,
    Sums,
    HeavySums,
    kCount
};

// A blend's inputs: four floats, two words of bytes, the destination's planes and the constant colour.
constexpr int kFirstBytes = 4;
constexpr int kFirstPlane = 6;
constexpr int kFirstConstant = 10;
constexpr int kBlendInputs = 14;

template <typename T>
std::array<T, 4> shade(Source source, const std::array<T, 4>& floats, const std::array<T, 4>& bytes,
                       const std::array<T, 4>& filtered) {
    switch (source) {
        case Source::Floats: return floats;
        case Source::Bytes: return bytes;
        case Source::Filtered: return filtered;
        case Source::Modulated:
            return {filtered[0] * floats[0], floats[1] * filtered[1], filtered[2] * floats[2] * floats[3],
                    filtered[3] * floats[3]};
        case Source::Glyph: return {floats[0], floats[1], floats[2], floats[3] * bytes[0]};
        case Source::Opaque: return {bytes[2], filtered[1], floats[0], 1.F};
        case Source::Sums:
            return {bytes[0] * 0.3F + filtered[0] * 0.7F, (bytes[1] - filtered[1]) * 1.75F, 1.F - bytes[2],
                    bytes[3] * 3.5F - 1.5F};
        case Source::HeavySums:
            return {bytes[0] * 9.F - filtered[0] * 8.F, bytes[1] + filtered[3], bytes[2] + filtered[2],
                    (bytes[3] + filtered[3]) * floats[0]};
        default:
            return {bytes[0] * filtered[0], bytes[1] * filtered[3], bytes[2] * filtered[2] * floats[0],
                    bytes[3]};
    }
}

LaneKernel blendKernel(Format format, const BlendState& state, Source source) {
    return {kBlendInputs, [&](const Inputs& in) {
                const FixedColor fixed = widenBytes(in[kFirstBytes + 1]);
                const Color filtered{unpackFixed(fixed, 0), unpackFixed(fixed, 1), unpackFixed(fixed, 2),
                                     unpackFixed(fixed, 3)};
                const Color color = shade<F32>(source, colorAt(in, 0),
                                               emitDecode(Format::Rgba8, {in[kFirstBytes]}), filtered);
                const Texel destination =
                    readsDestination(format, state) ? texelAt(in, kFirstPlane) : Texel{};
                return planesOf(format,
                                emitBlend(format, state, color, destination, colorAt(in, kFirstConstant)));
            }};
}

std::vector<Row> blendInputs(Format format, Random& random) {
    std::vector<Row> rows(64, Row(kBlendInputs));
    for (Row& row : rows) {
        const double excess = random.below(4) == 0 ? 1 : 0;
        std::generate(row.begin(), row.end(), [&] { return wordOf(random.between(-excess, 1 + excess)); });
        for (int i = kFirstBytes; i < kFirstConstant; ++i)
            row[i] = i < kFirstPlane ? random.word() : random.texelWord(format);
    }
    return rows;
}

Rgba referenceBlend(Format format, const BlendState& state, Source source, const Row& row) {
    Rgba s = shade<double>(source, rgbaAt(row, 0), storedColor(Format::Rgba8, &row[kFirstBytes]),
                           storedColor(Format::Rgba8, &row[kFirstBytes + 1]));
    Rgba k = rgbaAt(row, kFirstConstant);
    const Rgba d = linearColor(format, &row[kFirstPlane]);
    for (int c = 0; c < 4 && !isFloat(format); ++c) {
        s[c] = saturate(s[c]);
        k[c] = saturate(k[c]);
    }
    Rgba result = d;
    for (int c = 0; c < 4; ++c) {
        const std::array<double, 15> factors{
            0,        1,        s[c],     1 - s[c], d[c],
            1 - d[c], s[3],     1 - s[3], d[3],     1 - d[3],
            k[c],     1 - k[c], k[3],     1 - k[3], c == 3 ? 1 : std::min(s[3], 1 - d[3])};
        const BlendEquation& equation = c == 3 ? state.alpha : state.color;
        const double a = s[c] * factors[static_cast<int>(equation.source)];
        const double b = d[c] * factors[static_cast<int>(equation.destination)];
        const std::array byOp{a + b, a - b, b - a, std::min(s[c], d[c]), std::max(s[c], d[c])};
        if ((state.writeMask >> c & 1) != 0) result[c] = byOp[static_cast<int>(equation.op)];
    }
    return result;
}

void checkBlend(Format format, const BlendState& state, Source source, Random& random) {
    const std::vector<Row> rows = blendInputs(format, random);
    const std::vector<Row> results = blendKernel(format, state, source).run(rows);
    // Subtraction magnifies the error of decoding sRGB.
    const double steps = infoOf(format).encoding == Encoding::Srgb ? 1.5 : 0.6;
    for (size_t i = 0; i < rows.size(); ++i) {
        ASSERT_TRUE(holds(format, results[i].data(), referenceBlend(format, state, source, rows[i]), steps))
            << "source " << int(source) << ", state " << ::testing::PrintToString(state);
    }
}

TEST(Blend, MatchesTheDefinitionForRandomStates) {
    Random random;
    const auto equation = [&] {
        return BlendEquation{BlendOp(random.below(2) * random.below(5)), BlendFactor(random.below(15)),
                             BlendFactor(random.below(14))};
    };
    for (int round = 0; round < 3000 && !HasFailure(); ++round) {
        const Format format = round % 2 == 0 ? Format::Bgra8 : colorFormats()[random.below(31)];
        BlendState state{equation(), equation()};
        if (random.below(2) == 0) state.alpha = state.color;
        if (random.below(4) == 0) state.writeMask = random.below(16);
        checkBlend(format, state, Source(random.below(int(Source::kCount))), random);
    }
}

TEST(Blend, MatchesTheDefinitionForCommonStates) {
    Random random;
    for (const BlendState state : {BlendState{},
                                   {kOver, kOver},
                                   {kOver, kPremultiplied},
                                   {kPremultiplied, kPremultiplied},
                                   {kAdditive, kAdditive}}) {
        for (const Format format :
             {Format::Rgba8, Format::Bgr8, Format::R8, Format::Rgb565, Format::Rgba16F}) {
            for (int source = 0; source < int(Source::kCount); ++source)
                checkBlend(format, state, Source(source), random);
        }
    }
}

TEST(Blend, AlphaOfZeroOrOneIsExact) {
    Random random;
    std::vector<Row> rows = blendInputs(Format::Rgba8, random);
    for (size_t i = 0; i < rows.size(); ++i) {
        const uint32_t word = (random.word() & 0xffffff) | (i % 2 == 0 ? 0 : 0xff000000);
        rows[i][kFirstBytes] = rows[i][kFirstBytes + 1] = word;
        std::fill_n(rows[i].begin(), 4, wordOf(1));
    }
    for (const Source source : {Source::Bytes, Source::Filtered, Source::Modulated}) {
        const std::vector<Row> results = blendKernel(Format::Rgba8, {kOver, kOver}, source).run(rows);
        for (size_t i = 0; i < rows.size(); ++i)
            ASSERT_EQ(results[i][0], rows[i][i % 2 == 0 ? kFirstPlane : kFirstBytes]);
    }
}

TEST(Blend, AWildFactorAffectsOnlyItsOwnChannel) {
    Row row(kBlendInputs);
    row[kFirstBytes + 1] = 0x40404040;
    const std::array factors{kInfinity, std::nan(""), -1e9, 2.0};
    std::transform(factors.begin(), factors.end(), row.begin(), wordOf);
    EXPECT_EQ(blendKernel(Format::Rgba8, {}, Source::Modulated).run({row})[0][0], 0x800000ffU);
}

TEST(Blend, TexelsStayOutOfFloats) {
    for (const Source source : {Source::Bytes, Source::Filtered, Source::Modulated, Source::Glyph,
                                Source::TwoTextures, Source::Sums}) {
        for (const BlendState state : {BlendState{}, {kOver, kOver}, {kPremultiplied, kPremultiplied}}) {
            if (source == Source::Glyph && state == BlendState{}) continue;
            const LaneKernel kernel = blendKernel(Format::Bgra8, state, source);
            EXPECT_EQ(
                kernel.countUnconditional([](const vm::Instruction& i) { return i.op == vm::Op::ToFloat; }),
                0)
                << "source " << int(source);
        }
    }
}

}  // namespace
}  // namespace tessera::raster::test
