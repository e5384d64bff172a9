// Which samples primitives cover, against the specification's rules worked out one pixel at a time.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "canvas.h"
#include "raster/tile/layout.h"

namespace tessera::raster::test {
namespace {

constexpr int kSize = 128;

struct Point {
    int64_t x, y;
};

template <typename Count>
Pixels countEachPixel(Count count) {
    Pixels pixels;
    for (int y = 0; y < kSize; y++)
        for (int x = 0; x < kSize; x++) pixels.push_back(count(Point{x * 256 + 128, y * 256 + 128}));
    return pixels;
}

testing::AssertionResult samePixels(const Pixels& actual, const Pixels& expected) {
    const size_t at = std::mismatch(actual.begin(), actual.end(), expected.begin()).first - actual.begin();
    if (at == actual.size()) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "(" << at % kSize << ", " << at / kSize << ") is " << actual[at] << ", not " << expected[at];
}

int64_t cross(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

bool inTriangle(Point a, Point b, Point c, Point sample) {
    if (cross(a, b, c) < 0) std::swap(b, c);
    const auto inside = [&](Point from, Point to) {
        const int64_t side = cross(from, to, sample);
        return side > 0 || (side == 0 && (to.y < from.y || (to.y == from.y && to.x > from.x)));
    };
    return cross(a, b, c) != 0 && inside(a, b) && inside(b, c) && inside(c, a);
}

// Often on a pixel's centre or corner, where the ties are.
Point randomPoint(std::mt19937& random, Point around, int reach) {
    const int grid = random() % 2 == 0 ? 128 : 1;
    const auto near = [&](int64_t centre) {
        return (centre + randomInt(random, -reach, reach)) / grid * grid;
    };
    return {near(around.x), near(around.y)};
}

Vertex vertexAt(const Canvas& canvas, Point point) {
    return canvas.at(static_cast<int>(point.x), static_cast<int>(point.y));
}

class TriangleCoverage : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Samples, TriangleCoverage, testing::Values(1, kMultisampleCount));

TEST_P(TriangleCoverage, IsExactFromSliversToTheEdgeOfTheGuardBand) {
    std::mt19937 random(1);
    const int samples = GetParam();
    Canvas canvas(kSize, kSize, samples);
    canvas.countFragments();
    for (int round = 0; round < 60; round++) {
        const int reach = std::array{300, 2000, 20000, 2500000}[round % 4];
        const Point centre = randomPoint(random, {16384, 16384}, 16384);
        const std::array corners{randomPoint(random, centre, reach), randomPoint(random, centre, reach),
                                 randomPoint(random, centre, reach)};
        canvas.state.scissor = round % 3 == 0 ? Rect{5, 13, 121, 98} : Rect::everything();
        canvas.clear();
        canvas.draw(Topology::Triangles, {vertexAt(canvas, corners[0]), vertexAt(canvas, corners[1]),
                                          vertexAt(canvas, corners[2])});
        const Pixels expected = countEachPixel([&](Point pixel) {
            int count = 0;
            for (int sample = 0; sample < samples; sample++) {
                const SampleOffset offset = sampleOffset(samples, sample);
                count +=
                    inTriangle(corners[0], corners[1], corners[2], {pixel.x + offset.x, pixel.y + offset.y})
                        ? 1
                        : 0;
            }
            return canvas.state.scissor.contains(
                       Rect::at(static_cast<int>(pixel.x / 256), static_cast<int>(pixel.y / 256), 1, 1))
                       ? count
                       : 0;
        });
        ASSERT_TRUE(samePixels(canvas.read(), expected)) << "round " << round;
    }
}

TEST_P(TriangleCoverage, AClosedSurfaceAroundTheEyeCoversEachSampleOnce) {
    // An octahedron that the eye is inside of crosses every plane, with vertices at w < 0 and at w = 0.
    Canvas canvas(kSize, kSize, GetParam());
    canvas.countFragments();
    for (int round = 0; round < 30; round++) {
        const float sine = std::sin(static_cast<float>(round) * 0.37f);
        const float cosine = std::cos(static_cast<float>(round) * 0.37f);
        const auto project = [&](float x, float y, float z) {
            const float depth = z * cosine - x * sine;
            const float across = x * cosine + z * sine;
            return Vertex{{across * cosine - y * sine, across * sine + y * cosine, depth - 0.001f, depth}};
        };
        std::vector<Vertex> vertices;
        for (const float x : {-1.f, 1.f})
            for (const float y : {-1.f, 1.f})
                for (const float z : {-1.f, 1.f})
                    vertices.insert(vertices.end(), {project(x, 0, 0), project(0, y, 0), project(0, 0, z)});
        canvas.clear();
        canvas.draw(Topology::Triangles, vertices);
        ASSERT_TRUE(samePixels(canvas.read(), Pixels(size_t{kSize} * kSize, GetParam())))
            << "round " << round;
    }
}

// The diamond-exit rule, with the ends moved by (-e, -e^2) for e = 2^-16 of a subpixel.
bool exitsDiamond(Point start, Point end, Point centre) {
    const auto rotated = [&](Point point) {
        const long double x = static_cast<long double>(point.x - centre.x) - 0x1p-16L;
        const long double y = static_cast<long double>(point.y - centre.y) - 0x1p-32L;
        return std::array{x + y, x - y};
    };
    const auto from = rotated(start);
    const auto to = rotated(end);
    long double enter = 0;
    long double leave = 2;
    for (int axis = 0; axis < 2; axis++) {
        const long double step = to[axis] - from[axis];
        if (step == 0 && std::abs(from[axis]) >= 128) return false;
        if (step == 0) continue;
        const auto [first, last] = std::minmax({(-128 - from[axis]) / step, (128 - from[axis]) / step});
        enter = std::max(enter, first);
        leave = std::min(leave, last);
    }
    return enter < leave && leave < 1;
}

TEST(LineCoverage, FollowsTheDiamondExitRuleAtEveryWidth) {
    std::mt19937 random(2);
    Canvas canvas(kSize, kSize);
    canvas.countFragments();
    for (int round = 0; round < 120; round++) {
        const int width = std::array{1, 1, 1, 2, 3}[round % 5];
        const Point start = randomPoint(random, {16384, 16384}, 6000);
        const Point end = randomPoint(random, start, round % 2 == 0 ? 700 : 9000);
        canvas.state.lineWidth = static_cast<float>(width);
        canvas.clear();
        canvas.draw(Topology::Lines, {vertexAt(canvas, start), vertexAt(canvas, end)});

        const bool xMajor = std::abs(end.x - start.x) >= std::abs(end.y - start.y);
        const Pixels expected = countEachPixel([&](Point pixel) {
            if (std::abs(cross(start, end, pixel)) > int64_t{13000} * 1024) return 0;
            int count = 0;
            for (int repeat = 0; repeat < width; repeat++) {
                const int shift = (width - 1) * 128 - repeat * 256;
                count +=
                    exitsDiamond(start, end, {pixel.x + (xMajor ? 0 : shift), pixel.y + (xMajor ? shift : 0)})
                        ? 1
                        : 0;
            }
            return count;
        });
        ASSERT_TRUE(samePixels(canvas.read(), expected)) << "round " << round;
    }
}

TEST(LineCoverage, MultisampledLinesAreRectangles) {
    Canvas canvas(kSize, kSize, kMultisampleCount);
    canvas.countFragments();
    canvas.state.lineWidth = 3;
    canvas.draw(Topology::Lines, {canvas.at(10 * 256, 20 * 256), canvas.at(100 * 256, 20 * 256)});
    EXPECT_TRUE(samePixels(canvas.read(), countEachPixel([](Point pixel) {
                               const int64_t distance = std::abs(pixel.y - int64_t{20} * 256);
                               if (pixel.x / 256 < 10 || pixel.x / 256 >= 100 || distance > 384) return 0;
                               return distance == 384 ? 2 : 4;
                           })));
}

TEST(PointCoverage, IsASquareCutOffAtTheViewportEvenIfItsCentreIsOutside) {
    Canvas canvas(kSize, kSize);
    canvas.countFragments();
    canvas.state.viewport = {0, 0, 64, 64};
    canvas.draw(Topology::Points, {{{33.f / 32, 33.f / 32, 0, 1}}, {{0, 0, 1.01f, 1}}}, 5);
    const auto within = [](int64_t position) { return position / 256 >= 62 && position / 256 < 64; };
    EXPECT_TRUE(samePixels(canvas.read(), countEachPixel([&](Point pixel) {
                               return within(pixel.x) && within(pixel.y) ? 1 : 0;
                           })));
}

TEST(PolygonOffset, OneUnitAlwaysSeparatesCoplanarTriangles) {
    std::mt19937 random(4);
    for (const Format format : {Format::Depth16, Format::Depth24}) {
        Canvas canvas(kSize, kSize);
        canvas.target.depth = std::make_shared<Image>(format, kSize, kSize);
        canvas.queue.setTarget(canvas.target);
        for (int round = 0; round < 40; round++) {
            const auto z = [&] { return static_cast<float>(randomInt(random, -900, 900)) / 1000; };
            std::vector<Vertex> corners{{{-1, -1, z(), 1}, {}}, {{1, -1, z(), 1}, {}}, {{0, 1, z(), 1}, {}}};
            canvas.state = {.viewport = canvas.state.viewport, .depthWrite = true};
            canvas.draw(Topology::Triangles, corners);
            for (Vertex& corner : corners) corner.color = {1, 1, 1, 1};
            canvas.state.depthCompare = Compare::LessEqual;
            canvas.state.depthOffsetUnits = 1;
            canvas.draw(Topology::Triangles, corners);
            ASSERT_TRUE(samePixels(canvas.read(), Pixels(size_t{kSize} * kSize, 0)));
        }
    }
}

TEST(Clipping, PositionsThatAreNotNumbersDrawNothing) {
    Canvas canvas(kSize, kSize);
    for (const float bad : {NAN, INFINITY, -INFINITY}) {
        for (int component = 0; component < 4; component++) {
            std::vector<Vertex> vertices{{{-1, -1, 0, 1}}, {{1, -1, 0, 1}}, {{0, 1, 0, 1}}};
            vertices[1].position[component] = bad;
            canvas.draw(Topology::Triangles, vertices);
            canvas.draw(Topology::LineStrip, vertices);
        }
    }
    EXPECT_TRUE(samePixels(canvas.read(), Pixels(size_t{kSize} * kSize, 0)));
}

TEST(Clipping, AHugeTriangleFillsTheViewportAndNoMore) {
    Canvas canvas(kSize, kSize);
    canvas.countFragments();
    canvas.state.viewport = {-30, 10, 100, 8192};
    canvas.draw(Topology::Triangles, {{{-1e30f, -1e30f, 0, 1}}, {{1e30f, -1e30f, 0, 1}}, {{0, 1e30f, 0, 1}}});
    EXPECT_TRUE(samePixels(canvas.read(), countEachPixel([](Point pixel) {
                               return pixel.x / 256 < 70 && pixel.y / 256 >= 10 ? 1 : 0;
                           })));
}

}  // namespace
}  // namespace tessera::raster::test
