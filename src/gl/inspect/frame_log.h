#pragma once

#include <chrono>
#include <map>

#include "gl/inspect/pixel_tracer.h"

namespace tessera::gl::inspect {

// Runs the draws and clears of one frame of one context, and keeps what the launcher asked to know of them.
class FrameLog {
public:
    using Clock = std::chrono::steady_clock;

    FrameLog(const report::Request& request, raster::Queue& queue, raster::Probe& probe,
             Clock::time_point start)
        : request_(request), queue_(queue), probe_(probe), start_(start) {}

    uint32_t nextDrawNumber() { return ++draws_; }

    // These two take the place of the queue's, which has been given the state.
    void draw(const ObservedDraw& draw);
    void clear(const raster::Target& target, const raster::Clear& clear);

    // The last target with a colour image that was drawn to, as far as its images still exist.
    raster::Target lastTarget() const;
    // The frame, as the first colour image of `target` shows it.
    report::Frame finish(const raster::Target& target);

private:
    // Which image the frame will be is known only at its end, so each one that is drawn to has these.
    struct Canvas {
        std::optional<PixelTracer> tracer;
        raster::ImageRef overdraw;
    };

    struct MeteredDraw {
        report::Origin origin;
        raster::DrawMeterRef meter;
    };

    Canvas& canvasOf(const raster::Target& target);
    void readMeters();
    void capture(const raster::Target& target, report::Frame& frame);

    const report::Request request_;
    raster::Queue& queue_;
    raster::Probe& probe_;
    Clock::time_point start_;
    uint32_t draws_ = 0;
    uint32_t clears_ = 0;

    std::map<std::weak_ptr<raster::Image>, Canvas, std::owner_less<>> canvases_;
    std::weak_ptr<raster::Image> lastColor_, lastDepth_, lastStencil_;
    std::vector<MeteredDraw> unread_;
    report::FrameStats stats_;
};

}  // namespace tessera::gl::inspect
