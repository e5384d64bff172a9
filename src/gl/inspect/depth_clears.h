#pragma once

#include <map>

#include "raster/queue.h"

namespace tessera::gl::inspect {

// Which depth buffers have been cleared in this frame.
class DepthClears {
public:
    struct Record {
        std::optional<float> value;  // None if glDepthMask kept the clear from happening.
        raster::Rect area;           // That was cleared to `value`.
        raster::Rect allAreas;       // Holds those of earlier clears too.
        bool inEarlierFrame = false;
    };

    // `asksForDepth` is what glClear was told, and `clear` what came of it.
    void add(const raster::Target& target, const raster::Clear& clear, bool asksForDepth) {
        if (!target.depth) return;
        const auto found = records_.find(target.depth);
        const bool isNew = found == records_.end();
        if (isNew) std::erase_if(records_, [](const auto& entry) { return entry.first.expired(); });
        const bool isCurrent = !isNew && !found->second.inEarlierFrame;
        if (clear.depth) {
            Record& record = records_[target.depth];
            record = {clear.depth, clear.area, record.allAreas.unite(clear.area)};
        } else if (asksForDepth && !isCurrent) {
            records_[target.depth] = {};
        } else if (clear.color && !isCurrent) {
            records_.erase(target.depth);
        }
    }

    // A program may read pixels in the middle of a picture, so without a swap only a clear of the colours
    // shows that it has begun another.
    void endFrame(bool swapped) {
        if (swapped) records_.clear();
        for (auto& [image, record] : records_) record.inEarlierFrame = true;
    }

    const Record* find(const raster::ImageRef& depth) const {
        const auto found = records_.find(depth);
        return found == records_.end() ? nullptr : &found->second;
    }

private:
    std::map<std::weak_ptr<raster::Image>, Record, std::owner_less<>> records_;
};

}  // namespace tessera::gl::inspect
