#include "raster/pipeline/draw.h"

#include <algorithm>

namespace tessera::raster {
namespace {

constexpr float kSubpixels = 1 << kSubpixelBits;

float snappedLineWidth(float width, int samples) {
    width = std::min(width > 1 ? width : 1, kMaxLineWidth);
    return samples > 1 ? width : static_cast<float>(static_cast<int>(2 * width + 1) >> 1);
}

// Two steps of the buffer, since rounding in floats can swallow one.
float resolvableDepthStep(const Target& target) {
    const bool narrow = target.depth && infoOf(target.depth->format()).depthBits <= 16;
    return narrow ? 0x1p-15f : 0x1p-23f;
}

uint32_t coverageMask(const RenderState& state, int samples) {
    if (samples == 1) return 1;
    const int kept = static_cast<int>(2 * state.coverage * kMultisampleCount + 1) >> 1;
    const uint32_t mask = (1U << std::clamp(kept, 0, kMultisampleCount)) - 1;
    return state.invertCoverage ? ~mask : mask;
}

Constants::Stencil stencilConstants(const StencilFace& face) {
    return {face.reference, face.compareMask, face.writeMask};
}

}  // namespace

Constants::Constants(const RenderState& state, const Target& target)
    : depthRange{state.viewport.nearDepth, state.viewport.farDepth},
      frontSign(state.frontIsClockwise ? -1.f : 1.f),
      keepSigns{state.cullFront ? 0 : frontSign, state.cullBack ? 0 : -frontSign},
      lineWidth(snappedLineWidth(state.lineWidth, target.samples)),
      depthOffsetFactor(state.depthOffsetFactor),
      depthOffset(state.depthOffsetUnits * resolvableDepthStep(target)),
      stencil{stencilConstants(state.frontStencil), stencilConstants(state.backStencil)},
      blendConstant(state.blendConstant),
      sampleMask(coverageMask(state, target.samples)) {
    const Viewport& viewport = state.viewport;
    const std::array origin{viewport.x, viewport.y};
    const std::array size{viewport.width, viewport.height};
    for (int axis = 0; axis < 2; axis++) {
        scale[axis] = static_cast<float>(size[axis]) * (kSubpixels / 2);
        offset[axis] = static_cast<float>(origin[axis]) * kSubpixels + scale[axis];
        guardLow[axis] = (kGuardBandLow * kSubpixels - offset[axis]) / scale[axis];
        guardHigh[axis] = (kGuardBandHigh * kSubpixels - offset[axis]) / scale[axis];
    }
    scale[2] = (viewport.farDepth - viewport.nearDepth) / 2;
    offset[2] = (viewport.farDepth + viewport.nearDepth) / 2;

    const Rect whole{0, 0, target.width, target.height};
    bounds = Rect::at(viewport.x, viewport.y, viewport.width, viewport.height)
                 .intersect(whole)
                 .intersect(state.scissor);
}

}  // namespace tessera::raster
