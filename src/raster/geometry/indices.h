// Vector loops over lists of vertex numbers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tessera::raster {

struct IndexRange {
    uint32_t first;
    uint32_t last;
};

// `count` is at least 1, and `size` is 1, 2 or 4. Copies the indices to `out` as well, unless that is null.
IndexRange readIndices(const std::byte* indices, int size, uint32_t count, uint32_t* out);

// These two work in whole vectors, so they may change up to 15 words beyond `count`.
void fillSequence(uint32_t* out, uint32_t count, uint32_t first, uint32_t step);
void addToAll(uint32_t* values, uint32_t count, uint32_t addend);

}  // namespace tessera::raster
