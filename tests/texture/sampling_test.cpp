#include "raster/texture/sampling.h"

#include <gtest/gtest.h>

#include "texture/reference.h"

namespace tessera::raster::test {
namespace {

using shader::LodSource;
using Arguments = std::vector<double>;

constexpr SamplerState kTrilinear{Filter::Linear, Filter::Linear, MipFilter::Linear};

int coordinateCount(TextureShape shape) { return shape == TextureShape::Flat ? 2 : 3; }

size_t argumentCount(const ReferenceTexture& model, LodSource lod) {
    const int coordinates = coordinateCount(model.shape);
    const int lodArguments = lod == LodSource::Gradients ? 2 * coordinates : int{lod != LodSource::Implicit};
    return coordinates + int{model.sampler.depthCompare.has_value()} + lodArguments;
}

LaneKernel lookupKernel(const ReferenceTexture& model, const SamplerKey& key, LodSource lod,
                        bool isOnlyLookup = true) {
    return {argumentCount(model, lod), [&](const std::vector<vm::I32>& in) {
                std::vector<vm::Id> arguments{vm::Mask(true).id};
                for (const vm::I32 word : in) arguments.push_back(fromBits(word).id);
                const shader::TextureCall call{0, model.shape, lod, model.sampler.depthCompare.has_value()};
                return wordsOf(emitSample(key, vm::argument(2), call, arguments, isOnlyLookup));
            }};
}

std::vector<Row> lookUp(const ReferenceTexture& model, LodSource lod, const std::vector<Arguments>& lanes,
                        bool isOnlyLookup = true) {
    std::vector<Row> rows;
    for (const Arguments& lane : lanes)
        std::transform(lane.begin(), lane.end(), std::back_inserter(rows.emplace_back()), wordOf);
    const Texture texture = model.texture();
    return lookupKernel(model, texture.key(), lod, isOnlyLookup).run(rows, texture.descriptor());
}

ReferenceTexture randomTexture(Random& random) {
    SamplerState sampler{Filter(random.below(2)), Filter(random.below(2)), MipFilter(random.below(3))};
    for (Wrap& wrap : sampler.wrap) wrap = Wrap(random.below(3));
    const auto format = random.below(3) == 0 ? Format::Rgba8 : Format(random.below(int(Format::Stencil8)));
    if (infoOf(format).depthBits != 0 && random.below(3) != 0)
        sampler.depthCompare = Compare(random.below(8));

    const auto shape = TextureShape(random.below(3));
    const bool powerOfTwo = random.below(2) == 0;
    Size size{};
    for (int& extent : size) extent = powerOfTwo ? 1 << random.below(5) : 1 + random.below(20);
    if (shape == TextureShape::Cube) size[1] = size[0];
    if (shape != TextureShape::Volume) size[2] = 1;
    return {shape, format, size, sampler, random};
}

// The coordinates are multiples of 2^-12, so that floats and doubles agree on which texel is nearest.
Arguments randomPoint(TextureShape shape, Random& random) {
    const auto coordinate = [&](int range) {
        return (2 * random.below(range * 2048) + 1) / 4096.0 - range / 2.0;
    };
    if (shape == TextureShape::Flat) return {coordinate(6), coordinate(6)};
    if (shape == TextureShape::Volume) return {coordinate(6), coordinate(6), coordinate(6)};
    Arguments direction{coordinate(4), coordinate(4), coordinate(4)};
    direction[random.below(3)] = random.below(2) == 0 ? 2 : -2;
    return direction;
}

Point pointOf(const Arguments& arguments, TextureShape shape) {
    return {arguments[0], arguments[1], shape == TextureShape::Flat ? 0 : arguments[2]};
}

TEST(Sampling, MatchesTheSpecificationAtAGivenLod) {
    Random random;
    for (int round = 0; round < 1000; ++round) {
        const ReferenceTexture model = randomTexture(random);
        std::vector<Arguments> lanes(48);
        for (Arguments& lane : lanes) {
            lane = randomPoint(model.shape, random);
            if (model.sampler.depthCompare) lane.push_back(random.between(-0.2, 1.2));
            lane.push_back(random.below(6 * 16) / 16.0 - 1);
        }
        const std::vector<Row> colors = lookUp(model, LodSource::Explicit, lanes);

        // Each axis's weight is rounded to 8 bits.
        const double range = infoOf(model.format).isFloatingPoint() ? 4 : 1;
        const double tolerance = range * (model.shape == TextureShape::Volume ? 3 : 2) / 512;
        for (size_t i = 0; i < lanes.size(); ++i) {
            const Rgba wanted =
                model.sample(pointOf(lanes[i], model.shape), lanes[i].back(), lanes[i].end()[-2]);
            for (int c = 0; c < 4; ++c) {
                ASSERT_NEAR(floatOf(colors[i][c]), wanted[c], tolerance)
                    << ::testing::PrintToString(model.texture().key());
            }
        }
    }
}

TEST(Sampling, NearestTakesTheSameTexelOnEitherSideOfABorderByOneRounding) {
    Random random;
    for (const Wrap wrap : {Wrap::Repeat, Wrap::MirroredRepeat, Wrap::ClampToEdge}) {
        for (const int width : {63, 64}) {
            const SamplerState sampler{Filter::Nearest, Filter::Nearest, MipFilter::None, {wrap, wrap}};
            const ReferenceTexture model(TextureShape::Flat, Format::Rgba8, {width, 1, 1}, sampler, random);
            const auto shifted = [&](double error) {
                std::vector<Arguments> lanes(size_t{3} * width);
                for (int x = 0; x < 3 * width; ++x) lanes[x] = {double(x) / width - 1 + error, 0.5};
                return lookUp(model, LodSource::Implicit, lanes);
            };
            EXPECT_EQ(shifted(-1e-6), shifted(1e-6));
        }
    }
}

TEST(Sampling, NearestMovesNoBorderOfATextureThatFillsTheLargestViewport) {
    Random random;
    const SamplerState sampler{Filter::Nearest, Filter::Nearest, MipFilter::None};
    const ReferenceTexture model(TextureShape::Flat, Format::Rgba8, {2, 1, 1}, sampler, random);
    const double halfPixel = 0.5 / kMaxImageSize;
    EXPECT_EQ(lookUp(model, LodSource::Implicit, {{0.5 - halfPixel, 0.5}, {0.5 + halfPixel, 0.5}}),
              lookUp(model, LodSource::Implicit, {{0.25, 0.5}, {0.75, 0.5}}));
}

TEST(Sampling, IsExactAtTexelCentres) {
    Random random;
    for (const Format format : {Format::Rgba8, Format::LuminanceAlpha8, Format::Rgba16F, Format::Rgba32F}) {
        for (const Wrap wrap : {Wrap::Repeat, Wrap::MirroredRepeat, Wrap::ClampToEdge}) {
            ReferenceTexture model(TextureShape::Flat, format, {1023, 3, 1}, {.wrap{wrap, wrap}}, random);
            std::vector<Arguments> lanes(1023);
            for (int x = 0; x < 1023; ++x) lanes[x] = {(x + 0.5) / 1023, (x % 3 + 0.5) / 3};
            const std::vector<Row> linear = lookUp(model, LodSource::Implicit, lanes);
            model.sampler.minFilter = model.sampler.magFilter = Filter::Nearest;
            const std::vector<Row> nearest = lookUp(model, LodSource::Implicit, lanes);
            for (size_t i = 0; i < 4 * lanes.size(); ++i)
                ASSERT_EQ(floatOf(linear[i / 4][i % 4]), floatOf(nearest[i / 4][i % 4]));
        }
    }
}

TEST(Sampling, ShortcutsChangeNoBit) {
    Random random;
    for (const Format format : colorFormats()) {
        const ReferenceTexture model(TextureShape::Flat, format, {8, 8, 1},
                                     {.wrap{Wrap::ClampToEdge, Wrap::ClampToEdge}}, random);
        std::vector<Arguments> lanes(256);
        for (Arguments& lane : lanes) lane = {random.below(17) / 16.0, random.below(17) / 16.0};
        ASSERT_EQ(lookUp(model, LodSource::Implicit, lanes, true),
                  lookUp(model, LodSource::Implicit, lanes, false));
    }
}

TEST(Sampling, KeepsAConstantColourExact) {
    Random random;
    SamplerState sampler = kTrilinear;
    sampler.maxAnisotropy = 16;
    const ReferenceTexture model(TextureShape::Flat, Format::Rgba8, {32, 32, 1}, sampler, random);
    model.paint([](size_t, int, int) { return 0xff00ff00; });
    std::vector<Arguments> lanes(256);
    for (Arguments& lane : lanes) lane = {random.between(0, 1), random.between(0, 0.1)};
    for (const Row& color : lookUp(model, LodSource::Implicit, lanes))
        ASSERT_EQ(color, (Row{0, wordOf(1), 0, wordOf(1)}));
}

// The level of detail by equation 3.12 of OpenGL ES 2.0, for a step from `centre` along each gradient.
double idealLod(const ReferenceTexture& model, const Point& centre, const std::array<Point, 2>& gradients) {
    double longest = 0;
    for (const Point& gradient : gradients) {
        Point from = centre;
        Point to{centre[0] + gradient[0], centre[1] + gradient[1], centre[2] + gradient[2]};
        if (model.shape == TextureShape::Cube) {
            from = ReferenceTexture::onFace(ReferenceTexture::faceOf(centre), from);
            to = ReferenceTexture::onFace(ReferenceTexture::faceOf(centre), to);
        }
        longest =
            std::max(longest, std::hypot((to[0] - from[0]) * model.size[0], (to[1] - from[1]) * model.size[1],
                                         (to[2] - from[2]) * model.size[2]));
    }
    return std::log2(longest);
}

// Appends a random quad's arguments to `lanes`, and returns its level of detail.
double addQuad(const ReferenceTexture& model, LodSource source, Random& random,
               std::vector<Arguments>& lanes) {
    const int count = coordinateCount(model.shape);
    Arguments centre = randomPoint(model.shape, random);
    // Away from a cube's edges, where the two faces' answers differ and either is right.
    for (double& coordinate : centre) coordinate *= std::abs(coordinate) == 2 ? 1.1 : 1;
    const double step = std::exp2(random.between(-8, model.shape == TextureShape::Cube ? -4 : 0));
    const double bias = source == LodSource::Bias ? random.between(-3, 3) : 0;
    std::array<Point, 2> gradients{};
    for (Point& gradient : gradients)
        std::generate_n(gradient.begin(), count, [&] { return random.between(-step, step); });

    for (int lane = 0; lane < 4; ++lane) {
        Arguments& arguments = lanes.emplace_back(centre);
        if (source == LodSource::Gradients) {
            for (const Point& gradient : gradients)
                arguments.insert(arguments.end(), gradient.begin(), gradient.begin() + count);
            continue;
        }
        for (int axis = 0; axis < count; ++axis)
            arguments[axis] += (lane & 1) * gradients[0][axis] + (lane >> 1) * gradients[1][axis];
        arguments.push_back(bias);
    }
    return idealLod(model, pointOf(centre, model.shape), gradients) + bias;
}

TEST(Sampling, FindsTheLevelOfDetail) {
    Random random;
    const std::array<Size, 3> sizes{{{256, 48, 1}, {256, 256, 1}, {16, 8, 64}}};
    for (const TextureShape shape : {TextureShape::Flat, TextureShape::Cube, TextureShape::Volume}) {
        ReferenceTexture model(shape, Format::R32F, sizes[int(shape)], kTrilinear, random);
        model.paint([](size_t level, int, int) { return wordOf(static_cast<double>(level)); });
        for (const LodSource source : {LodSource::Implicit, LodSource::Bias, LodSource::Gradients}) {
            std::vector<Arguments> lanes;
            std::vector<double> lods(200);
            for (double& lod : lods)
                lod = std::clamp(addQuad(model, source, random, lanes), 0.0,
                                 static_cast<double>(model.levels.size() - 1));
            for (const MipFilter filter : {MipFilter::Linear, MipFilter::Nearest}) {
                model.sampler.mipFilter = filter;
                const std::vector<Row> colors = lookUp(model, source, lanes);
                const double tolerance =
                    (shape == TextureShape::Cube ? 0.1 : 0.016) + (filter == MipFilter::Nearest ? 0.5 : 0);
                for (size_t i = 0; i < lanes.size(); ++i) {
                    ASSERT_NEAR(floatOf(colors[i][0]), lods[i / 4], tolerance)
                        << int(shape) << ", " << int(source);
                }
            }
        }
    }
}

TEST(Sampling, MeasuresOnTheLanesOwnFaceAtACubesEdge) {
    Random random;
    const ReferenceTexture model(TextureShape::Cube, Format::R32F, {256, 256, 1}, kTrilinear, random);
    model.paint([](size_t level, int, int) { return wordOf(static_cast<double>(level)); });
    const Point corner{1, 0.99, 0.99};
    const std::vector<Row> colors = lookUp(
        model, LodSource::Implicit, {{1, 0.99, 0.99}, {1, 1.02, 0.99}, {1, 0.99, 1.02}, {1, 1.02, 1.02}});
    EXPECT_NEAR(floatOf(colors[0][0]), idealLod(model, corner, {{{0, 0.03, 0}, {0, 0, 0.03}}}), 0.016);
}

TEST(Sampling, AnisotropyAveragesAlongTheLongAxisOnly) {
    Random random;
    SamplerState sampler = kTrilinear;
    sampler.maxAnisotropy = 8;
    for (const Format format : {Format::Rgba8, Format::Rgba32F}) {
        const ReferenceTexture model(TextureShape::Flat, format, {32, 32, 1}, sampler, random);
        const Row color =
            lookUp(model, LodSource::Gradients, {{12 / 32.0, 5.5 / 32, 0, 1 / 32.0, 8 / 32.0, 0}})[0];
        for (int c = 0; c < 4; ++c) {
            double mean = 0;
            for (int x = 8; x < 16; ++x) mean += model.texel(*model.levels[0][0], x, 5, 0)[c] / 8;
            EXPECT_NEAR(floatOf(color[c]), mean, 5e-4);
        }
    }
}

TEST(Sampling, WildArgumentsStayInsideTheImagesAndTheirQuad) {
    const std::array<double, 9> wild{NAN, -NAN, INFINITY, -INFINITY, 3e38, -3e38, 1e9, -1e-20, 0};
    Random random;
    for (int round = 0; round < 500; ++round) {
        ReferenceTexture model = randomTexture(random);
        model.sampler.maxAnisotropy = random.below(2) == 0 ? 1 : 16;
        const auto source = LodSource(random.below(4));
        std::vector<Arguments> lanes(32, Arguments(argumentCount(model, source)));
        for (Arguments& lane : lanes) {
            for (double& value : lane)
                value = random.below(4) == 0 ? wild[random.below(9)] : random.between(0, 0.3);
        }
        const std::vector<Row> together = lookUp(model, source, lanes);
        std::vector<Arguments> oneQuad(vm::kLanes);
        for (int lane = 0; lane < vm::kLanes; ++lane) oneQuad[lane] = lanes[lane % 4];
        const std::vector<Row> alone = lookUp(model, source, oneQuad);
        ASSERT_TRUE(std::equal(alone.begin(), alone.begin() + 4, together.begin()));

        // Only the images' own texels are white, so a stray read shows.
        if (infoOf(model.format).encoding != Encoding::Unorm || !infoOf(model.format).stores(0)) continue;
        model.paint([](size_t, int, int) { return ~0U; });
        for (const Row& color : lookUp(model, source, lanes)) ASSERT_EQ(floatOf(color[0]), 1);
    }
}

TEST(Sampling, AMissingTextureIsOpaqueBlack) {
    Random random;
    const ReferenceTexture model(TextureShape::Cube, Format::Rgba8, {1, 1, 1}, {}, random);
    for (const SamplerKey key : {SamplerKey{}, SamplerKey{.present = true, .shape = TextureShape::Flat}}) {
        EXPECT_EQ(lookupKernel(model, key, LodSource::Implicit).run({Row(3)})[0], (Row{0, 0, 0, wordOf(1)}));
    }
}

TEST(Sampling, NeedsNoDerivativesWithOneFilterAndOneLevel) {
    Random random;
    const ReferenceTexture model(TextureShape::Flat, Format::Rgba8, {4, 4, 1}, {}, random);
    const LaneKernel kernel = lookupKernel(model, model.texture().key(), LodSource::Implicit);
    EXPECT_EQ(kernel.countUnconditional([](const vm::Instruction& i) { return i.op == vm::Op::QuadShuffle; }),
              0);
}

}  // namespace
}  // namespace tessera::raster::test
