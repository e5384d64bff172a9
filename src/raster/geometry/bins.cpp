#include "raster/geometry/bins.h"

#include <cstring>
#include <utility>

namespace tessera::raster {
namespace {

// Turns the marks at the spans' ends into whole spans, and returns the range that any of them touches.
std::pair<int, int> fillSpans(uint64_t* words, size_t count) {
    int begin = 0;
    int end = 0;
    uint64_t open = 0;
    for (int i = 0; i < static_cast<int>(count); i++) {
        words[i] = open ^= words[i];
        if (open != 0) end = i + 1;
        if (end == 0) begin = i + 1;
    }
    return {begin, end};
}

}  // namespace

void Bins::reserve(size_t more) {
    const size_t groups = (count_ + more + kGroup - 1) / kGroup;
    if (groups <= groups_) return;
    const size_t groupBytes = groupWords_ * sizeof(uint64_t);
    primitives_.reserve(groups * kGroup * sizeof(Binned), count_ * sizeof(Binned));
    words_.reserve(groups * groupBytes, groups_ * groupBytes);
    std::memset(words_.data() + groups_ * groupBytes, 0, (groups - groups_) * groupBytes);
    groups_ = groups;
}

void Bins::finish() {
    uint64_t* words = words_.as<uint64_t>();
    for (size_t first = 0; first < count_; first += kGroup, words += groupWords_) {
        const auto [left, right] = fillSpans(words, rowsStart_);
        const auto [bottom, top] = fillSpans(words + rowsStart_, groupWords_ - rowsStart_);
        tiles_ = tiles_.unite({left, bottom, right, top});
    }
}

}  // namespace tessera::raster
