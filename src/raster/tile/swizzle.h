// Moves one plane of one tile between an image's rows and the tile's own order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "raster/image.h"

namespace tessera::raster {

// The part of an image under a tile, grown into the image's padding: whole cache lines and whole blocks.
struct TileRows {
    uint32_t* words;
    ptrdiff_t pitch;
    int width;
    int height;
    bool bypassCache = false;
};

// `area` starts at a tile's corner.
inline TileRows tileRows(const Image& image, int plane, const Rect& area) {
    // A plane this large will have left the cache before it is read, so fetching its lines to overwrite them
    // is waste.
    constexpr int kCacheablePixels = 3 << 20;
    return {image.row(plane, area.bottom) + area.left, image.pitch(), (area.width() + 15) & ~15,
            (area.height() + 3) & ~3, image.width() * image.height() > kCacheablePixels};
}

void loadTile(const TileRows& from, std::byte* tile);
void storeTile(const std::byte* tile, const TileRows& to);
void fillTile(std::byte* tile, uint32_t word);
void fillTileRows(const TileRows& rows, uint32_t word);

}  // namespace tessera::raster
