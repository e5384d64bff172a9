#include "gl/state/fixed_state.h"

#include "gl/float_bits.h"

namespace tessera::gl {
namespace {

raster::StencilFace toStencilFace(const StencilState& state) {
    return {
        .compare = state.compare,
        .onFail = state.ops.onFail,
        .onDepthFail = state.ops.onDepthFail,
        .onPass = state.ops.onPass,
        .reference = static_cast<uint8_t>(std::clamp(state.reference, 0, 0xff)),
        .compareMask = static_cast<uint8_t>(state.compareMask),
        .writeMask = static_cast<uint8_t>(state.writeMask),
    };
}

}  // namespace

raster::Rect FixedState::scissorArea() const {
    if (!scissorTest) return raster::Rect::everything();
    return raster::Rect::at(scissor.x, scissor.y, scissor.width, scissor.height);
}

raster::RenderState FixedState::toRenderState() const {
    raster::RenderState state;
    state.viewport = {viewport.x, viewport.y, viewport.width, viewport.height, depthRange[0], depthRange[1]};
    state.scissor = scissorArea();
    state.frontIsClockwise = frontFace == GL_CW;
    state.cullFront = culling && cullFace != GL_BACK;
    state.cullBack = culling && cullFace != GL_FRONT;
    state.lineWidth = clampUpTo(lineWidth, raster::kMaxLineWidth);
    state.alphaToCoverage = alphaToCoverage;
    if (polygonOffset) {
        state.depthOffsetFactor = offsetFactor;
        state.depthOffsetUnits = offsetUnits;
    }
    if (sampleCoverage) {
        state.coverage = coverage;
        state.invertCoverage = invertCoverage;
    }
    if (stencilTest) {
        state.frontStencil = toStencilFace(frontStencil);
        state.backStencil = toStencilFace(backStencil);
    }
    if (depthTest) {
        state.depthCompare = depthCompare;
        state.depthWrite = depthMask;
    }
    if (blending) {
        state.blend = blend;
        state.blendConstant = blendColor;
    }
    state.blend.writeMask = blend.writeMask;
    return state;
}

}  // namespace tessera::gl
