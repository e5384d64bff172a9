#include "raster/tile/fragment_access.h"

#include "raster/geometry/vertex.h"

namespace tessera::raster {
namespace {

using vm::F32;
using vm::I32;
using vm::Mask;
using vm::Scalar;

enum Argument { kDraw, kMemory, kItems, kQuadMasks };

vm::Address first(const vm::QuadAddress& address) { return {address.bases[0], address.offset}; }

vm::Address maskAddress(Form form, int sample) {
    if (form == Form::Quads) return vm::argument(kQuadMasks, sizeof(uint16_t));
    return vm::argument(kItems, sizeof(Fragments)) +
           (offsetof(Fragments, coverage) + sample * sizeof(uint16_t));
}

}  // namespace

FragmentAccess::FragmentAccess(Form form, int samples, Flatness flatness)
    : form_(form), samples_(samples), flatness_(flatness) {
    for (int quad = 0; quad < 4; quad++) {
        static_assert(offsetof(Fragments, primitive) - offsetof(Fragments, offset) ==
                      offsetof(Quad, primitive));
        const vm::Address item = form == Form::Blocks
                                     ? vm::argument(kItems, sizeof(Fragments)) + offsetof(Fragments, offset)
                                     : vm::argument(kItems, 4 * sizeof(Quad)) + quad * sizeof(Quad);
        offsets_[quad] = loadScalar(item + offsetof(Quad, offset), sizeof(uint32_t));
        primitives_[quad] = loadScalar(item + offsetof(Quad, primitive), sizeof(uint32_t));
    }
}

vm::Arguments FragmentAccess::arguments(const void* uniform, TileMemory& memory, const void* items) {
    return {uniform, &memory, items, &memory.quadMasks};
}

vm::Address FragmentAccess::draw() { return vm::argument(kDraw); }

Mask FragmentAccess::coverage(int sample) const { return loadMask(maskAddress(form_, sample)); }

void FragmentAccess::setCoverage(int sample, Mask lanes) const {
    storeMask(maskAddress(form_, sample), lanes);
}

template <typename Place>
vm::QuadAddress FragmentAccess::locate(size_t offset, Place place) const {
    vm::QuadAddress address{.offset = static_cast<int32_t>(offset)};
    for (int quad = 0; quad < 4; quad++)
        address.bases[quad] = vm::argument(kMemory).base + place(offsets_[quad], primitives_[quad]);
    return address;
}

vm::QuadAddress FragmentAccess::pixels(int slot, int sample) const {
    return locate(sizeof(TileMemory) + slotOffset(slot, samples_, sample),
                  [](Scalar offset, Scalar) { return offset; });
}

I32 FragmentAccess::read(int slot, int sample) const {
    const vm::QuadAddress address = pixels(slot, sample);
    return form_ == Form::Blocks ? vm::reload<I32>(first(address)) : vm::reload<I32>(address);
}

void FragmentAccess::write(int slot, int sample, I32 words, Mask lanes) const {
    const vm::QuadAddress address = pixels(slot, sample);
    form_ == Form::Blocks ? store(first(address), words, lanes) : store(address, words, lanes);
}

F32 FragmentAccess::centre(int axis) const {
    const auto column = [](Scalar offset, Scalar) { return offset & (kBlockRowBytes - 1); };
    const auto row = [this](Scalar offset, Scalar) {
        const Scalar blockRow = (offset >> 4) & (kBlockRowBytes - kBlockBytes);
        return form_ == Form::Blocks ? blockRow : blockRow + (offset & (kBlockBytes - 1));
    };
    const vm::QuadAddress address = axis == 0 ? locate(offsetof(TileMemory, centresX), column)
                                              : locate(offsetof(TileMemory, centresY), row);
    return form_ == Form::Blocks ? vm::load<F32>(first(address)) : vm::load<F32>(address);
}

F32 FragmentAccess::field(size_t offset) const {
    const vm::QuadAddress record =
        locate(offsetof(TileMemory, primitives), [](Scalar, Scalar primitive) { return primitive; });
    if (form_ == Form::Blocks) return vm::splat<F32>(first(record) + offset);
    // Four fields come with each load, and the builder shares it between them.
    const auto word = static_cast<int>(offset % kRowBytes / sizeof(float));
    return quadShuffle(vm::load<F32>(record + (offset - offset % kRowBytes)), word, word, word, word);
}

F32 FragmentAccess::fieldOfFirstItem(size_t offset) const {
    const size_t within = form_ == Form::Blocks ? offsetof(Fragments, primitive) : offsetof(Quad, primitive);
    const Scalar primitive = loadScalar(vm::argument(kItems) + within, sizeof(uint32_t));
    return vm::splat<F32>(vm::argument(kMemory) + primitive + (offsetof(TileMemory, primitives) + offset));
}

// The distances from the origin are exact, so no result depends on the tile, the block or the form.
F32 FragmentAccess::plane(size_t gradient, F32 atOrigin) const {
    const F32 dx = centre(0) - field(offsetof(Interpolants, originX));
    const F32 dy = centre(1) - field(offsetof(Interpolants, originY));
    const F32 slopeY = field(gradient + sizeof(float));
    return mulAdd(dx, field(gradient), atOrigin.exists() ? mulAdd(dy, slopeY, atOrigin) : dy * slopeY);
}

F32 FragmentAccess::windowPosition(int axis) const {
    const I32 corner =
        vm::splat<I32>(vm::argument(kMemory) + (offsetof(TileMemory, corner) + axis * sizeof(int32_t)));
    return centre(axis) + toFloat(corner);
}

Mask FragmentAccess::front() const { return field(offsetof(Interpolants, facingInverseW)) > 0.f; }

F32 FragmentAccess::centreDepth() const {
    return plane(offsetof(Interpolants, depthX), field(offsetof(Interpolants, depth)));
}

F32 FragmentAccess::depth(int sample) const {
    if (samples_ == 1) return centreDepth();
    const SampleOffset offset = sampleOffset(samples_, sample);
    const auto pixels = [](int subpixels) { return static_cast<float>(subpixels) / (1 << kSubpixelBits); };
    return mulAdd(field(offsetof(Interpolants, depthX)), pixels(offset.x),
                  mulAdd(field(offsetof(Interpolants, depthY)), pixels(offset.y), centreDepth()));
}

F32 FragmentAccess::perspective() const {
    return flatness_.affine ? 1.f : plane(offsetof(Interpolants, perspectiveX), 1.f);
}

F32 FragmentAccess::inverseW() const {
    return perspective() * abs(field(offsetof(Interpolants, facingInverseW)));
}

F32 FragmentAccess::screenWeight(int vertex) const {
    return plane(vertex == 1 ? offsetof(Interpolants, secondX) : offsetof(Interpolants, thirdX), {});
}

// As a sum of differences, so that a varying which is the same at all vertices comes out exactly so.
F32 FragmentAccess::varying(int word, PrimitiveKind kind) const {
    const size_t offset = sizeof(Interpolants) + word / 4 * sizeof(VaryingRows) + word % 4 * sizeof(float);
    if (flatness_.isConstant(word)) return fieldOfFirstItem(offset);
    F32 value = field(offset);
    for (size_t vertex = 1; vertex < static_cast<size_t>(kind); vertex++) {
        const F32 weight = screenWeight(static_cast<int>(vertex)) * (1.f / perspective());
        value = mulAdd(weight, field(offset + vertex * kRowBytes), value);
    }
    return value;
}

}  // namespace tessera::raster
