// --pixel
#pragma once

#include "report/output.h"

namespace tessera::cli {

struct TracedPixel {
    report::Point place;
    uint64_t frame = 0;
    int width = 0;
    int height = 0;
    report::PixelHistory history;
};

// For a pixel that is inside its frame.
std::string textOf(const TracedPixel& pixel);
nlohmann::ordered_json jsonOf(const TracedPixel& pixel);

}  // namespace tessera::cli
