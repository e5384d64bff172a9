// Turns a draw's vertex inputs into streams that stay valid after the call has returned.
#pragma once

#include <array>
#include <span>

#include "raster/geometry/assembly.h"
#include "raster/geometry/batch.h"
#include "raster/memory/arena.h"

namespace tessera::raster {

using VertexInputs = std::array<VertexInput, shader::kMaxAttributes>;

AttributeKey keyOf(const VertexInput& input);
inline bool isClientArray(const VertexInput& input) { return input.isArray && !input.source.buffer; }

// The call's elements, cut short at the end of its index buffer. Indices in the caller's memory are still
// there.
Elements elementsOf(const DrawCall& call);

// One stream for each of `locations`. Of arrays in the caller's memory, the part that the draw reads is
// copied.
const VertexStream* captureStreams(const VertexInputs& inputs, std::span<const int> locations,
                                   const Elements& elements, uint32_t instances, Arena& arena);

// Notes which bytes of its buffer the draw may read through `input`.
void noteRead(const VertexInput& input, const Elements& elements);

}  // namespace tessera::raster
