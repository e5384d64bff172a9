// The arithmetic of filtering: in 16-bit halves for byte formats, and in floats for the rest.
#pragma once

#include <array>

#include "raster/pixels/texel.h"
#include "raster/texture/texture.h"

namespace tessera::raster {

// A filtered colour: a FixedColor and two zeros, or the bits of four floats.
using Sample = std::array<vm::I32, 4>;

// A share from 0 to 1, in the form that each arithmetic needs.
struct Weight {
    vm::I32 factors;
    vm::F32 real;

    static Weight fractionOf(vm::I32 fixedPoint);
    static Weight of(vm::F32 share);
};

// Works on every channel. Those that the format lacks are never read, and so cost nothing.
class SampleArithmetic {
public:
    // With a `referenceDepth`, each texel counts as 1 or 0, by how it compares.
    SampleArithmetic(const SamplerKey& key, vm::F32 referenceDepth);

    Color decode(const Texel& texel) const;
    Sample fromTexel(const Texel& texel) const;
    Sample lerp(const Sample& a, const Sample& b, const Weight& weight) const;
    Color toColor(const Sample& sample) const;

private:
    const FormatInfo& info_;
    bool packed_;
    Compare compare_;
    vm::F32 referenceDepth_;
};

}  // namespace tessera::raster
