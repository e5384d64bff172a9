// Conversion between colours and the words that a Format stores.
#pragma once

#include <array>

#include "raster/format.h"
#include "raster/state.h"
#include "shader_vm/values.h"

namespace tessera::raster {

// Linear red, green, blue and alpha.
using Color = std::array<vm::F32, 4>;

// One word from each of a format's planes; the rest do not exist.
using Texel = std::array<vm::I32, kMaxPlanes>;
using TexelWords = std::array<uint32_t, kMaxPlanes>;

// Bits that belong to no channel are ignored. Depth reads as luminance.
Color emitDecode(Format format, const Texel& texel);
// Clamps if the format is normalized. A missing alpha byte is written as 0xff. Depth is taken from red.
Texel emitEncode(Format format, const Color& color);
// The average of a pixel's samples.
Texel emitResolve(Format format, const std::array<Texel, kMultisampleCount>& samples);

// What emitEncode gives for a colour that is known now.
TexelWords encode(Format format, const std::array<float, 4>& color);
// The bits that a write through `channels` changes: all of each word, if it leaves out no stored channel.
TexelWords channelBits(Format format, ChannelMask channels);

}  // namespace tessera::raster
