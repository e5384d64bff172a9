// Draws scenes on whichever driver the environment names, and prints one line of JSON for each.
#include <CLI/CLI.hpp>
#include <chrono>
#include <cinttypes>
#include <fstream>

#include "scenes/scene.h"
#include "toolkit/offscreen.h"
#include "toolkit/picture.h"

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

struct Options {
    std::vector<std::string> names;
    std::pair<int, int> size{1280, 720};
    std::string precision = "highp";
    int load = 1;
    double seconds = 1;
    int pictureFrame = 5;
    std::string pngFolder;
    int64_t launchedAt = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
};

std::vector<Scene> allScenes() {
    std::vector<Scene> scenes;
    for (const auto group : {geometryScenes, shadingScenes, flatScenes, transferScenes, overheadScenes})
        for (const Scene& scene : group()) scenes.push_back(scene);
    return scenes;
}

double millisecondsSince(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// Unlike getrusage(), this leaves out what the process held before its exec.
double peakMegabytes() {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;)
        if (word == "VmHWM:") status >> kilobytes;
    return kilobytes / 1024;
}

// Means, in milliseconds.
struct Timing {
    int frames = 0;
    double frame = 0;
    double calls = 0;  // The part of a frame before glFinish, which no other thread can take over.
};

Timing timeFrames(const DrawFrame& draw, double seconds) {
    if (seconds == 0) return {};
    draw(1);  // Some drivers still set things up in the second frame.
    glFinish();
    const Clock::time_point start = Clock::now();
    int frames = 0;
    double calls = 0;
    while (frames < 2 || millisecondsSince(start) < seconds * 1000) {
        const Clock::time_point frameStart = Clock::now();
        draw(2 + frames++);
        calls += millisecondsSince(frameStart);
        glFinish();
    }
    return {frames, millisecondsSince(start) / frames, calls / frames};
}

void run(const Scene& scene, const Options& options, Clock::time_point start) {
    const Stage stage{{options.size.first, options.size.second}, options.precision, options.load};
    const Offscreen context(stage.size, scene.samples);
    const DrawFrame draw = scene.prepare(stage);
    draw(0);
    glFinish();
    const double firstFrame = millisecondsSince(start);
    const Timing timing = timeFrames(draw, options.seconds);
    const double peak = peakMegabytes();

    draw(options.pictureFrame);
    const Picture picture(stage.size);
    if (const GLenum error = glGetError())
        throw std::runtime_error(std::string(scene.name) + " caused GL error " + std::to_string(error));
    if (!options.pngFolder.empty()) picture.writePng(options.pngFolder + "/" + scene.name + ".png");

    std::printf(R"({"scene": "%s", "hash": "%016)" PRIx64 R"(", "frames": %d, "frame_ms": %.5f, )"
                R"("calls_ms": %.5f, "first_frame_ms": %.3f, "peak_mb": %.1f, "renderer": "%s"})"
                "\n",
                scene.name, picture.hash(), timing.frames, timing.frame, timing.calls, firstFrame, peak,
                renderer().c_str());
    std::fflush(stdout);
}

void runChosen(const std::vector<Scene>& scenes, const Options& options) {
    Clock::time_point start{std::chrono::nanoseconds(options.launchedAt)};
    for (const Scene& scene : scenes) {
        if (!options.names.empty() && std::count(options.names.begin(), options.names.end(), scene.name) == 0)
            continue;
        run(scene, options, start);
        start = Clock::now();
    }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
    const std::vector<bench::Scene> scenes = bench::allScenes();
    std::vector<std::string> names;
    std::transform(scenes.begin(), scenes.end(), std::back_inserter(names),
                   [](auto& scene) { return scene.name; });

    bench::Options options;
    CLI::App app("Draws benchmark scenes off screen, and prints each one's speed and picture hash as JSON.");
    app.option_defaults()->always_capture_default();
    bool list = false;
    app.add_flag("--list", list, "List the scenes");
    app.add_option("scene", options.names, "The scenes to draw; all by default")
        ->check(CLI::IsMember(names).description(""));
    app.add_option("--size", options.size, "In pixels")
        ->delimiter('x')
        ->check(CLI::Range(1, 16384).description(""))
        ->type_name("WxH")
        ->default_str("1280x720");
    app.add_option("--precision", options.precision, "Of fragment shaders")
        ->check(CLI::IsMember({"highp", "mediump"}));
    app.add_option("--load", options.load, "Multiplies the work of dense-mesh, small-draws and new-shader")
        ->check(CLI::Range(1, 100));
    app.add_option("--seconds", options.seconds, "How long to time each scene; 0 only makes its picture")
        ->check(CLI::Range(0., 3600.));
    app.add_option("--frame", options.pictureFrame, "The frame to hash and to write")
        ->check(CLI::Range(0, 1000000));
    app.add_option("--png", options.pngFolder, "Write SCENE.png into this folder")
        ->check(CLI::ExistingDirectory);
    app.add_option("--launched-at", options.launchedAt,
                   "CLOCK_MONOTONIC at launch, in nanoseconds, so that first_frame_ms includes loading")
        ->default_str("");
    CLI11_PARSE(app, argc, argv);

    if (!list) {
        bench::runChosen(scenes, options);
        return 0;
    }
    for (const bench::Scene& scene : scenes) std::printf("%-16s %s\n", scene.name, scene.summary);
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench-scenes: %s\n", error.what());
    return 1;
}
