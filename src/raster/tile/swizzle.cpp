#include "raster/tile/swizzle.h"

#include "base/simd_targets.h"
#include "raster/tile/layout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/tile/swizzle.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::raster::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A quad is two pixels from each of two rows, so all moves are of pixel pairs. A strip is four rows of
// `kStripPixels` pixels, or the blocks that they make.
#if HWY_TARGET == HWY_AVX3
constexpr int kStripPixels = 16;
using Pairs = uint64_t __attribute__((vector_size(64), may_alias));
struct Strip {
    Pairs a, b, c, d;
};

HWY_INLINE Strip rowsToBlocks(Pairs a, Pairs b, Pairs c, Pairs d) {
    const Pairs lowerLeft = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    const Pairs lowerRight = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
    const Pairs upperLeft = __builtin_shufflevector(c, d, 0, 8, 1, 9, 2, 10, 3, 11);
    const Pairs upperRight = __builtin_shufflevector(c, d, 4, 12, 5, 13, 6, 14, 7, 15);
    return {__builtin_shufflevector(lowerLeft, upperLeft, 0, 1, 2, 3, 8, 9, 10, 11),
            __builtin_shufflevector(lowerLeft, upperLeft, 4, 5, 6, 7, 12, 13, 14, 15),
            __builtin_shufflevector(lowerRight, upperRight, 0, 1, 2, 3, 8, 9, 10, 11),
            __builtin_shufflevector(lowerRight, upperRight, 4, 5, 6, 7, 12, 13, 14, 15)};
}

HWY_INLINE Strip blocksToRows(Pairs a, Pairs b, Pairs c, Pairs d) {
    const Pairs lowerLeft = __builtin_shufflevector(a, b, 0, 2, 8, 10, 1, 3, 9, 11);
    const Pairs upperLeft = __builtin_shufflevector(a, b, 4, 6, 12, 14, 5, 7, 13, 15);
    const Pairs lowerRight = __builtin_shufflevector(c, d, 0, 2, 8, 10, 1, 3, 9, 11);
    const Pairs upperRight = __builtin_shufflevector(c, d, 4, 6, 12, 14, 5, 7, 13, 15);
    return {__builtin_shufflevector(lowerLeft, lowerRight, 0, 1, 2, 3, 8, 9, 10, 11),
            __builtin_shufflevector(lowerLeft, lowerRight, 4, 5, 6, 7, 12, 13, 14, 15),
            __builtin_shufflevector(upperLeft, upperRight, 0, 1, 2, 3, 8, 9, 10, 11),
            __builtin_shufflevector(upperLeft, upperRight, 4, 5, 6, 7, 12, 13, 14, 15)};
}
#else
constexpr int kStripPixels = 4;
using Pairs = uint64_t __attribute__((vector_size(16), may_alias));
struct Strip {
    Pairs a, b, c, d;
};

HWY_INLINE Strip rowsToBlocks(Pairs a, Pairs b, Pairs c, Pairs d) {
    return {__builtin_shufflevector(a, b, 0, 2), __builtin_shufflevector(a, b, 1, 3),
            __builtin_shufflevector(c, d, 0, 2), __builtin_shufflevector(c, d, 1, 3)};
}

HWY_INLINE Strip blocksToRows(Pairs a, Pairs b, Pairs c, Pairs d) { return rowsToBlocks(a, b, c, d); }
#endif

using Words = hn::CappedTag<uint32_t, 16>;

HWY_INLINE Pairs& pairsAt(const TileRows& rows, int x, int y) {
    return *reinterpret_cast<Pairs*>(rows.words + y * rows.pitch + x);
}

void loadTile(TileRows from, std::byte* tile) {
    for (int y = 0; y < from.height; y += kBlockSize, tile += kBlockRowBytes) {
        auto* to = reinterpret_cast<Pairs*>(tile);
        for (int x = 0; x < from.width; x += kStripPixels, to += 4) {
            const auto [a, b, c, d] = rowsToBlocks(pairsAt(from, x, y), pairsAt(from, x, y + 1),
                                                   pairsAt(from, x, y + 2), pairsAt(from, x, y + 3));
            to[0] = a, to[1] = b, to[2] = c, to[3] = d;
        }
    }
}

// Writes each cache line of the rows, in order, from `wordsAt(x, y)`.
template <typename WordsAt>
HWY_INLINE void writeRows(const TileRows& rows, WordsAt wordsAt) {
    const Words d;
    const auto writeAll = [&](auto write) HWY_ATTR {
        for (int y = 0; y < rows.height; y++)
            for (int x = 0; x < rows.width; x += 16)
                for (int lane = 0; lane < 16; lane += static_cast<int>(hn::MaxLanes(d)))
                    write(wordsAt(x + lane, y), rows.words + y * rows.pitch + x + lane);
    };
    if (rows.bypassCache)
        writeAll([&](auto words, uint32_t* to) HWY_ATTR { hn::Stream(words, d, to); });
    else
        writeAll([&](auto words, uint32_t* to) HWY_ATTR { hn::Store(words, d, to); });
}

HWY_INLINE void storeBlocks(const std::byte* tile, const TileRows& to) {
    for (int y = 0; y < to.height; y += kBlockSize, tile += kBlockRowBytes) {
        const auto* from = reinterpret_cast<const Pairs*>(tile);
        for (int x = 0; x < to.width; x += kStripPixels, from += 4) {
            const auto [a, b, c, d] = blocksToRows(from[0], from[1], from[2], from[3]);
            pairsAt(to, x, y) = a;
            pairsAt(to, x, y + 1) = b;
            pairsAt(to, x, y + 2) = c;
            pairsAt(to, x, y + 3) = d;
        }
    }
}

void storeTile(const std::byte* tile, TileRows to) {
    if (!to.bypassCache) return storeBlocks(tile, to);
    alignas(kCacheLine) std::array<uint32_t, size_t{kBlockSize} * kTileSize> staged;
    for (int y = 0; y < to.height; y += kBlockSize, tile += kBlockRowBytes) {
        storeBlocks(tile, {staged.data(), kTileSize, to.width, kBlockSize});
        writeRows({to.words + y * to.pitch, to.pitch, to.width, kBlockSize, true},
                  [&](int x, int row) HWY_ATTR { return hn::Load(Words(), &staged[row * kTileSize + x]); });
    }
    hwy::FlushStream();
}

void fillRows(TileRows rows, uint32_t word) {
    writeRows(rows, [word](int, int) HWY_ATTR { return hn::Set(Words(), word); });
    if (rows.bypassCache) hwy::FlushStream();
}

}  // namespace tessera::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::raster {

void loadTile(const TileRows& from, std::byte* tile) {
    TESSERA_SIMD_FUNCTION(settings().isa, loadTile)(from, tile);
}

void storeTile(const std::byte* tile, const TileRows& to) {
    TESSERA_SIMD_FUNCTION(settings().isa, storeTile)(tile, to);
}

void fillTileRows(const TileRows& rows, uint32_t word) {
    TESSERA_SIMD_FUNCTION(settings().isa, fillRows)(rows, word);
}

void fillTile(std::byte* tile, uint32_t word) {
    fillTileRows({reinterpret_cast<uint32_t*>(tile), 0, kTileSize * kTileSize, 1}, word);
}

}  // namespace tessera::raster
#endif
