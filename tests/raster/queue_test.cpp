// Commands take effect as if each ran to the end before the next, however the work is cut up and put off.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <ctime>
#include <thread>

#include "canvas.h"

namespace tessera::raster::test {
namespace {

constexpr uint32_t kRed = 0xff0000ff;
constexpr uint32_t kGreen = 0xff00ff00;
constexpr std::array<float, 4> kRedColor{1, 0, 0, 1};
constexpr std::array<float, 4> kGreenColor{0, 1, 0, 1};

template <typename Enum>
Enum randomOf(std::mt19937& random, Enum last) {
    return static_cast<Enum>(randomInt(random, 0, static_cast<int>(last)));
}

void randomizeState(std::mt19937& random, RenderState& state) {
    state.depthCompare =
        std::array{Compare::Less, Compare::LessEqual, Compare::Always, Compare::Greater}[random() % 4];
    state.depthWrite = random() % 3 != 0;
    state.blend = {};
    if (random() % 3 == 0)
        state.blend.color = {BlendOp::Add, BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha};
    if (random() % 8 == 0) state.blend.writeMask = 5;
    state.frontStencil = {};
    if (random() % 4 == 0)
        state.frontStencil = {Compare::GreaterEqual, StencilOp::Decrement, StencilOp::Keep,
                              StencilOp::IncrementWrap, 1};
}

std::vector<Vertex> randomTriangles(std::mt19937& random, const Canvas& canvas) {
    const auto unit = [&] { return static_cast<float>(random() % 256) / 255; };
    const int reach = std::array{400, 2000, 30000}[random() % 3];
    std::vector<Vertex> vertices;
    for (int triangle = 0; triangle < (reach > 2000 ? 3 : 40); triangle++) {
        const int x = randomInt(random, 14000, 18000);
        const int y = randomInt(random, 14000, 18000);
        const float alpha = random() % 4 == 0 ? 0 : unit();
        for (int corner = 0; corner < 3; corner++) {
            vertices.push_back(canvas.at(x + randomInt(random, -reach, reach),
                                         y + randomInt(random, -reach, reach), 2.2f * unit() - 1.1f,
                                         {unit(), unit(), unit(), alpha}));
        }
        // Perspective in one triangle keeps the others of its tile from the kernels for flat work.
        if (random() % 16 == 0)
            for (float& coordinate : vertices.back().position) coordinate *= 2;
    }
    return vertices;
}

// With `oneAtATime`, no triangle can hide another or share a vector with it.
Pixels drawRandomScene(uint32_t seed, int samples, bool oneAtATime) {
    static const std::array kPrograms{makeProgram(), makeProgram({.extraWork = 200}),
                                      makeProgram({true, 200})};
    std::mt19937 random(seed);
    Canvas canvas(128, 128, samples);
    for (int step = 0; step < 25; step++) {
        randomizeState(random, canvas.state);
        canvas.queue.setProgram(kPrograms[random() % kPrograms.size()]);
        const std::vector<Vertex> vertices = randomTriangles(random, canvas);
        if (!oneAtATime) canvas.draw(Topology::Triangles, vertices);
        for (auto next = vertices.begin(); oneAtATime && next != vertices.end(); next += 3) {
            canvas.draw(Topology::Triangles, {next, next + 3});
            canvas.queue.flush();
        }
        if (random() % 8 == 0)
            canvas.queue.clear(
                {.area = {0, 0, 70, 64}, .color = kRedColor, .colorMask = randomOf<ChannelMask>(random, 15)});
        if (random() % 8 == 0) canvas.queue.clear({.area = {0, 61, 128, 128}, .depth = 0.7f, .stencil = 1});
        if (random() % 16 == 0) canvas.queue.clear({.area = {64, 64, 128, 128}, .color = kGreenColor});
    }
    return canvas.read();
}

TEST(Order, ManyPrimitivesInOnePassGiveWhatTheyGiveOneAtATime) {
    for (uint32_t seed = 0; seed < 8; seed++) {
        const int samples = seed % 4 == 3 ? kMultisampleCount : 1;
        ASSERT_TRUE(drawRandomScene(seed, samples, false) == drawRandomScene(seed, samples, true))
            << "seed " << seed;
    }
}

std::vector<uint32_t> asList(Topology topology, const std::vector<uint32_t>& elements) {
    std::vector<uint32_t> list;
    for (size_t i = 0; i < elements.size(); i++) {
        const size_t odd = i % 2;
        if (topology == Topology::LineLoop || (topology == Topology::LineStrip && i + 1 < elements.size()))
            list.insert(list.end(), {elements[i], elements[(i + 1) % elements.size()]});
        if (topology == Topology::TriangleStrip && i + 2 < elements.size())
            list.insert(list.end(), {elements[i + odd], elements[i + 1 - odd], elements[i + 2]});
        if (topology == Topology::TriangleFan && i + 2 < elements.size())
            list.insert(list.end(), {elements[0], elements[i + 1], elements[i + 2]});
    }
    return list;
}

TEST(Assembly, IndexedAndInstancedStripsDrawWhatTheirListsDo) {
    std::mt19937 random(3);
    for (const Topology topology :
         {Topology::LineStrip, Topology::LineLoop, Topology::TriangleStrip, Topology::TriangleFan}) {
        for (const auto& [count, range] : {std::pair{4, 4}, {2500, 300}, {2500, 20000}}) {
            Canvas canvas(32, 32);
            canvas.state.cullBack = true;
            canvas.state.blend.color = {BlendOp::Add, BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha};
            std::vector<Vertex> vertices(range);
            for (Vertex& vertex : vertices)
                vertex = canvas.at(randomInt(random, 0, 8192), randomInt(random, 0, 8192), 0,
                                   {static_cast<float>(random() % 2), 0, 1, 0.1f});
            std::vector<uint32_t> indices(count);
            for (uint32_t& index : indices) index = randomInt(random, 0, range - 1);

            canvas.useVertices({.address = reinterpret_cast<uintptr_t>(vertices.data())});
            canvas.queue.draw({topology,
                               0,
                               static_cast<uint32_t>(count),
                               3,
                               4,
                               {.address = reinterpret_cast<uintptr_t>(indices.data())}});
            const Pixels indexed = canvas.read();

            std::vector<Vertex> list;
            for (const uint32_t index : asList(topology, indices)) list.push_back(vertices[index]);
            canvas.clear();
            for (int instance = 0; instance < 3; instance++)
                canvas.draw(topology < Topology::Triangles ? Topology::Lines : Topology::Triangles, list);
            ASSERT_TRUE(indexed == canvas.read()) << static_cast<int>(topology) << " " << range;
        }
    }
}

TEST(Assembly, ADrawTooLargeForOnePassLosesNothing) {
    Canvas canvas(512, 512);
    canvas.countFragments();
    std::vector<Vertex> points(size_t{2} * 512 * 512);
    for (int i = 0; i < std::ssize(points); i++)
        points[i] = canvas.at(i % 512 * 256 + 128, i / 512 % 512 * 256 + 128);
    canvas.draw(Topology::Points, points);
    EXPECT_TRUE(canvas.read() == Pixels(size_t{512} * 512, 2));
}

TEST(Interpolation, IsPerspectiveCorrect) {
    Canvas canvas(64, 4);
    canvas.draw(Topology::TriangleStrip, {{{-1, -1, 0, 1}, {0, 0, 0, 1}},
                                          {{-1, 1, 0, 1}, {0, 0, 0, 1}},
                                          {{4, -4, 0, 4}, kRedColor},
                                          {{4, 4, 0, 4}, kRedColor}});
    const Pixels pixels = canvas.read();
    for (int x = 0; x < 64; x++) {
        const double t = (x + 0.5) / 64;
        EXPECT_NEAR(pixels[x] & 0xff, 255 * (t / 4) / (1 - t + t / 4), 0.51) << x;
    }
}

TEST(Workers, UseNoCpuWhenIdle) {
    using std::chrono::milliseconds;
    Canvas canvas(512, 512);
    canvas.drawWhole(0, kRedColor);
    ASSERT_EQ(canvas.read()[0], kRed);
    std::this_thread::sleep_for(milliseconds(20));
    const std::clock_t start = std::clock();
    std::this_thread::sleep_for(milliseconds(200));
    EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC / 100);
}

TEST(Hazards, WritingABufferDoesNotChangeEarlierDraws) {
    Canvas canvas(64, 64);
    auto buffer = std::make_shared<Buffer>(sizeof(Vertex));
    for (int x = 0; x < 64; x++) {
        const Vertex vertex = canvas.at(x * 256 + 128, 128, 0, x % 2 == 0 ? kRedColor : kGreenColor);
        std::memcpy(canvas.queue.prepareWrite(buffer, 0, sizeof vertex), &vertex, sizeof vertex);
        canvas.useVertices({buffer});
        canvas.queue.draw({.topology = Topology::Points, .count = 1});
        if (x % 5 == 0) canvas.queue.flush();
    }
    const Pixels pixels = canvas.read();
    for (int x = 0; x < 64; x++) EXPECT_EQ(pixels[x], x % 2 == 0 ? kRed : kGreen) << x;
}

TEST(Hazards, ReplacingABufferDoesNotChangeEarlierDrawsAndLeavesNothingOld) {
    for (const size_t vertices : {1, 5000}) {
        Canvas canvas(64, 64);
        const size_t size = vertices * sizeof(Vertex);
        auto buffer = std::make_shared<Buffer>(size);
        for (int x = 0; x < 64; x++) {
            const std::vector contents(vertices, canvas.at(x * 256 + 128, 128, 0, kRedColor));
            canvas.queue.replace(buffer, size, x % 4 == 0 ? contents.data() : nullptr);
            if (x % 4 != 0) {
                ASSERT_EQ(std::count(buffer->data(), buffer->data() + size, std::byte{0}), size) << x;
                std::memcpy(canvas.queue.prepareWrite(buffer, 0, sizeof(Vertex)), contents.data(),
                            sizeof(Vertex));
            }
            canvas.useVertices({buffer});
            canvas.queue.draw({.topology = Topology::Points, .count = 1});
        }
        const Pixels pixels = canvas.read();
        EXPECT_EQ(std::count(pixels.begin(), pixels.begin() + 64, kRed), 64);
    }
}

TEST(Hazards, PixelsWrittenBetweenDrawsLandBetweenThem) {
    Canvas canvas(100, 100);
    canvas.drawWhole(0, kRedColor);
    const Pixels patch(size_t{20} * 20, kGreen);
    canvas.queue.writePixels(canvas.target.colors[0], {50, 50, 70, 70},
                             {{}, reinterpret_cast<const std::byte*>(patch.data()), 80});
    canvas.queue.clear({.area = {0, 0, 100, 60}, .color = std::array<float, 4>{}});
    EXPECT_EQ(canvas.read(55, 55), 0U);
    EXPECT_EQ(canvas.read(69, 69), kGreen);
    EXPECT_EQ(canvas.read(70, 69), kRed);
}

TEST(Hazards, NewImagesAreZeroEvenInRecycledMemory) {
    Canvas(200, 200).drawWhole(0, kRedColor);
    Canvas canvas(200, 200);
    canvas.target.colors[0] = std::make_shared<Image>(Format::Rgba8, 200, 200);
    EXPECT_TRUE(canvas.read() == Pixels(size_t{200} * 200, 0));
}

TEST(Queries, CountOnlySamplesThatPassAndAreNotDiscarded) {
    Canvas canvas(64, 64);
    canvas.state.depthCompare = Compare::Less;
    canvas.state.depthWrite = true;
    const auto passes = [&](float z, const std::array<float, 4>& color) {
        const auto query = std::make_shared<std::atomic<bool>>(false);
        canvas.queue.setQuery(query);
        canvas.drawWhole(z, color);
        canvas.queue.flush().wait();
        return query->load();
    };
    EXPECT_TRUE(passes(0, kRedColor));
    EXPECT_FALSE(passes(0.5f, kRedColor));
    canvas.queue.setProgram(makeProgram({.discardsWhereAlphaIsZero = true}));
    EXPECT_FALSE(passes(-0.5f, {}));
    EXPECT_FALSE(passes(0.5f, kRedColor));
    EXPECT_TRUE(passes(-0.5f, kRedColor));
}

TEST(Blit, MirrorsScalesAndConverts) {
    Canvas canvas(4, 1);
    const auto source = std::make_shared<Image>(Format::Bgra8, 2, 1);
    const Pixels pixels{kRed, kGreen};
    canvas.queue.writePixels(source, source->bounds(),
                             {{}, reinterpret_cast<const std::byte*>(pixels.data()), 8});
    canvas.queue.blit({source, {0, 0, 2, 1}, canvas.target.colors[0], {4, 0, 0, 1}});
    EXPECT_EQ(canvas.read(), (Pixels{kGreen, kGreen, kRed, kRed}));

    canvas.clear();
    canvas.queue.blit({source, {-1, 0, 3, 1}, canvas.target.colors[0], {0, 0, 4, 1}});
    EXPECT_EQ(canvas.read(), (Pixels{0, kRed, kGreen, 0}));
}

bool drawsGreen() {
    Canvas canvas(200, 200);
    canvas.drawWhole(0, kGreenColor);
    return canvas.read() == Pixels(size_t{200} * 200, kGreen);
}

TEST(Workers, ServeManyQueuesAndStartAgainAfterRelease) {
    std::atomic<int> right = 0;
    std::vector<std::thread> threads(8);
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            for (int round = 0; round < 5; round++) {
                right += drawsGreen() ? 1 : 0;
                releaseWorkers();
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(right, 40);
}

TEST(Workers, AForkedChildCanDraw) {
    Canvas canvas(200, 200);
    canvas.drawWhole(0, kRedColor);
    canvas.queue.flush();
    const pid_t child = fork();
    if (child == 0) _exit(drawsGreen() && canvas.read(7, 7) == kRed ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace tessera::raster::test
