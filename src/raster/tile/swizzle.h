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
};

// `area` starts at a tile's corner.
inline TileRows tileRows(const Image& image, int plane, const Rect& area) {
    return {image.row(plane, area.bottom) + area.left, image.pitch(), (area.width() + 15) & ~15,
            (area.height() + 3) & ~3};
}

void loadTile(const TileRows& from, std::byte* tile);
void storeTile(const std::byte* tile, const TileRows& to);
void fillTile(std::byte* tile, uint32_t word);
void fillTileRows(const TileRows& rows, uint32_t word);

}  // namespace tessera::raster
