#include "raster/texture/footprint.h"

#include "raster/texture/addressing.h"
#include "raster/texture/descriptor.h"
#include "shader_vm/control_flow.h"

namespace tessera::raster {
namespace {

using namespace vm;
using shader::LodSource;
using shader::TextureShape;

// Enough to reach the smallest level, and less than the range of fixedLog2 at its finest.
constexpr float kMaxLodBias = 15;

// log2 of the 2^roots-th root of x, in fixed point. The bits of a float are its logarithm, exactly at
// powers of two and never 0.09 too low between them; taking roots divides that error.
I32 fixedLog2(F32 x, int roots) {
    const int shift = 23 + roots - kFractionBits;
    return (rawBits(max(x, 0.f)) + ((1 << (shift - 1)) - std::bit_cast<int32_t>(1.f))) >> shift;
}

I32 toFixedLod(F32 lod) { return roundToInt(clamp(lod, -kMaxLodBias, kMaxLodBias) * float{kFractionOne}); }

template <Word T>
T fromLane(T value, int lane) {
    return quadShuffle(value, lane, lane, lane, lane);
}

// The taps of a filter kernel differ by constants. Without those, they share one level of detail.
F32 withoutOffset(F32 coordinate) {
    const Builder& builder = Builder::current();
    const Instruction& sum = builder[coordinate.id];
    if (sum.op != Op::FAdd && sum.op != Op::FSub) return coordinate;
    return builder.constantBits(sum.args[1]) ? F32::fromId(sum.args[0]) : coordinate;
}

}  // namespace

Footprint::Footprint(const shader::TextureCall& call, Address descriptor, std::span<const Id> arguments)
    : call_(call),
      descriptor_(descriptor),
      coordinateCount_(call.shape == TextureShape::Flat ? 2 : 3),
      lodArguments_(arguments.subspan(coordinateCount_ + (call.shadow ? 1 : 0))) {
    for (int axis = 0; axis < coordinateCount_; ++axis) given_[axis] = F32::fromId(arguments[axis]);
    if (call.shadow) referenceDepth_ = F32::fromId(arguments[coordinateCount_]);
    centre_ = given_;
    if (call.shape == TextureShape::Cube) projectOntoCube();
}

void Footprint::projectOntoCube() {
    const auto& [x, y, z] = given_;
    xIsMajor_ = abs(x) >= max(abs(y), abs(z));
    yIsMajor_ = andNot(abs(y) >= abs(z), xIsMajor_);
    const F32 major = select(xIsMajor_, x, select(yIsMajor_, y, z));
    const I32 positiveFace = select(xIsMajor_, I32(0), select(yIsMajor_, I32(2), I32(4)));
    face_ = select(major < 0.f, positiveFace + 1, positiveFace);

    halfOverMajor_ = 0.5f / major;
    const F32 magnitude = abs(halfOverMajor_);
    faceScale_ = {select(yIsMajor_, magnitude, halfOverMajor_),
                  select(yIsMajor_, halfOverMajor_, -magnitude)};
    centre_ = {mulAdd(select(xIsMajor_, -z, x), faceScale_[0], 0.5f),
               mulAdd(select(yIsMajor_, z, y), faceScale_[1], 0.5f)};
}

Coordinates Footprint::project(const Coordinates& change) const {
    if (call_.shape != TextureShape::Cube) return change;
    // The quotient rule on the lane's own face.
    const auto& [x, y, z] = change;
    const F32 growth = select(xIsMajor_, x, select(yIsMajor_, y, z)) * (halfOverMajor_ + halfOverMajor_);
    return {mulAdd(0.5f - centre_[0], growth, select(xIsMajor_, -z, x) * faceScale_[0]),
            mulAdd(0.5f - centre_[1], growth, select(yIsMajor_, z, y) * faceScale_[1])};
}

F32 Footprint::squaredTexels(const Coordinates& projected) const {
    F32 sum;
    for (int axis = 0; axis < 3 && projected[axis].exists(); ++axis) {
        const F32 texels = projected[axis] * Axis::baseSize(descriptor_, axis);
        sum = sum.exists() ? mulAdd(texels, texels, sum) : texels * texels;
    }
    return sum;
}

// d/dx in lane 1 of each quad and d/dy in lane 2, so that one computation measures both.
Coordinates Footprint::changeAcrossQuad() const {
    Coordinates change;
    for (int axis = 0; axis < coordinateCount_; ++axis) {
        const F32 coordinate = withoutOffset(given_[axis]);
        change[axis] = coordinate - fromLane(coordinate, 0);
    }
    return change;
}

Coordinates Footprint::gradient(int direction) const {
    Coordinates change;
    for (int axis = 0; axis < coordinateCount_; ++axis) {
        change[axis] = call_.lod == LodSource::Gradients
                           ? F32::fromId(lodArguments_[direction * coordinateCount_ + axis])
                           : fromLane(changeAcrossQuad()[axis], 1 + direction);
    }
    return project(change);
}

I32 Footprint::lodFor(F32 squaredLength, bool needsFraction) const {
    if (!needsFraction && call_.lod != LodSource::Bias) return fixedLog2(squaredLength, 1);
    const F32 fourthPower = squaredLength * squaredLength;
    const I32 lod = fixedLog2(fourthPower * fourthPower, 3);
    return call_.lod == LodSource::Bias ? lod + toFixedLod(F32::fromId(lodArguments_[0])) : lod;
}

I32 Footprint::lod(bool needsFraction) const {
    if (call_.lod == LodSource::Explicit) return toFixedLod(F32::fromId(lodArguments_[0]));
    const auto measureInEachLane = [this] {
        return max(squaredTexels(gradient(0)), squaredTexels(gradient(1)));
    };
    if (call_.lod == LodSource::Gradients) return lodFor(measureInEachLane(), needsFraction);

    const F32 squared = squaredTexels(project(changeAcrossQuad()));
    Variable<F32> longest(max(fromLane(squared, 1), fromLane(squared, 2)));
    // Where a quad straddles an edge of a cube, what lanes 1 and 2 measured may be for another face.
    const I32 otherFaces = (face_ ^ fromLane(face_, 1)) | (face_ ^ fromLane(face_, 2));
    when(otherFaces > 0, [&] { longest.set(measureInEachLane()); });
    return lodFor(longest.get(), needsFraction);
}

AnisotropicProbes Footprint::probes() const {
    // Keeps rounding noise in a round footprint from doubling its cost.
    constexpr float kTolerance = 1.f / 64;

    const std::array gradients{gradient(0), gradient(1)};
    const std::array squared{squaredTexels(gradients[0]), squaredTexels(gradients[1])};
    const F32 longer = max(squared[0], squared[1]);
    // Probes less than a texel apart would add nothing.
    const F32 shorter = max(min(squared[0], squared[1]), 1.f);
    const F32 limit = splat<F32>(descriptor_ + offsetof(TextureDescriptor, maxAnisotropy));

    AnisotropicProbes probes;
    probes.count = ceil(clamp(sqrt(longer / shorter) - kTolerance, 1.f, limit));
    probes.lod = lodFor(longer / (probes.count * probes.count), true);
    for (int axis = 0; axis < 3 && centre_[axis].exists(); ++axis) {
        const F32 span = select(squared[0] > squared[1], gradients[0][axis], gradients[1][axis]);
        probes.span[axis] = select(probes.count > 1.f, span, 0.f);
    }
    return probes;
}

}  // namespace tessera::raster
