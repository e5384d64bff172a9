// Colours in 8 and 16-bit lanes, and the way back into them from floats.
//
// A shader sees only floats. The functions that pack them look at how each float was computed: where it
// came from unpackByte or unpackFixed, or is a product or a weighted sum of such values, they work on the
// packed original, and the float instructions die unused. So a textured sprite never leaves 16-bit lanes.
#pragma once

#include <array>

#include "shader_vm/values.h"

namespace tessera::raster {

// Four values from 0 to 1, in the order of the bytes of a word.
using ByteChannels = std::array<vm::F32, 4>;

// The same in 16-bit halves, as bytes with six bits of fraction: bytes 0 and 2, then bytes 1 and 3.
using FixedColor = std::array<vm::I32, 2>;
constexpr int kFixedShift = 6;
constexpr int kFixedOne = 255 << kFixedShift;

// A factor is a half from 0 to kFactorOne, for mulRound16. kFactorOne leaves any fixed value as it is.
constexpr int kFactorOne = 0x7fff;

inline vm::I32 bothHalves(int value) { return vm::bits((value & 0xffffU) * 0x10001); }

vm::F32 unpackByte(vm::I32 word, int byte);
vm::F32 unpackFixed(const FixedColor& color, int byte);

// These clamp, and take NaN as 0.
vm::I32 packBytes(const ByteChannels& channels);
FixedColor packFixed(const ByteChannels& channels);
// Whether packBytes has only to move bytes, and so rounds nothing.
bool areBytes(const ByteChannels& channels);

FixedColor widenBytes(vm::I32 word);
vm::I32 narrowToBytes(const FixedColor& color);

// Two fixed values as factors.
vm::I32 toFactors(vm::I32 pair);
// Channel 3 as a factor in both halves. `fixed` is packFixed(channels).
vm::I32 lastChannelFactors(const ByteChannels& channels, const FixedColor& fixed);
// Exact at both ends, and where a equals b.
vm::I32 lerpFixed(vm::I32 a, vm::I32 b, vm::I32 factors);

}  // namespace tessera::raster
