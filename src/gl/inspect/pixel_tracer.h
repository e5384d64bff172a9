#pragma once

#include <deque>

#include "gl/inspect/findings.h"

namespace tessera::gl::inspect {

// The history of one pixel of one colour image. Every value before and after an event is read from the real
// buffers: a draw is run in parts, with each primitive that covers the pixel as a part of its own.
class PixelTracer {
public:
    PixelTracer(report::Point pixel, raster::Queue& queue, raster::Probe& probe)
        : area_(raster::Rect::at(pixel.x, pixel.y, 1, 1)), queue_(queue), probe_(probe) {}

    // These two take the place of the queue's, which has been given the state.
    void draw(const ObservedDraw& draw);
    void clear(const raster::Target& target, const raster::Clear& clear, const report::Origin& origin);

    report::PixelHistory finish(const raster::Target& target);

private:
    bool isInside(const raster::Target& target) const {
        return raster::Rect{0, 0, target.width, target.height}.contains(area_);
    }
    raster::Trial trialOf(const raster::DrawCommand& draw, raster::PrimitiveRange part) const;
    void findCovering(const raster::DrawCommand& draw, raster::PrimitiveRange part,
                      std::vector<uint64_t>& found);
    report::Fragment examine(const ObservedDraw& draw, uint64_t primitive, const report::PixelValue& before);
    void examineTests(const raster::DrawCommand& draw, const raster::Trial& untested, float depth,
                      const report::PixelValue& before, report::Fragment& fragment);
    report::PixelValue read(const raster::Target& target);
    report::PixelValue readBefore(const raster::Target& target);
    void add(report::PixelEvent event);

    raster::Rect area_;
    raster::Queue& queue_;
    raster::Probe& probe_;
    std::deque<report::PixelEvent> events_;
    uint64_t omitted_ = 0;
};

}  // namespace tessera::gl::inspect
