// Conversion between colours and the words that a Format stores.
#pragma once

#include <array>

#include "raster/format.h"
#include "raster/pixels/packed_color.h"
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
// The same for an entry of the table, or a variation on one.
Color emitDecode(const FormatInfo& info, const Texel& texel);
Texel emitEncode(const FormatInfo& info, const Color& color);
// The average of a pixel's samples.
Texel emitResolve(Format format, const std::array<Texel, kMultisampleCount>& samples);

// Keeps the channels that the format has, and fills in the rest as a lookup does.
Color withMissingChannels(const FormatInfo& info, const Color& stored);
// A byte format's channels in the order of its bytes. Alpha is last even if it is not stored.
ByteChannels inByteOrder(const FormatInfo& info, const Color& color);

// An unsigned integer of up to 24 bits as a fraction of its largest value, and back with clamping.
vm::F32 unormToFloat(vm::I32 value, int bits);
vm::I32 floatToUnorm(vm::F32 value, int bits);

// What emitEncode gives for a colour that is known now.
TexelWords encode(Format format, const std::array<float, 4>& color);
// The bits that a write through `channels` changes: all of each word, if it leaves out no stored channel.
TexelWords channelBits(Format format, ChannelMask channels);

}  // namespace tessera::raster
