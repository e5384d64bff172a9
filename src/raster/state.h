// The fixed-function state of a draw, as plain values.
#pragma once

#include <array>
#include <cstdint>

#include "base/shader_interface.h"
#include "raster/image.h"
#include "raster/rect.h"

namespace tessera::raster {

constexpr int kSubpixelBits = 8;
constexpr int kMultisampleCount = 4;
constexpr float kMaxPointSize = 1024;
constexpr float kMaxLineWidth = 256;

// What draws and clears write to. Any image may be null; the others are at least width x height.
// Every image shows one resolved colour for each pixel, and keeps its samples to itself.
struct Target {
    std::array<ImageRef, shader::kMaxColorOutputs> colors;
    ImageRef depth;
    ImageRef stencil;  // May be the same image as `depth`.
    int width = 0;
    int height = 0;
    int samples = 1;  // 1 or kMultisampleCount

    bool operator==(const Target&) const = default;
};

enum class Compare : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

enum class StencilOp : uint8_t {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
    IncrementWrap,
    DecrementWrap
};

// clang-format off
enum class BlendFactor : uint8_t {
    Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor, SrcAlpha, OneMinusSrcAlpha,
    DstAlpha, OneMinusDstAlpha, ConstantColor, OneMinusConstantColor, ConstantAlpha, OneMinusConstantAlpha,
    SrcAlphaSaturate,
};
// clang-format on

enum class BlendOp : uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

// The default replaces the destination, which is how blending is turned off.
struct BlendEquation {
    BlendOp op = BlendOp::Add;
    BlendFactor source = BlendFactor::One;
    BlendFactor destination = BlendFactor::Zero;

    bool operator==(const BlendEquation&) const = default;
};

// Bit 0 is red and bit 3 alpha.
using ChannelMask = uint8_t;
constexpr ChannelMask kAllChannels = 0xf;

struct BlendState {
    BlendEquation color;
    BlendEquation alpha;
    ChannelMask writeMask = kAllChannels;

    bool operator==(const BlendState&) const = default;
};

// The default passes everything and changes nothing, which is how the test is turned off.
struct StencilFace {
    Compare compare = Compare::Always;
    StencilOp onFail = StencilOp::Keep;
    StencilOp onDepthFail = StencilOp::Keep;
    StencilOp onPass = StencilOp::Keep;
    uint8_t reference = 0;
    uint8_t compareMask = 0xff;
    uint8_t writeMask = 0xff;

    bool operator==(const StencilFace&) const = default;
};

// The origin may be anywhere; the size is from 0 to kMaxImageSize and the depths from 0 to 1.
struct Viewport {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    float nearDepth = 0;
    float farDepth = 1;
};

// A test whose buffer the Target lacks passes and writes nothing.
struct RenderState {
    Viewport viewport;
    Rect scissor = Rect::everything();

    bool frontIsClockwise = false;
    bool cullFront = false;
    bool cullBack = false;
    float lineWidth = 1;
    float depthOffsetFactor = 0;
    float depthOffsetUnits = 0;

    bool alphaToCoverage = false;  // These three matter only with multisampling.
    bool invertCoverage = false;
    float coverage = 1;

    StencilFace frontStencil;
    StencilFace backStencil;
    Compare depthCompare = Compare::Always;
    bool depthWrite = false;

    BlendState blend;
    std::array<float, 4> blendConstant{};
};

}  // namespace tessera::raster
