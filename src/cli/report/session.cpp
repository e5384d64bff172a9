#include "report/session.h"

#include "json.h"
#include "printable.h"
#include "report/capture.h"

namespace tessera::cli {
namespace {

// A program with a window is taken never to swap once it has ended more frames than this in other ways.
constexpr size_t kMaxHeldFrames = 8;

void say(const std::string& text) { std::fprintf(stderr, "tessera: %s\n", printable(text).c_str()); }

}  // namespace

Session::Session(const ReportOptions& options) : options_(options), output_(options.json) {
    if (!options.capture.empty()) prepareCapture(options.capture);
}

report::Request Session::receive(pid_t process, std::string_view bytes) {
    try {
        take(process, {bytes});
    } catch (const std::length_error&) {
        // Its sender was killed, which the exit status will tell.
    } catch (const std::exception& error) {
        fail(error.what());
    }
    return {.findings = options_.explain,
            .frames = true,
            .color = !options_.capture.empty(),
            .depth = options_.depth,
            .overdraw = options_.overdraw,
            .stats = options_.stats,
            .pixel = frames_ < tracedFrame() ? options_.pixel : std::nullopt,
            .exit = isOver()};
}

void Session::take(pid_t process, wire::Reader reader) {
    switch (reader.read<report::Kind>()) {
        case report::Kind::NewContext: hadContext_ = true; break;
        case report::Kind::Finding: findings_.add(frames_ + 1, reader.read<report::Finding>()); break;
        case report::Kind::Frame: addFrame(process, reader.read<report::Frame>()); break;
    }
}

void Session::addFrame(pid_t process, report::Frame frame) {
    statistics_.addCompiling(frame.stats);
    if (std::exchange(sender_, process) != process) {
        acceptHeld();
        senderNeverSwaps_ = false;
    }
    if (!frame.provisional) {
        held_.clear();
        return accept(std::move(frame));
    }
    held_.push_back(std::move(frame));
    senderNeverSwaps_ |= held_.size() > kMaxHeldFrames;
    if (senderNeverSwaps_) acceptHeld();
}

void Session::acceptHeld() {
    for (report::Frame& frame : std::exchange(held_, {})) accept(std::move(frame));
}

void Session::accept(report::Frame frame) {
    if (isOver()) return;
    frames_++;
    if (options_.stats) statistics_.addFrame(frame.stats);
    if (!options_.capture.empty()) capture(options_.capture, frames_, frame);
    if (options_.depth && frame.depth.empty() && !std::exchange(lackedDepth_, true))
        say("frame " + std::to_string(frames_) + " has no depth buffer to capture");
    if (!options_.pixel || frames_ > tracedFrame()) return;
    pixel_ = {*options_.pixel, frames_, frame.width, frame.height, std::move(frame.history)};
    if (frames_ == tracedFrame()) showPixel();
}

void Session::showPixel() {
    if (!pixel_) return;
    const TracedPixel pixel = std::move(*pixel_);
    pixel_.reset();
    if (!pixel.history.last) {
        throw std::runtime_error(formatted("pixel (%d, %d) is outside frame %s, which is %dx%d",
                                           pixel.place.x, pixel.place.y, std::to_string(pixel.frame).c_str(),
                                           pixel.width, pixel.height));
    }
    output_.isJson() ? output_.writeJson(jsonOf(pixel)) : output_.write(textOf(pixel));
}

void Session::fail(const std::string& reason) {
    if (!std::exchange(failed_, true)) say(reason);
}

void Session::finish() try {
    if (!hadContext_ || failed_) return;
    acceptHeld();
    showPixel();
    if (options_.explain) findings_.summarize();
    if (options_.stats && frames_ != 0) statistics_.write(output_);
    if (frames_ == 0)
        say("the program ended no frame: it never swapped, nor called glFinish or glReadPixels after "
            "drawing");
    else if (options_.frames && !hasAllFrames())
        say("the program ended after " + counted(frames_, "frame") + " of " +
            std::to_string(*options_.frames));
} catch (const std::exception& error) {
    fail(error.what());
}

}  // namespace tessera::cli
