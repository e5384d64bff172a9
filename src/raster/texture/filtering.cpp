#include "raster/texture/filtering.h"

#include "raster/pixels/compare.h"
#include "raster/pixels/packed_color.h"
#include "raster/texture/descriptor.h"
#include "shader_vm/math.h"

namespace tessera::raster {

using namespace vm;

Weight Weight::fractionOf(I32 fixedPoint) {
    return {shr16(shuffleBytes(fixedPoint, kZeroByte, 0, kZeroByte, 0), 1),
            toFloat(fixedPoint & (kFractionOne - 1)) * (1.f / kFractionOne)};
}

Weight Weight::of(F32 share) {
    return {shuffleBytes(roundToInt(share * float{kFactorOne}), 0, 1, 0, 1), share};
}

SampleArithmetic::SampleArithmetic(const SamplerKey& key, F32 referenceDepth)
    : info_(infoOf(key.format)), packed_(info_.encoding == Encoding::Unorm), compare_(key.depthCompare) {
    if (key.comparesDepth && referenceDepth.exists()) referenceDepth_ = clamp(referenceDepth, 0.f, 1.f);
}

Color SampleArithmetic::decode(const Texel& texel) const {
    const Color color = emitDecode(info_, texel);
    if (!referenceDepth_.exists()) return color;
    return withMissingChannels(
        info_, {select(emitCompare(compare_, referenceDepth_, color[0]), F32(1.f), F32(0.f))});
}

Sample SampleArithmetic::fromTexel(const Texel& texel) const {
    if (packed_) {
        const FixedColor fixed = widenBytes(texel[0]);
        return {fixed[0], fixed[1], 0, 0};
    }
    const Color color = decode(texel);
    return {rawBits(color[0]), rawBits(color[1]), rawBits(color[2]), rawBits(color[3])};
}

Sample SampleArithmetic::lerp(const Sample& a, const Sample& b, const Weight& weight) const {
    if (packed_) return {lerpFixed(a[0], b[0], weight.factors), lerpFixed(a[1], b[1], weight.factors), 0, 0};
    Sample mixed;
    for (int i = 0; i < 4; ++i) mixed[i] = rawBits(vm::lerp(fromBits(a[i]), fromBits(b[i]), weight.real));
    return mixed;
}

Color SampleArithmetic::toColor(const Sample& sample) const {
    Color stored;
    for (int channel = 0; channel < 4; ++channel) {
        if (!packed_) {
            stored[channel] = fromBits(sample[channel]);
        } else if (info_.stores(channel)) {
            stored[channel] = unpackFixed({sample[0], sample[1]}, info_.slots[channel]);
        }
    }
    return withMissingChannels(info_, stored);
}

}  // namespace tessera::raster
