// The kernels that convert between a program's pixels and an image's words.
#pragma once

#include "raster/pixels/transfer.h"
#include "shader_vm/program.h"

namespace tessera::raster {

struct Conversion {
    enum class Direction : uint8_t { Unpack, Pack };

    Direction direction;
    PixelLayout layout;
    Format format;

    bool operator==(const Conversion&) const = default;
};

constexpr int kMaxPixelsPerItem = 16 * vm::kLanes;

// The run of pixels that one item converts. It divides kMaxPixelsPerItem.
int pixelsPerItem(PixelLayout layout);

// Argument 0 is the program's pixels and the rest are the image's planes.
vm::Program buildConversion(const Conversion& conversion);

}  // namespace tessera::raster
