#include "report/statistics.h"

#include <algorithm>
#include <cinttypes>

#include "json.h"

namespace tessera::cli {
namespace {

double milliseconds(uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e6; }

Json jsonOf(const report::Work& work) {
    return {{"draws", work.draws},
            {"primitives", work.primitives},
            {"culled", work.culled},
            {"clipped", work.clipped},
            {"fragmentsShaded", work.fragmentsShaded},
            {"milliseconds", milliseconds(work.nanoseconds)}};
}

}  // namespace

void Statistics::addFrame(const report::FrameStats& frame) {
    frameNanoseconds_.push_back(frame.nanoseconds);
    work_.add(frame.work);
    for (const auto& [draw, work] : frame.dearest)
        draws_.try_emplace({draw.number, draw.program}, report::DrawWork{draw}).first->second.work.add(work);
}

void Statistics::addCompiling(const report::FrameStats& frame) {
    glslNanoseconds_ += frame.glslNanoseconds;
    kernelNanoseconds_ += frame.kernelNanoseconds;
}

void Statistics::write(const Output& output) const {
    output.isJson() ? output.writeJson(json()) : output.write(text());
}

Statistics::FrameTimes Statistics::frameTimes() const {
    std::vector<uint64_t> sorted = frameNanoseconds_;
    std::sort(sorted.begin(), sorted.end());
    return {milliseconds(frameNanoseconds_.front()), milliseconds(sorted.front()),
            milliseconds(sorted[(sorted.size() - 1) / 2]), milliseconds(sorted.back())};
}

std::vector<report::DrawWork> Statistics::dearest() const {
    std::vector<report::DrawWork> draws;
    for (const auto& [key, draw] : draws_) draws.push_back(draw);
    std::sort(draws.begin(), draws.end(),
              [](const auto& a, const auto& b) { return a.work.nanoseconds > b.work.nanoseconds; });
    draws.resize(std::min(draws.size(), report::kDearestDraws));
    return draws;
}

std::string Statistics::text() const {
    const auto frames = static_cast<double>(frameNanoseconds_.size());
    const FrameTimes times = frameTimes();
    std::string text = "tessera: " + counted(frameNanoseconds_.size(), "frame") + "\n";
    text += formatted("  frame time          median %.2f ms, least %.2f, most %.2f, first %.2f\n",
                      times.median, times.least, times.most, times.first);
    text += formatted("  compiling           GLSL %.2f ms, kernels %.2f ms\n", milliseconds(glslNanoseconds_),
                      milliseconds(kernelNanoseconds_));
    text += formatted("  %-18s %14s %14s\n", "", "in all", "each frame");
    const auto addRow = [&](const char* title, uint64_t total) {
        text +=
            formatted("  %-18s %14" PRIu64 " %14.1f\n", title, total, static_cast<double>(total) / frames);
    };
    addRow("draws", work_.draws);
    addRow("primitives in", work_.primitives);
    addRow("  culled", work_.culled);
    addRow("  clipped", work_.clipped);
    addRow("fragments shaded", work_.fragmentsShaded);
    text += formatted("  %-18s %14.2f %14.3f\n", "ms in draws", milliseconds(work_.nanoseconds),
                      milliseconds(work_.nanoseconds) / frames);
    if (!draws_.empty()) text += "  dearest draws, each time\n";
    for (const auto& [draw, work] : dearest()) {
        text += formatted("    %.3f ms  %s: %s, %s shaded\n", milliseconds(work.nanoseconds / work.draws),
                          textOf(draw).c_str(), counted(work.primitives / work.draws, "primitive").c_str(),
                          counted(work.fragmentsShaded / work.draws, "fragment").c_str());
    }
    return text;
}

Json Statistics::json() const {
    Json frames = Json::array();
    for (const uint64_t nanoseconds : frameNanoseconds_) frames.push_back(milliseconds(nanoseconds));
    Json draws = Json::array();
    for (const auto& [draw, work] : dearest()) {
        draws.push_back(cli::jsonOf(draw));
        draws.back().update(jsonOf(work));
    }
    return {{"type", "stats"},
            {"frames", frameNanoseconds_.size()},
            {"total", jsonOf(work_)},
            {"glslMilliseconds", milliseconds(glslNanoseconds_)},
            {"kernelMilliseconds", milliseconds(kernelNanoseconds_)},
            {"dearest", draws},
            {"frameMilliseconds", frames}};
}

}  // namespace tessera::cli
