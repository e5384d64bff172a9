// The fixed-function state as programs set and query it.
#pragma once

#include <array>

#include "gl/enums.h"
#include "raster/state.h"

namespace tessera::gl {

struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

struct StencilOps {
    raster::StencilOp onFail = raster::StencilOp::Keep;
    raster::StencilOp onDepthFail = raster::StencilOp::Keep;
    raster::StencilOp onPass = raster::StencilOp::Keep;
};

struct StencilState {
    raster::Compare compare = raster::Compare::Always;
    GLint reference = 0;
    GLuint compareMask = ~0U;
    GLuint writeMask = ~0U;
    StencilOps ops;
};

struct FixedState {
    bool blending = false;
    bool culling = false;
    bool depthTest = false;
    bool dither = true;
    bool polygonOffset = false;
    bool alphaToCoverage = false;
    bool sampleCoverage = false;
    bool scissorTest = false;
    bool stencilTest = false;

    Box viewport;
    std::array<float, 2> depthRange{0, 1};
    Box scissor;
    GLenum cullFace = GL_BACK;
    GLenum frontFace = GL_CCW;
    float lineWidth = 1;
    float offsetFactor = 0;
    float offsetUnits = 0;
    float coverage = 1;
    bool invertCoverage = false;
    StencilState frontStencil;
    StencilState backStencil;
    raster::Compare depthCompare = raster::Compare::Less;
    bool depthMask = true;
    raster::BlendState blend;
    std::array<float, 4> blendColor{};

    // The pixels that pass the scissor test.
    raster::Rect scissorArea() const;
    raster::RenderState toRenderState() const;
};

inline constexpr Token<bool FixedState::*> kFixedCapabilities[] = {
    {GL_BLEND, &FixedState::blending},
    {GL_DEPTH_TEST, &FixedState::depthTest},
    {GL_SCISSOR_TEST, &FixedState::scissorTest},
    {GL_CULL_FACE, &FixedState::culling},
    {GL_STENCIL_TEST, &FixedState::stencilTest},
    {GL_DITHER, &FixedState::dither},
    {GL_POLYGON_OFFSET_FILL, &FixedState::polygonOffset},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, &FixedState::alphaToCoverage},
    {GL_SAMPLE_COVERAGE, &FixedState::sampleCoverage},
};

struct ClearValues {
    std::array<float, 4> color{};
    float depth = 1;
    GLint stencil = 0;
};

// Tessera has one way to do each, its best.
struct Hints {
    GLenum generateMipmap = GL_DONT_CARE;
    GLenum derivatives = GL_DONT_CARE;
};

}  // namespace tessera::gl
