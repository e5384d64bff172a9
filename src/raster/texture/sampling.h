#pragma once

#include <span>

#include "raster/pixels/texel.h"
#include "raster/texture/texture.h"
#include "shader_vm/memory.h"

namespace tessera::raster {

// Emits one texture lookup. `arguments` are as TextureCall lists them, and may be NaN or infinite in any
// lane. `descriptor` is where Texture::descriptor() points.
// A shader's only lookup can afford shortcuts whose branches would keep several lookups from overlapping.
// They change no bit.
Color emitSample(const SamplerKey& key, vm::Address descriptor, const shader::TextureCall& call,
                 std::span<const vm::Id> arguments, bool isOnlyLookup = false);

}  // namespace tessera::raster
