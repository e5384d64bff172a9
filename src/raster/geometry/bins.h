#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "raster/geometry/cull.h"
#include "raster/memory/block.h"
#include "raster/rect.h"

namespace tessera::raster {

// A primitive or a clear that is waiting for its tiles.
struct Binned {
    uint32_t draw;                    // Its number within the batch.
    std::array<uint32_t, 3> corners;  // Byte offsets into the batch's vertices.
};

// Finds the primitives that touch a tile, in the order of drawing. Each group of 64 primitives has a word for
// every column of tiles and for every row, with a bit for each primitive whose box spans it; a tile's
// primitives are the AND of the two. So binning costs the same for any size of primitive.
class Bins {
public:
    Bins(int columns, int rows) : rowsStart_(columns + 1), groupWords_(columns + rows + 2) {}

    // Makes room to add `more`. Throws std::bad_alloc.
    void reserve(size_t more);

    // Until finish(), the words hold only where each span starts and stops.
    void add(const Binned& primitive, TileBox tiles) {
        uint64_t* words = words_.as<uint64_t>() + count_ / kGroup * groupWords_;
        const uint64_t bit = uint64_t{1} << count_ % kGroup;
        words[tiles.firstColumn] ^= bit;
        words[tiles.lastColumn + 1] ^= bit;
        words[rowsStart_ + tiles.firstRow] ^= bit;
        words[rowsStart_ + tiles.lastRow + 1] ^= bit;
        primitives_.as<Binned>()[count_++] = primitive;
    }

    void finish();

    // The tiles that any primitive may touch.
    const Rect& tiles() const { return tiles_; }

    template <typename Visit>
    void forEachIn(int column, int row, Visit visit) const {
        const uint64_t* words = words_.as<uint64_t>();
        for (size_t first = 0; first < count_; first += kGroup, words += groupWords_)
            for (uint64_t bits = words[column] & words[rowsStart_ + row]; bits != 0; bits &= bits - 1)
                visit(primitives_.as<Binned>()[first + std::countr_zero(bits)]);
    }

private:
    static constexpr size_t kGroup = 64;

    size_t rowsStart_;
    size_t groupWords_;
    size_t count_ = 0;
    size_t groups_ = 0;
    Block primitives_;
    Block words_;
    Rect tiles_;
};

}  // namespace tessera::raster
