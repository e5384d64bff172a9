// Quick passes over a tile's list of fragments, between the kernels.
#pragma once

#include <span>

#include "raster/tile/tile_memory.h"

namespace tessera::raster {

using BlockMarks = std::array<uint64_t, kBlocksPerTile>;

// For a walk through a tile's draws from the last to the first. Takes the `hidden` samples out of one draw's
// fragments and packs what remains at their end. An opaque draw's samples are then hidden too, from the
// fragments before them, so each pixel is shaded by at most one opaque fragment.
std::span<Fragments> removeHidden(std::span<Fragments> fragments, bool opaque, BlockMarks& hidden);

// The number of fragments at the front that share no sample. `scratch` is zero before and after.
size_t countDisjoint(std::span<const Fragments> fragments, BlockMarks& scratch);

// About how many quads have any coverage, if there is one sample.
int estimateQuads(std::span<const Fragments> fragments);

// Fills memory.quads and memory.quadMasks with the quads that have any coverage, and returns the number of
// items.
size_t splitIntoQuads(std::span<const Fragments> fragments, TileMemory& memory);

}  // namespace tessera::raster
