// The scenes of the SDL2 samples, driven by their keys and checked pixel by pixel.
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <string_view>

#include "scenes/clipping.h"
#include "scenes/depth.h"
#include "scenes/varying.h"
#include "toolkit/offscreen.h"
#include "toolkit/picture.h"

namespace samples {
namespace {

constexpr int kSize = 120;

// Colours as 0xRRGGBB, which fail readably.
constexpr uint32_t kBlack = 0, kRed = 0xff0000, kGreen = 0x00ff00, kBlue = 0x0000ff, kWhite = 0xffffff;

uint32_t rgb(Rgba8 color) { return color.r << 16 | color.g << 8 | color.b; }
ivec2 pixelAt(vec2 ndc) { return (ndc * 0.5f + 0.5f) * float{kSize}; }
vec2 centerOf(ivec2 pixel) { return (vec2(pixel) + 0.5f) * (2.f / kSize) - 1.f; }

std::vector<ivec2> allPixels() {
    std::vector<ivec2> pixels;
    for (int y = 0; y < kSize; y++)
        for (int x = 0; x < kSize; x++) pixels.emplace_back(x, y);
    return pixels;
}

// The largest difference of a channel, in 8-bit steps.
float stepsBetween(Rgba8 drawn, vec3 expected) {
    const vec3 steps = glm::abs(vec3(drawn) - expected * 255.f);
    return std::max({steps.r, steps.g, steps.b});
}

// Vertices snap to subpixels, so an edge this close to a pixel's center may pass on either side of it.
constexpr float kSnapMargin = 0.03f * 2 / kSize;

template <typename Predicate>
bool holdsNearCenter(ivec2 pixel, Predicate holdsAt) {
    const std::array<vec2, 9> offsets = {
        {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    return std::any_of(offsets.begin(), offsets.end(),
                       [&](vec2 offset) { return holdsAt(centerOf(pixel) + offset * kSnapMargin); });
}

template <typename SceneType>
class SampleTest : public testing::Test {
protected:
    void SetUp() override { EXPECT_TRUE(renderer().starts_with("Tessera")) << renderer(); }
    void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }

    Picture drawAfter(std::string_view keys, float seconds = 0) {
        for (const char key : keys) scene_.press(key);
        scene_.draw(seconds, 1);
        return Picture(ivec2(kSize));
    }

    Offscreen context_{ivec2(kSize)};
    SceneType scene_;
};

// Places in the depth scene, by the triangles that cover them.
constexpr vec2 kRedAlone{-0.6f, -0.6f}, kBlueAlone{0.6f, -0.6f}, kGreenAlone{0, 0.4f}, kNothing{0, 0.9f};
constexpr vec2 kRedAndBlue{0, -0.6f}, kAllThree{0, -0.3f};
constexpr vec2 kGreenBeforeRed{-0.7f, -0.3f}, kRedBeforeGreen{-0.3f, -0.3f};
constexpr vec2 kGreenBeforeBlue{0.3f, -0.3f}, kBlueBeforeGreen{0.7f, -0.3f};

class DepthSample : public SampleTest<DepthScene> {
protected:
    using Expected = std::initializer_list<std::pair<vec2, uint32_t>>;

    static void expectColors(const Picture& picture, Expected expected, float scale = 1) {
        for (const auto& [place, color] : expected)
            EXPECT_EQ(rgb(picture.at(pixelAt(place * scale))), color) << place.x << ", " << place.y;
    }

    static void expectNearestWins(const Picture& picture, float scale = 1) {
        expectColors(picture,
                     {{kRedAlone, kRed}, {kBlueAlone, kBlue}, {kGreenAlone, kGreen}, {kNothing, kBlack}},
                     scale);
        expectColors(picture, {{kRedAndBlue, kRed}, {kAllThree, kRed}}, scale);
        expectColors(picture, {{kGreenBeforeRed, kGreen}, {kRedBeforeGreen, kRed}}, scale);
        expectColors(picture, {{kGreenBeforeBlue, kGreen}, {kBlueBeforeGreen, kBlue}}, scale);
    }

    // ES 2.0 cannot read depth, so this finds it by bisection with test triangles. It spoils the colours.
    float storedDepth(vec2 place) {
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LESS);
        glDepthMask(GL_FALSE);
        float low = 0, high = 1;
        for (int step = 0; step < 16; step++) {
            const float middle = (low + high) / 2;
            glDepthRangef(middle, middle);
            glClear(GL_COLOR_BUFFER_BIT);
            scene_.drawTriangle({{{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}}, 1, vec3(1));
            (rgb(Picture(ivec2(kSize)).at(pixelAt(place))) == kWhite ? low : high) = middle;
        }
        glDepthRangef(0, 1);
        return high;
    }

    void expectDepth(vec2 place, float depth) { EXPECT_NEAR(storedDepth(place), depth, 1e-4); }
};

TEST_F(DepthSample, WithTheTestOffTheLastDrawnWinsAndDepthIsNotWritten) {
    const Picture picture = drawAfter("t");
    expectColors(picture, {{kRedAlone, kRed}, {kRedAndBlue, kBlue}, {kAllThree, kGreen}});
    expectColors(picture, {{kRedBeforeGreen, kGreen}, {kBlueBeforeGreen, kGreen}});
    for (const vec2 place : {kRedAlone, kBlueAlone, kAllThree}) expectDepth(place, 1);
}

TEST_F(DepthSample, WithLessOrLequalTheNearestWins) {
    expectNearestWins(drawAfter(""));
    expectNearestWins(drawAfter("f"));
}

TEST_F(DepthSample, DepthIsHalfOfZPlusAHalfAndIsClearedToOne) {
    drawAfter("");
    expectDepth(kRedAlone, 0.25f);
    expectDepth(kBlueAlone, 0.75f);
    expectDepth(kNothing, 1);
    for (const vec2 place : {kGreenBeforeRed, kGreenAlone, kGreenBeforeBlue})
        expectDepth(place, centerOf(pixelAt(place)).x / 2 + 0.5f);
}

TEST_F(DepthSample, WithTheMaskOffAfterRedGreenBeatsBlue) {
    expectColors(drawAfter("m"), {{kBlueBeforeGreen, kGreen}, {kRedBeforeGreen, kRed}, {kRedAndBlue, kRed}});
    expectDepth(kRedAlone, 0.25f);
    expectDepth(kBlueBeforeGreen, 1);
}

TEST_F(DepthSample, ClearingColorAloneLeavesDepth) {
    const Picture first = drawAfter("");
    const Picture withLess = drawAfter("c");
    for (const ivec2 pixel : allPixels()) ASSERT_EQ(rgb(withLess.at(pixel)), kBlack);
    EXPECT_TRUE(drawAfter("f") == first) << "equal depths pass GL_LEQUAL";
    expectDepth(kRedAlone, 0.25f);
}

TEST_F(DepthSample, BeyondTheNearOrFarPlaneNothingIsDrawnWithTheTestOnOrOff) {
    for (const char* keys : {"z", "t", "z", "t"}) {
        const Picture picture = drawAfter(keys);
        for (const ivec2 pixel : allPixels()) ASSERT_NE(rgb(picture.at(pixel)), kRed) << scene_.status();
        expectColors(picture, {{kRedAlone, kBlack}, {kRedAndBlue, kBlue}, {kRedBeforeGreen, kGreen}});
    }
}

TEST_F(DepthSample, AWOfTwoHalvesPositionAndZ) {
    const Picture picture = drawAfter("w");
    expectNearestWins(picture, 0.5f);
    expectColors(picture, {{kRedAlone, kBlack}, {kBlueAlone, kBlack}, {kGreenAlone, kBlack}});
    expectDepth(kRedAlone / 2.f, 0.375f);
    expectDepth(kBlueAlone / 2.f, 0.625f);
}

class ClippingSample : public SampleTest<ClippingScene> {
protected:
    // A panel's map from (x, y, 1) on the screen to (s, t, 1) / w, and its z as a function of (s, t, 1).
    struct Projected {
        glm::mat3 screenToPanel;
        vec3 z;
        uint32_t even, odd;
    };

    // Rasterizes in homogeneous coordinates, which needs no clipping and so shares none of its faults.
    static uint32_t colorAt(const std::vector<Projected>& panels, vec2 ndc) {
        uint32_t color = kBlack;
        float nearest = 1;
        for (const Projected& panel : panels) {
            const vec3 overW = panel.screenToPanel * vec3(ndc, 1);
            const float s = overW.x / overW.z, t = overW.y / overW.z;
            if (!(overW.z > 0 && s >= 0 && s < 1 && t >= 0 && t < 1)) continue;
            const float z = glm::dot(panel.z, overW);
            if (z < -1 || z >= nearest) continue;
            nearest = z;
            const ivec2 square = vec2(s, t) * float{ClippingScene::kSquares};
            color = (square.x + square.y) % 2 ? panel.odd : panel.even;
        }
        return color;
    }

    void expectExactFrame(std::string_view keys, float seconds) {
        const Picture picture = drawAfter(keys, seconds);
        const mat4 toClip = scene_.worldToClip(seconds, 1);
        std::vector<Projected> panels;
        for (const ClippingScene::Panel& panel : scene_.panels()) {
            const vec4 s = toClip * vec4(panel.across, 0), t = toClip * vec4(panel.along, 0);
            const vec4 origin = toClip * vec4(panel.origin, 1);
            const glm::mat3 toScreen({s.x, s.y, s.w}, {t.x, t.y, t.w}, {origin.x, origin.y, origin.w});
            panels.push_back({glm::inverse(toScreen), {s.z, t.z, origin.z}, rgb(panel.even), rgb(panel.odd)});
        }
        for (const ivec2 pixel : allPixels()) {
            const uint32_t drawn = rgb(picture.at(pixel));
            ASSERT_TRUE(holdsNearCenter(pixel, [&](vec2 ndc) { return colorAt(panels, ndc) == drawn; }))
                << "pixel " << pixel.x << ", " << pixel.y << " at " << seconds << " s, " << scene_.status();
        }
    }
};

TEST_F(ClippingSample, EdgesCrossAllSixPlanesWithVerticesAtNegativeAndZeroW) {
    const mat4 toClip = scene_.worldToClip(0, 1);
    std::array<bool, 6> crossed{};
    bool negativeW = false, zeroW = false;
    for (const ClippingScene::Panel& panel : scene_.panels()) {
        const vec4 from = toClip * vec4(panel.origin, 1), to = toClip * vec4(panel.origin + panel.along, 1);
        const vec4 opposite = toClip * vec4(panel.origin + panel.along + panel.across, 1);
        negativeW |= from.w < 0;
        zeroW |= from.w == 0;
        for (int plane = 0; plane < 6; plane++) {
            const auto inside = [&](vec4 clip) {
                return (plane % 2 ? 1.f : -1.f) * clip[plane / 2] <= clip.w;
            };
            crossed[plane] |= inside(from) != inside(to) || inside(from) != inside(opposite);
        }
    }
    EXPECT_EQ(crossed, (std::array{true, true, true, true, true, true}));
    EXPECT_TRUE(negativeW && zeroW);
}

TEST_F(ClippingSample, EveryPixelIsRightDuringTheFlight) {
    for (const float seconds : {0.f, 0.7f, 1.4f, 1.7f, 2.f, 3.3f}) expectExactFrame("", seconds);
}

TEST_F(ClippingSample, EveryPixelIsRightWithTheCameraTurnedAndThePlanesMoved) {
    for (const char* keys : {"n", "f", "aa", "nf", "ddddddddd"}) expectExactFrame(keys, 0.4f);
}

class VaryingSample : public SampleTest<VaryingScene> {
protected:
    using Vertex = VaryingScene::Vertex;

    // The tetrahedron's colour at a place: that of the nearest face there, or else of the last one.
    static vec3 colorAt(const std::array<Vertex, 6>& strip, vec2 ndc, bool nearestWins) {
        Vertex winner{{0, 0, -1}, vec3(0)};
        for (size_t face = 0; face < 4; face++) {
            const Vertex &a = strip[face], &b = strip[face + 1], &c = strip[face + 2];
            const glm::mat3 corners({vec2(a.position), 1}, {vec2(b.position), 1}, {vec2(c.position), 1});
            const vec3 weights = glm::inverse(corners) * vec3(ndc, 1);
            if (weights.x < 0 || weights.y < 0 || weights.z < 0) continue;
            const Vertex here{glm::mat3(a.position, b.position, c.position) * weights,
                              glm::mat3(a.color, b.color, c.color) * weights};
            if (!nearestWins || here.position.z > winner.position.z) winner = here;
        }
        return winner.color;
    }

    void expectTetrahedron(std::string_view keys, bool nearestWins) {
        drawAfter(keys);
        for (const float seconds : {0.3f, 1.9f, 4.1f}) {
            const Picture picture = drawAfter("", seconds);
            const auto strip = VaryingScene::tetrahedron(seconds);
            for (const ivec2 pixel : allPixels()) {
                const auto matches = [&](vec2 ndc) {
                    return stepsBetween(picture.at(pixel), colorAt(strip, ndc, nearestWins)) <= 1;
                };
                ASSERT_TRUE(holdsNearCenter(pixel, matches))
                    << "pixel " << pixel.x << ", " << pixel.y << " at " << seconds << " s, "
                    << scene_.status();
            }
        }
    }

    // A thin line has one pixel in each column, or in each row if it is steep.
    static void expectLine(const Picture& picture, const Vertex& from, const Vertex& to) {
        const vec2 start = from.position, span = to.position - from.position;
        const int major = std::abs(span.x) > std::abs(span.y) ? 0 : 1;
        const int first = pixelAt(start)[major], last = pixelAt(start + span)[major];
        for (int step = std::min(first, last) + 2; step < std::max(first, last) - 1; step++) {
            const float along = (centerOf(ivec2(step))[major] - start[major]) / span[major];
            const auto matches = [&](vec2 offset) {
                const ivec2 pixel = pixelAt(start + span * along + offset);
                // The specification projects the pixel's center on the line, and allows the major axis
                // instead.
                const float projected = glm::dot(centerOf(pixel) - start, span) / glm::dot(span, span);
                return stepsBetween(picture.at(pixel), glm::mix(from.color, to.color, projected)) <= 1 ||
                       stepsBetween(picture.at(pixel), glm::mix(from.color, to.color, along)) <= 1;
            };
            ASSERT_TRUE(matches(vec2(kSnapMargin)) || matches(vec2(-kSnapMargin))) << "step " << step;
        }
    }
};

TEST_F(VaryingSample, LinesBlendTheRandomColorsOfTheirEnds) {
    const Picture before = drawAfter("s");
    const Picture picture = drawAfter("r");
    EXPECT_FALSE(picture == before);
    const std::vector<Vertex>& ends = scene_.lineEnds();
    for (size_t i = 0; i < ends.size(); i += 2) expectLine(picture, ends[i], ends[i + 1]);
}

TEST_F(VaryingSample, TheDepthTestOrCullingShowsTheFrontOfTheTetrahedron) {
    for (const char* keys : {"l", "c", "t"}) expectTetrahedron(keys, true);
}

TEST_F(VaryingSample, WithNeitherTheLastFaceDrawnWins) { expectTetrahedron("lt", false); }

}  // namespace
}  // namespace samples
