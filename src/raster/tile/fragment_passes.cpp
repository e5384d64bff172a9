#include "raster/tile/fragment_passes.h"

#include <algorithm>
#include <cstring>

// Which fragments survive is as good as random, so these loops write always and advance conditionally.

namespace tessera::raster {
namespace {

// The lowest bit of each quad that has any coverage.
uint32_t liveQuads(uint64_t coverage) {
    coverage |= coverage >> 2;
    return (coverage | coverage >> 1) & 0x1111;
}

template <bool kOpaque>
std::span<Fragments> removeHidden(std::span<Fragments> fragments, BlockMarks& hidden) {
    Fragments* const end = fragments.data() + fragments.size();
    Fragments* kept = end;
    for (const Fragments* next = end; next != fragments.data();) {
        Fragments block = *--next;
        uint64_t& marks = hidden[block.offset / kBlockBytes];
        block.coverage &= ~marks;
        if (kOpaque) marks |= block.coverage;
        kept[-1] = block;
        kept -= block.coverage != 0 ? 1 : 0;
    }
    return {kept, end};
}

}  // namespace

std::span<Fragments> removeHidden(std::span<Fragments> fragments, bool opaque, BlockMarks& hidden) {
    return opaque ? removeHidden<true>(fragments, hidden) : removeHidden<false>(fragments, hidden);
}

size_t countDisjoint(std::span<const Fragments> fragments, BlockMarks& scratch) {
    // A primitive does not overlap itself, so a large one needs no closer look.
    constexpr size_t kLarge = 48;
    const auto ofFirst = [&](const Fragments& block) { return block.primitive == fragments[0].primitive; };
    if (ofFirst(fragments[std::min(kLarge, fragments.size() - 1)]))
        return std::partition_point(fragments.begin(), fragments.end(), ofFirst) - fragments.begin();

    size_t count = 0;
    for (const Fragments& block : fragments) {
        uint64_t& marks = scratch[block.offset / kBlockBytes];
        if ((marks & block.coverage) != 0) break;
        marks |= block.coverage;
        count++;
    }
    for (const Fragments& block : fragments.first(count)) scratch[block.offset / kBlockBytes] = 0;
    return count;
}

int estimateQuads(std::span<const Fragments> fragments) {
    constexpr size_t kProbes = 16;
    size_t quads = 0;
    for (size_t probe = 0; probe < kProbes; probe++)
        quads += liveQuads(fragments[probe * fragments.size() / kProbes].coverage) * 0x1111 >> 12 & 0xf;
    return static_cast<int>(quads * fragments.size() / kProbes);
}

size_t splitIntoQuads(std::span<const Fragments> fragments, TileMemory& memory) {
    size_t count = 0;
    for (const Fragments block : fragments) {
#pragma GCC unroll 4
        for (uint32_t quad = 0; quad < 4; quad++) {
            const auto coverage = static_cast<uint8_t>(block.coverage >> 4 * quad & 0xf);
            memory.quads[count] = {block.offset + quad * kQuadBytes, block.primitive};
            memory.quadCoverage[count] = coverage;
            count += coverage != 0 ? 1 : 0;
        }
    }
    if (count == 0) return 0;
    for (size_t spare = count; spare < count + 3; spare++) {
        memory.quads[spare] = memory.quads[count - 1];
        memory.quadCoverage[spare] = 0;
    }
    const size_t items = (count + 3) / 4;
    for (size_t item = 0; item < items; item++) {
        uint32_t bytes = 0;
        std::memcpy(&bytes, &memory.quadCoverage[4 * item], sizeof bytes);
        bytes = (bytes | bytes >> 4) & 0x00ff00ff;
        memory.quadMasks[item] = static_cast<uint16_t>(bytes | bytes >> 8);
    }
    return items;
}

}  // namespace tessera::raster
