#include "raster/texture/sampling.h"

#include "raster/texture/addressing.h"
#include "raster/texture/descriptor.h"
#include "raster/texture/filtering.h"
#include "raster/texture/footprint.h"
#include "shader_vm/control_flow.h"

namespace tessera::raster {
namespace {

using namespace vm;
using shader::TextureShape;

// Stands for level 0 wherever a level is asked for.
constexpr I32 kBaseLevel;

// The state in which toolkits and compositors draw their images, mostly one texel to a pixel.
bool looksLikeAPicture(const SamplerKey& key) {
    return key.shape == TextureShape::Flat && key.mipFilter == MipFilter::None &&
           !infoOf(key.format).isFloatingPoint() && key.wrap[0] == Wrap::ClampToEdge &&
           key.wrap[1] == Wrap::ClampToEdge;
}

class SampleVariable {
public:
    explicit SampleVariable(const Sample& initial = {0, 0, 0, 0})
        : words_{Variable(initial[0]), Variable(initial[1]), Variable(initial[2]), Variable(initial[3])} {}

    Sample get() const { return {words_[0].get(), words_[1].get(), words_[2].get(), words_[3].get()}; }
    void set(const Sample& sample) {
        for (int i = 0; i < 4; ++i) words_[i].set(sample[i]);
    }

private:
    std::array<Variable<I32>, 4> words_;
};

// Emits one lookup. Its functions go from the whole footprint down to single texels.
class Lookup {
public:
    Lookup(const SamplerKey& key, Address descriptor, const shader::TextureCall& call,
           std::span<const Id> arguments, bool isOnlyLookup)
        : key_(key),
          descriptor_(descriptor),
          planes_(infoOf(key.format).planes),
          anisotropic_(key.anisotropic && call.lod != shader::LodSource::Explicit),
          expectsCopies_(isOnlyLookup && looksLikeAPicture(key)),
          wanted_(Mask::fromId(arguments[0])),
          footprint_(call, descriptor, arguments.subspan(1)),
          arithmetic_(key, footprint_.referenceDepth()) {}

    Color color() const {
        if (anisotropic_) return arithmetic_.toColor(averageProbes());

        const I32 lod = footprint_.lod(key_.mipFilter == MipFilter::Linear);
        const bool readsOneTexel = key_.minFilter == Filter::Nearest && key_.magFilter == Filter::Nearest &&
                                   key_.mipFilter != MipFilter::Linear;
        if (readsOneTexel) return arithmetic_.decode(nearestTexel(footprint_.centre(), nearestLevel(lod)));
        return arithmetic_.toColor(filter(footprint_.centre(), lod));
    }

private:
    // A running mean, which needs no more range than a sample has.
    Sample averageProbes() const {
        const AnisotropicProbes probes = footprint_.probes();
        const F32 spacing = 1.f / probes.count;
        SampleVariable mean;
        Variable<F32> taken(0.f);
        loop([&](Label end) {
            const F32 offset = mulSub(taken.get() + 0.5f, spacing, 0.5f);
            Coordinates at = footprint_.centre();
            for (int axis = 0; axis < 3 && at[axis].exists(); ++axis) {
                at[axis] = mulAdd(probes.span[axis], offset, at[axis]);
            }
            taken.set(taken.get() + 1.f);
            mean.set(arithmetic_.lerp(mean.get(), filter(at, probes.lod), Weight::of(1.f / taken.get())));
            when((taken.get() >= probes.count) | !wanted_, [&] { leave(end); });
        });
        return mean.get();
    }

    Sample filter(const Coordinates& at, I32 lod) const {
        if (key_.minFilter == key_.magFilter) return minify(at, lod);
        SampleVariable result;
        // Nearest mipmaps start late, so that they never look sharper than linear magnification.
        const bool startsLate = key_.magFilter == Filter::Linear && key_.mipFilter != MipFilter::None;
        const Mask minified = lod > (startsLate ? kFractionOne / 2 : 0);
        when(wanted_ & minified, [&] { result.set(minify(at, lod)); });
        when(andNot(wanted_, minified), [&] { result.set(filterLevel(key_.magFilter, at, kBaseLevel)); });
        return result.get();
    }

    Sample minify(const Coordinates& at, I32 lod) const {
        if (key_.mipFilter != MipFilter::Linear) return filterLevel(key_.minFilter, at, nearestLevel(lod));

        const I32 clamped = clampLod(lod);
        const I32 level = clamped >> kFractionBits;
        const Sample larger = filterLevel(key_.minFilter, at, level);
        SampleVariable result(larger);
        when(wanted_ & ((clamped & (kFractionOne - 1)) > 0), [&] {
            const I32 next = (clamped + (kFractionOne - 1)) >> kFractionBits;
            result.set(
                arithmetic_.lerp(larger, filterLevel(key_.minFilter, at, next), Weight::fractionOf(clamped)));
        });
        return result.get();
    }

    I32 clampLod(I32 lod) const {
        // A constant 0, as vertex shaders bring, stays a constant.
        if (Builder::current().constantBits(lod.id).value_or(1) <= 0) return 0;
        return clamp(lod, 0, splat<I32>(descriptor_ + offsetof(TextureDescriptor, lastLod)));
    }

    I32 nearestLevel(I32 lod) const {
        if (key_.mipFilter == MipFilter::None) return kBaseLevel;
        return (clampLod(lod) + (kFractionOne / 2 - 1)) >> kFractionBits;
    }

    Sample filterLevel(Filter filter, const Coordinates& at, I32 level) const {
        if (filter == Filter::Nearest) return arithmetic_.fromTexel(nearestTexel(at, level));

        const TexelSquare square = Axis::bilinear(axis(0, level), at[0], axis(1, level), at[1]);
        if (expectsCopies_) return bilinearOrCopy(square);
        if (key_.shape != TextureShape::Volume)
            return bilinear(imageNumber(level, footprint_.face()), square);
        const TexelSpan z = axis(2, level).linear(at[2]);
        const Sample front = bilinear(imageNumber(level, z.first), square);
        return arithmetic_.lerp(front, bilinear(imageNumber(level, z.second), square),
                                Weight::fractionOf(z.position));
    }

    // On a texel's centre three of the four weights are zero, so both ways give the same bits.
    Sample bilinearOrCopy(const TexelSquare& square) const {
        const Mask onCentre = ((square.positions[0] | square.positions[1]) & (kFractionOne - 1)) == 0;
        SampleVariable result;
        when(wanted_ & onCentre, [&] { result.set(arithmetic_.fromTexel(fetch(0, square.first))); });
        when(andNot(wanted_, onCentre), [&] { result.set(bilinear(0, square)); });
        return result.get();
    }

    Sample bilinear(I32 image, const TexelSquare& square) const {
        std::array<Texel, 4> texels;
        for (int plane = 0; plane < planes_; ++plane) {
            const std::array words =
                gatherGrid2x2(grids(plane), image * planes_, square.first, square.second);
            for (int corner = 0; corner < 4; ++corner) texels[corner][plane] = words[corner];
        }
        const auto row = [&](int corner) {
            const Sample left = arithmetic_.fromTexel(texels[corner]);
            return arithmetic_.lerp(left, arithmetic_.fromTexel(texels[corner + 1]),
                                    Weight::fractionOf(square.positions[0]));
        };
        const Sample firstRow = row(0);
        return arithmetic_.lerp(firstRow, row(2), Weight::fractionOf(square.positions[1]));
    }

    Texel nearestTexel(const Coordinates& at, I32 level) const {
        const I32 x = axis(0, level).nearest(at[0]);
        const I32 y = axis(1, level).nearest(at[1]);
        const I32 layer =
            key_.shape == TextureShape::Volume ? axis(2, level).nearest(at[2]) : footprint_.face();
        return fetch(imageNumber(level, layer), gridPoint(x, y));
    }

    Texel fetch(I32 image, I32 point) const {
        Texel texel;
        for (int plane = 0; plane < planes_; ++plane)
            texel[plane] = gatherGrid(grids(plane), image * planes_, point);
        return texel;
    }

    // `layer` is a face or a slice.
    I32 imageNumber(I32 level, I32 layer) const {
        if (!level.exists()) return layer;
        switch (key_.shape) {
            case TextureShape::Flat: return level;
            case TextureShape::Cube: return mul16(level, kCubeFaces) + layer;
            default:
                return gather<I32>(descriptor_ + offsetof(TextureDescriptor, firstImage), level << 2) + layer;
        }
    }

    Axis axis(int number, I32 level) const { return {key_, descriptor_, number, level}; }
    Address grids(int plane) const { return descriptor_ + sizeof(TextureDescriptor) + plane * sizeof(Grid); }

    SamplerKey key_;
    Address descriptor_;
    int planes_;
    bool anisotropic_;
    bool expectsCopies_;
    Mask wanted_;
    Footprint footprint_;
    SampleArithmetic arithmetic_;
};

}  // namespace

Color emitSample(const SamplerKey& key, Address descriptor, const shader::TextureCall& call,
                 std::span<const Id> arguments, bool isOnlyLookup) {
    if (!key.present || key.shape != call.shape) return {0.f, 0.f, 0.f, 1.f};
    return Lookup(key, descriptor, call, arguments, isOnlyLookup).color();
}

}  // namespace tessera::raster
