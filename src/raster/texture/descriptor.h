// The memory through which a Texture speaks to the code that samples it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "raster/image.h"

namespace tessera::raster {

// Texel positions and levels of detail are fixed-point numbers whose lowest byte is the fraction.
constexpr int kFractionBits = 8;
constexpr int kFractionOne = 1 << kFractionBits;

constexpr int kMaxLevels = std::bit_width(unsigned{kMaxImageSize});
constexpr int kCubeFaces = 6;

// Followed at once by a vm::Grid for each plane of each image, in the order of Texture::images().
struct alignas(sizeof(vm::Grid)) TextureDescriptor {
    // One dimension of level 0.
    struct Extent {
        float texels;
        float subtexels;  // texels * kFractionOne
        int32_t last;     // texels - 1
    };

    std::array<Extent, 3> extents;
    int32_t lastLod;  // The smallest level's number, in fixed point.
    float maxAnisotropy;
    std::array<int32_t, kMaxLevels> firstImage;  // Of each level.
};

}  // namespace tessera::raster
