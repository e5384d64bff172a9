#pragma once

#include <algorithm>
#include <cstdint>

namespace tessera::raster {

// The pixels with left <= x < right and bottom <= y < top. Row 0 is the bottom one.
struct Rect {
    int left = 0;
    int bottom = 0;
    int right = 0;
    int top = 0;

    // Far edges stop at kFar, so that no sum or difference of edges overflows.
    static constexpr int kFar = (1 << 30) - 1;

    static constexpr Rect at(int x, int y, int width, int height) {
        const auto limit = [](int64_t edge) {
            return static_cast<int>(std::clamp<int64_t>(edge, -kFar, kFar));
        };
        return {limit(x), limit(y), limit(int64_t{x} + width), limit(int64_t{y} + height)};
    }
    static constexpr Rect everything() { return {-kFar, -kFar, kFar, kFar}; }

    constexpr int width() const { return right - left; }
    constexpr int height() const { return top - bottom; }
    constexpr bool empty() const { return right <= left || top <= bottom; }

    constexpr bool contains(const Rect& other) const {
        return left <= other.left && bottom <= other.bottom && other.right <= right && other.top <= top;
    }
    constexpr Rect intersect(const Rect& other) const {
        return {std::max(left, other.left), std::max(bottom, other.bottom), std::min(right, other.right),
                std::min(top, other.top)};
    }
    // The smallest rectangle that holds both.
    constexpr Rect unite(const Rect& other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        return {std::min(left, other.left), std::min(bottom, other.bottom), std::max(right, other.right),
                std::max(top, other.top)};
    }
    constexpr Rect moved(int x, int y) const { return {left + x, bottom + y, right + x, top + y}; }

    bool operator==(const Rect&) const = default;
};

}  // namespace tessera::raster
