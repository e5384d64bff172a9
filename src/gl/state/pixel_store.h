#pragma once

#include <cstdint>

#include "raster/pixels/transfer.h"

namespace tessera::gl {

// Where the pixels of a rectangle lie in a program's memory, in bytes from the pointer that it passed.
struct PixelAddressing {
    int64_t start;
    int64_t pixelBytes;
    int64_t stride;

    // Wraps rather than overflows: only a wild pointer could go with such a size.
    uint64_t offsetOf(int64_t x, int64_t y) const {
        return static_cast<uint64_t>(start) + static_cast<uint64_t>(y) * static_cast<uint64_t>(stride) +
               static_cast<uint64_t>(x * pixelBytes);
    }
};

// What glPixelStorei sets for one direction.
struct PixelStore {
    int alignment = 4;
    int rowLength = 0;
    int skipRows = 0;
    int skipPixels = 0;

    PixelAddressing addressing(raster::PixelLayout layout, int width) const {
        const int64_t pixelBytes = raster::bytesPerPixel(layout);
        const int64_t rowBytes = pixelBytes * (rowLength ? rowLength : width);
        const PixelAddressing unskipped{0, pixelBytes, (rowBytes + alignment - 1) / alignment * alignment};
        return {static_cast<int64_t>(unskipped.offsetOf(skipPixels, skipRows)), pixelBytes, unskipped.stride};
    }

    // Whether `size` bytes hold a rectangle that is not empty.
    bool fits(raster::PixelLayout layout, int width, int height, int size) const {
        const PixelAddressing rows = addressing(layout, width);
        const int64_t spare = size - (int64_t{skipPixels} + width) * rows.pixelBytes;
        return spare >= 0 && int64_t{skipRows} + height - 1 <= spare / rows.stride;
    }
};

}  // namespace tessera::gl
