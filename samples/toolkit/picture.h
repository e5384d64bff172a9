#pragma once

#include <string>
#include <vector>

#include "toolkit/math.h"

namespace toolkit {

// Pixels read back from GL, bottom row first.
class Picture {
public:
    // Reads the lower left `size` pixels of the current framebuffer.
    explicit Picture(ivec2 size);

    Rgba8 at(ivec2 pixel) const { return pixels_[static_cast<size_t>(pixel.y) * size_.x + pixel.x]; }
    bool operator==(const Picture&) const = default;

    // FNV-1a of all four channels.
    uint64_t hash() const;

    // Leaves out alpha, as a window does. Throws std::runtime_error.
    void writePng(const std::string& path) const;

private:
    ivec2 size_;
    std::vector<Rgba8> pixels_;
};

}  // namespace toolkit
