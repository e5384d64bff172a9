#include "raster/texture/addressing.h"

#include "raster/texture/descriptor.h"

namespace tessera::raster {
namespace {

using namespace vm;
using Extent = TextureDescriptor::Extent;

Address extentOf(Address descriptor, int axis) {
    return descriptor + offsetof(TextureDescriptor, extents) + axis * sizeof(Extent);
}

F32 twoToTheMinus(I32 exponent) { return fromBits((127 - exponent) << 23); }

}  // namespace

F32 Axis::baseSize(Address descriptor, int axis) {
    return splat<F32>(extentOf(descriptor, axis) + offsetof(Extent, texels));
}

Axis::Axis(const SamplerKey& key, Address descriptor, int axis, I32 level)
    : wrap_(key.wrap[axis]),
      powerOfTwo_(key.powerOfTwo),
      last_(splat<I32>(extentOf(descriptor, axis) + offsetof(Extent, last))),
      lastAsY_(last_ << 16),
      texels_(baseSize(descriptor, axis)),
      subtexels_(splat<F32>(extentOf(descriptor, axis) + offsetof(Extent, subtexels))) {
    if (!level.exists()) return;
    if (powerOfTwo_) {
        // An axis that has shrunk below one texel gets too small a size, which its only texel hides.
        last_ = last_ >> level;
        lastAsY_ = lastAsY_ >> level;
        shrink_ = twoToTheMinus(level);
    } else {
        const I32 size = max((last_ + 1) >> level, 1);
        last_ = size - 1;
        lastAsY_ = last_ << 16;
        texels_ = toFloat(size);
        subtexels_ = texels_ * float{kFractionOne};
    }
}

F32 Axis::fold(F32 coordinate) const {
    if (wrap_ == Wrap::MirroredRepeat) return abs(negMulAdd(round(coordinate * 0.5f), 2.f, coordinate));
    return wrap_ == Wrap::Repeat && !powerOfTwo_ ? coordinate - floor(coordinate) : coordinate;
}

// Here and in linear(), NaN and overflow convert to INT32_MIN, which the integer steps bring into range.
I32 Axis::nearest(F32 coordinate) const {
    const F32 folded = wrap_ == Wrap::ClampToEdge ? max(coordinate, 0.f) : fold(coordinate);
    // A picture at half size has every pixel on a border between texels, where the last bit of the
    // interpolation would choose. A nudge larger than that error, and far smaller than a pixel of a texture
    // that fills the largest viewport, makes all choose alike.
    const F32 size = texels_ * shrink_;
    const F32 position = mulAdd(folded, size, size * 0x1p-19f);
    if (repeatsByMasking()) return truncate(floor(position)) & last_;
    const I32 texel = truncate(position);
    return minUnsigned(wrap_ == Wrap::Repeat ? minUnsigned(texel, texel - (last_ + 1)) : texel, last_);
}

TexelSpan Axis::linear(F32 coordinate) const {
    const F32 folded = wrap_ == Wrap::ClampToEdge ? min(coordinate, 1.f) : fold(coordinate);
    const F32 toCentres = -0.5f * kFractionOne;
    const bool shrinks = !Builder::current().constantBits(shrink_.id);
    const I32 position = roundToInt(shrinks ? mulAdd(folded * subtexels_, shrink_, toCentres)
                                            : mulAdd(folded, subtexels_, toCentres));
    if (repeatsByMasking()) {
        const I32 first = position >> kFractionBits;
        return {first & last_, (first + 1) & last_, position};
    }
    if (wrap_ == Wrap::Repeat) {
        // As unsigned numbers, -1 is past the last texel, and so is first - last unless it is zero.
        const I32 first = minUnsigned(position >> kFractionBits, last_);
        return {first, minUnsigned(first + 1, first - last_), position};
    }
    const I32 inside = max(position, 0);
    const I32 first = inside >> kFractionBits;
    return {first, min(first + 1, last_), inside};
}

// Where both axes wrap alike, each step serves both at once.
TexelSquare Axis::bilinear(const Axis& x, F32 s, const Axis& y, F32 t) {
    const TexelSpan across = x.linear(s);
    const TexelSpan up = y.linear(t);
    const std::array positions{across.position, up.position};
    const I32 texel = shuffleBytes(across.position, 1, 2, kZeroByte, kZeroByte) |
                      shuffleBytes(up.position, kZeroByte, kZeroByte, 1, 2);
    const I32 last = x.last_ | (y.lastAsY_ & bits(0xffff0000));
    const I32 oneOnEach = gridPoint(1, 1);
    if (x.repeatsByMasking() && y.repeatsByMasking()) {
        const I32 first = texel & last;
        return {first, add16(first, oneOnEach) & last, positions};
    }
    if (x.wrap_ != Wrap::Repeat && y.wrap_ != Wrap::Repeat)
        return {texel, min16(add16(texel, oneOnEach), last), positions};
    return {gridPoint(across.first, up.first), gridPoint(across.second, up.second), positions};
}

}  // namespace tessera::raster
