// Block-compressed textures, which are decoded when they are uploaded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tessera::raster {

enum class Compression : uint8_t { Etc1, Dxt1, Dxt1Alpha, Dxt3, Dxt5 };

size_t compressedSize(Compression compression, int width, int height);

// Returns width x height pixels as bytes of red, green, blue and alpha. `blocks` is compressedSize() long.
std::vector<std::byte> decompress(Compression compression, std::span<const std::byte> blocks, int width,
                                  int height);

}  // namespace tessera::raster
