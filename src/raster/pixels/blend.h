#pragma once

#include "raster/pixels/texel.h"
#include "raster/state.h"

namespace tessera::raster {

// Whether the result of emitBlend depends on the destination.
bool readsDestination(Format format, const BlendState& state);

// The words that replace `destination` when a shader outputs `source`, the write mask included.
// If !readsDestination(), `destination` need not exist.
Texel emitBlend(Format format, const BlendState& state, const Color& source, const Texel& destination,
                const Color& constant);

}  // namespace tessera::raster
