#include "raster/tile/depth_stencil.h"

#include "raster/pixels/compare.h"

namespace tessera::raster {
namespace {

using vm::F32;
using vm::I32;
using vm::Mask;

DepthStencilKey::Face keyOf(const StencilFace& face) {
    if (face.writeMask == 0) return {face.compare};
    return {face.compare, face.onFail, face.onDepthFail, face.onPass};
}

I32 emitStencilOp(StencilOp op, I32 stored, I32 reference) {
    switch (op) {
        case StencilOp::Keep: return stored;
        case StencilOp::Zero: return 0;
        case StencilOp::Replace: return reference;
        case StencilOp::Increment: return min(stored + 1, 0xff);
        case StencilOp::Decrement: return max(stored - 1, 0);
        case StencilOp::Invert: return ~stored;
        case StencilOp::IncrementWrap: return stored + 1;
        default: return stored - 1;
    }
}

// Updates the stencil buffer and returns the lanes that pass the stencil test.
Mask emitStencil(const DepthStencilKey& key, const FragmentAccess& fragments, int sample, Mask covered,
                 Mask depthPasses) {
    const auto byFace = [&](auto emit) { return select(fragments.front(), emit(0), emit(1)); };
    const auto constant = [&](size_t field) {
        return byFace([&](int face) {
            return drawConstant<I32>(FragmentAccess::draw(), offsetof(Constants, stencil) +
                                                                 face * sizeof(Constants::Stencil) + field);
        });
    };
    const I32 reference = constant(offsetof(Constants::Stencil, reference));
    const I32 compareMask = constant(offsetof(Constants::Stencil, compareMask));
    const I32 stored = fragments.read(kStencilSlot, sample);
    const Mask passes = byFace([&](int face) {
        return emitCompare(key.faces[face].compare, reference & compareMask, stored & compareMask);
    });
    if (!key.writesStencil()) return passes;

    const I32 updated = byFace([&](int face) {
        const auto apply = [&](StencilOp op) { return emitStencilOp(op, stored, reference); };
        const DepthStencilKey::Face& ops = key.faces[face];
        return select(passes, select(depthPasses, apply(ops.onPass), apply(ops.onDepthFail)),
                      apply(ops.onFail));
    });
    // The write mask has 8 bits, which also makes the wrapping operations wrap.
    const I32 writeMask = constant(offsetof(Constants::Stencil, writeMask));
    fragments.write(kStencilSlot, sample, (updated & writeMask) | andNot(stored, writeMask), covered);
    return passes;
}

}  // namespace

DepthStencilKey::DepthStencilKey(const RenderState& state, const Target& target)
    : samples(static_cast<uint8_t>(target.samples)) {
    if (target.depth && (state.depthWrite || state.depthCompare != Compare::Always)) {
        depthBits = infoOf(target.depth->format()).depthBits;
        depthCompare = state.depthCompare;
        writesDepth = state.depthWrite;
    }
    if (target.stencil) faces = {keyOf(state.frontStencil), keyOf(state.backStencil)};
}

Mask emitDepthCompare(const DepthStencilKey& key, const FragmentAccess& fragments, int sample, F32 depth) {
    if (!key.usesDepth()) return true;
    return emitCompare(key.depthCompare, floatToUnorm(depth, key.depthBits),
                       fragments.read(kDepthSlot, sample));
}

Mask emitDepthStencil(const DepthStencilKey& key, const FragmentAccess& fragments, int sample, Mask covered,
                      F32 depth) {
    const Mask depthPasses = emitDepthCompare(key, fragments, sample, depth);
    const Mask stencilPasses =
        key.usesStencil() ? emitStencil(key, fragments, sample, covered, depthPasses) : Mask(true);
    const Mask passes = covered & depthPasses & stencilPasses;
    if (key.writesDepth) fragments.write(kDepthSlot, sample, floatToUnorm(depth, key.depthBits), passes);
    return passes;
}

EarlyTest::EarlyTest(const DepthStencilKey& testKey)
    : key(testKey), kernel([this] {
          const FragmentAccess fragments(Form::Blocks, key.samples);
          for (int sample = 0; sample < key.samples; sample++) {
              fragments.setCoverage(sample,
                                    emitDepthStencil(key, fragments, sample, fragments.coverage(sample),
                                                     fragments.depth(sample)));
          }
      }) {}

}  // namespace tessera::raster
