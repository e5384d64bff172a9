// glGet, glGetString and glGetError. Each function here answers for one subject.
#include <algorithm>
#include <optional>
#include <string>

#include "base/float_mode.h"
#include "base/settings.h"
#include "gl/api/entry.h"
#include "gl/api/state_value.h"

namespace tessera::gl::api {
namespace {

using Answer = std::optional<StateValue>;

// apitrace asks for these at every upload, and the error would reach the program that it traces.
constexpr GLenum kEs3UnpackSkipImages = 0x806D;
constexpr GLenum kEs3UnpackImageHeight = 0x806E;
// Only advice on the size of a draw, but Warzone 2100 will not start a game without it.
constexpr GLenum kEs3MaxElementsVertices = 0x80E8;
constexpr GLenum kEs3MaxElementsIndices = 0x80E9;
constexpr int kAdvisedDrawSize = 1 << 20;

StateValue compressedFormats() {
    StateValue tokens;
    for (const InternalFormat& format : allFormats()) {
        if (format.compression) tokens.append(format.sized);
    }
    return tokens;
}

Answer queryLimit(Context& context, GLenum pname) {
    switch (pname) {
        case GL_MAX_TEXTURE_SIZE:
        case GL_MAX_CUBE_MAP_TEXTURE_SIZE:
        case GL_MAX_RENDERBUFFER_SIZE: return raster::kMaxImageSize;
        case GL_MAX_3D_TEXTURE_SIZE_OES: return raster::kMaxVolumeSize;
        case GL_MAX_VIEWPORT_DIMS: return StateValue{raster::kMaxImageSize, raster::kMaxImageSize};
        case GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT: return raster::kMaxAnisotropy;
        case kEs3MaxElementsVertices:
        case kEs3MaxElementsIndices: return kAdvisedDrawSize;
        case GL_MAX_VERTEX_ATTRIBS: return kMaxAttributes;
        case GL_MAX_VARYING_VECTORS: return shader::kMaxVaryingWords / 4;
        case GL_MAX_VERTEX_UNIFORM_VECTORS:
        case GL_MAX_FRAGMENT_UNIFORM_VECTORS: return glsl::kMaxUniformVectors;
        case GL_MAX_TEXTURE_IMAGE_UNITS:
        case GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS: return glsl::kMaxSamplersPerStage;
        case GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS: return kTextureUnits;
        case GL_MAX_COLOR_ATTACHMENTS_EXT:
        case GL_MAX_DRAW_BUFFERS_EXT: return kMaxColorAttachments;
        case GL_MAX_SAMPLES_EXT: return raster::kMultisampleCount;
        case GL_SUBPIXEL_BITS: return raster::kSubpixelBits;
        case GL_ALIASED_POINT_SIZE_RANGE: return StateValue{1, raster::kMaxPointSize};
        case GL_ALIASED_LINE_WIDTH_RANGE: return StateValue{1, raster::kMaxLineWidth};
        case GL_NUM_COMPRESSED_TEXTURE_FORMATS: return compressedFormats().size();
        case GL_COMPRESSED_TEXTURE_FORMATS: return compressedFormats();
        case GL_NUM_SHADER_BINARY_FORMATS: return 0;
        case GL_SHADER_BINARY_FORMATS: return StateValue{};
        case GL_SHADER_COMPILER: return true;
        case GL_FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT: return false;
        case GL_CONTEXT_ROBUST_ACCESS_EXT: return context.options.robustAccess;
        case GL_RESET_NOTIFICATION_STRATEGY_EXT:
            return context.options.loseContextOnReset ? GL_LOSE_CONTEXT_ON_RESET_EXT
                                                      : GL_NO_RESET_NOTIFICATION_EXT;
        default: return std::nullopt;
    }
}

GLuint boundFramebufferName(const Context& context, Access access) {
    const Framebuffer* framebuffer = context.framebuffers.bound(access);
    return framebuffer ? framebuffer->name : 0;
}

Answer queryBinding(Context& context, GLenum pname) {
    switch (pname) {
        case GL_ARRAY_BUFFER_BINDING: return nameOf(context.vertices.arrayBuffer);
        case GL_ELEMENT_ARRAY_BUFFER_BINDING: return nameOf(context.vertices.bound->indices);
        case GL_VERTEX_ARRAY_BINDING_OES: return context.vertices.bound->name;
        case GL_CURRENT_PROGRAM: return context.program ? context.program->name : 0;
        case GL_ACTIVE_TEXTURE: return GL_TEXTURE0 + context.textures.active();
        case GL_TEXTURE_BINDING_2D: return nameOf(context.textures.bound(TextureTarget::Flat));
        case GL_TEXTURE_BINDING_CUBE_MAP: return nameOf(context.textures.bound(TextureTarget::Cube));
        case GL_TEXTURE_BINDING_3D_OES: return nameOf(context.textures.bound(TextureTarget::Volume));
        case GL_TEXTURE_BINDING_EXTERNAL_OES: return nameOf(context.textures.bound(TextureTarget::External));
        case GL_RENDERBUFFER_BINDING: return nameOf(context.renderbuffer);
        case GL_FRAMEBUFFER_BINDING: return boundFramebufferName(context, Access::Draw);
        case GL_READ_FRAMEBUFFER_BINDING_NV: return boundFramebufferName(context, Access::Read);
        default: return std::nullopt;
    }
}

Answer queryDrawBuffer(Context& context, GLenum pname) {
    const GLenum index = pname - GL_DRAW_BUFFER0_EXT;
    if (index >= kMaxColorAttachments) return std::nullopt;
    const std::optional<int> point = context.framebuffers.drawBuffers()[index];
    if (!point) return GL_NONE;
    return context.framebuffers.bound(Access::Draw) ? GL_COLOR_ATTACHMENT0 + *point : GL_BACK;
}

StateValue valueOf(const Box& box) { return {box.x, box.y, box.width, box.height}; }

Answer queryRasterization(Context& context, GLenum pname) {
    const FixedState& state = context.fixed;
    switch (pname) {
        case GL_VIEWPORT: return valueOf(state.viewport);
        case GL_DEPTH_RANGE: return StateValue::normalized(state.depthRange);
        case GL_SCISSOR_BOX: return valueOf(state.scissor);
        case GL_CULL_FACE_MODE: return state.cullFace;
        case GL_FRONT_FACE: return state.frontFace;
        case GL_LINE_WIDTH: return state.lineWidth;
        case GL_POLYGON_OFFSET_FACTOR: return state.offsetFactor;
        case GL_POLYGON_OFFSET_UNITS: return state.offsetUnits;
        case GL_SAMPLE_COVERAGE_VALUE: return state.coverage;
        case GL_SAMPLE_COVERAGE_INVERT: return state.invertCoverage;
        case GL_GENERATE_MIPMAP_HINT: return context.hints.generateMipmap;
        case GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES: return context.hints.derivatives;
        default: return std::nullopt;
    }
}

Answer queryDepthStencil(Context& context, GLenum pname) {
    const StencilState& front = context.fixed.frontStencil;
    const StencilState& back = context.fixed.backStencil;
    switch (pname) {
        case GL_DEPTH_FUNC: return tokenOf(kCompares, context.fixed.depthCompare);
        case GL_DEPTH_WRITEMASK: return context.fixed.depthMask;
        case GL_DEPTH_CLEAR_VALUE: return StateValue::normalized(std::array{context.clearValues.depth});
        case GL_STENCIL_CLEAR_VALUE: return context.clearValues.stencil;
        case GL_STENCIL_FUNC: return tokenOf(kCompares, front.compare);
        case GL_STENCIL_REF: return std::clamp(front.reference, 0, 0xff);
        case GL_STENCIL_VALUE_MASK: return front.compareMask;
        case GL_STENCIL_WRITEMASK: return front.writeMask;
        case GL_STENCIL_FAIL: return tokenOf(kStencilOps, front.ops.onFail);
        case GL_STENCIL_PASS_DEPTH_FAIL: return tokenOf(kStencilOps, front.ops.onDepthFail);
        case GL_STENCIL_PASS_DEPTH_PASS: return tokenOf(kStencilOps, front.ops.onPass);
        case GL_STENCIL_BACK_FUNC: return tokenOf(kCompares, back.compare);
        case GL_STENCIL_BACK_REF: return std::clamp(back.reference, 0, 0xff);
        case GL_STENCIL_BACK_VALUE_MASK: return back.compareMask;
        case GL_STENCIL_BACK_WRITEMASK: return back.writeMask;
        case GL_STENCIL_BACK_FAIL: return tokenOf(kStencilOps, back.ops.onFail);
        case GL_STENCIL_BACK_PASS_DEPTH_FAIL: return tokenOf(kStencilOps, back.ops.onDepthFail);
        case GL_STENCIL_BACK_PASS_DEPTH_PASS: return tokenOf(kStencilOps, back.ops.onPass);
        default: return std::nullopt;
    }
}

Answer queryColor(Context& context, GLenum pname) {
    const raster::BlendState& blend = context.fixed.blend;
    const int mask = blend.writeMask;
    switch (pname) {
        case GL_BLEND_EQUATION_RGB: return tokenOf(kBlendOps, blend.color.op);
        case GL_BLEND_SRC_RGB: return tokenOf(kBlendFactors, blend.color.source);
        case GL_BLEND_DST_RGB: return tokenOf(kBlendFactors, blend.color.destination);
        case GL_BLEND_EQUATION_ALPHA: return tokenOf(kBlendOps, blend.alpha.op);
        case GL_BLEND_SRC_ALPHA: return tokenOf(kBlendFactors, blend.alpha.source);
        case GL_BLEND_DST_ALPHA: return tokenOf(kBlendFactors, blend.alpha.destination);
        case GL_BLEND_COLOR: return StateValue::normalized(context.fixed.blendColor);
        case GL_COLOR_WRITEMASK: return StateValue{mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3 & 1};
        case GL_COLOR_CLEAR_VALUE: return StateValue::normalized(context.clearValues.color);
        default: return std::nullopt;
    }
}

Answer querySwitch(Context& context, GLenum pname) {
    if (const bool* capability = context.findCapability(pname)) return *capability;
    if (const int* parameter = context.findPixelStoreParameter(pname)) return *parameter;
    if (pname == kEs3UnpackSkipImages || pname == kEs3UnpackImageHeight) return 0;
    return std::nullopt;
}

Answer queryDebug(Context& context, GLenum pname) {
    const std::list<DebugMessage>& log = context.debug.log;
    switch (pname) {
        case GL_MAX_DEBUG_MESSAGE_LENGTH_KHR: return kMaxDebugMessageLength;
        case GL_MAX_DEBUG_LOGGED_MESSAGES_KHR: return kMaxLoggedMessages;
        case GL_MAX_DEBUG_GROUP_STACK_DEPTH_KHR: return kMaxDebugGroupDepth;
        case GL_MAX_LABEL_LENGTH_KHR: return kMaxLabelLength;
        case GL_DEBUG_LOGGED_MESSAGES_KHR: return log.size();
        case GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_KHR: return log.empty() ? 0 : log.front().text.size() + 1;
        case GL_DEBUG_GROUP_STACK_DEPTH_KHR: return context.debug.groupDepth();
        default: return std::nullopt;
    }
}

FramebufferImages imagesOf(Context& context, Access access) {
    context.framebuffers.acquire(access);
    const auto lock = context.lockShared();
    return context.framebuffers.images(access);
}

raster::FormatInfo bitsOf(const raster::ImageRef& image) {
    return image ? raster::infoOf(image->format()) : raster::FormatInfo{};
}

ReadFormat readFormatOf(Context& context) {
    const raster::ImageRef color = imagesOf(context, Access::Read).firstColor;
    if (!color) fail(GL_INVALID_OPERATION, "the read framebuffer is incomplete or has no colour buffer");
    return preferredReadFormat(color->format());
}

Answer queryFramebuffer(Context& context, GLenum pname) {
    const auto drawn = [&] { return imagesOf(context, Access::Draw); };
    switch (pname) {
        case GL_RED_BITS:
        case GL_GREEN_BITS:
        case GL_BLUE_BITS:
        case GL_ALPHA_BITS: return bitsOf(drawn().firstColor).colorBits[pname - GL_RED_BITS];
        case GL_DEPTH_BITS: return bitsOf(drawn().target.depth).depthBits;
        case GL_STENCIL_BITS: return bitsOf(drawn().target.stencil).stencilBits;
        case GL_SAMPLE_BUFFERS: return drawn().target.samples > 1;
        case GL_SAMPLES: return drawn().target.samples > 1 ? raster::kMultisampleCount : 0;
        case GL_IMPLEMENTATION_COLOR_READ_FORMAT: return readFormatOf(context).format;
        case GL_IMPLEMENTATION_COLOR_READ_TYPE: return readFormatOf(context).type;
        default: return std::nullopt;
    }
}

template <typename T>
void get(Context& context, GLenum pname, T* results) {
    const ScopedFloatMode floatMode;
    for (const auto query : {queryBinding, queryRasterization, querySwitch, queryLimit, queryDepthStencil,
                             queryColor, queryDrawBuffer, queryDebug, queryFramebuffer}) {
        if (const Answer answer = query(context, pname)) return answer->store(results);
    }
    failEnum("pname", pname);
}

const char* rendererName() {
    // An array, so that there is nothing to destroy at exit.
    static const auto name = [] {
        std::array<char, 128> text{};
        ("Tessera (" + describe(settings()) + ")").copy(text.data(), text.size() - 1);
        return text;
    }();
    return name.data();
}

const char* findString(GLenum name) {
    switch (name) {
        case GL_VENDOR: return "Tessera";
        case GL_RENDERER: return rendererName();
        case GL_VERSION: return "OpenGL ES 2.0 Tessera " TESSERA_VERSION;
        case GL_SHADING_LANGUAGE_VERSION: return "OpenGL ES GLSL ES 1.00";
        case GL_EXTENSIONS: return TESSERA_GL_EXTENSIONS;
        default: failEnum("name", name);
    }
}

}  // namespace

void glGetBooleanv(GLenum pname, GLboolean* data) noexcept {
    enter([&](Context& context) { get(context, pname, data); });
}

void glGetIntegerv(GLenum pname, GLint* data) noexcept {
    enter([&](Context& context) { get(context, pname, data); });
}

void glGetFloatv(GLenum pname, GLfloat* data) noexcept {
    enter([&](Context& context) { get(context, pname, data); });
}

const GLubyte* glGetString(GLenum name) noexcept {
    return enter([&](Context&) { return reinterpret_cast<const GLubyte*>(findString(name)); });
}

GLenum glGetError() noexcept {
    return enter([](Context& context) {
        context.reportFaults();
        return std::exchange(context.error, GL_NO_ERROR);
    });
}

// The worst that can happen is an abandoned draw, which leaves every context as it was.
GLenum glGetGraphicsResetStatusEXT() noexcept { return GL_NO_ERROR; }

}  // namespace tessera::gl::api
