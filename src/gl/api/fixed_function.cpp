// The calls that set fixed-function state, hints and pixel storage.
#include <algorithm>

#include "gl/api/entry.h"
#include "gl/float_bits.h"

namespace tessera::gl::api {
namespace {

// Programs set much of their state again before every draw, and only a real change is passed on.
template <typename T>
void update(Context& context, T& place, const std::type_identity_t<T>& value) {
    if (assignIfDifferent(place, value)) context.renderer.fixedStateChanged();
}

void setCapability(Context& context, GLenum cap, bool enabled, const char* call) {
    if (bool* capability = context.findCapability(cap)) return update(context, *capability, enabled);
    // Code that began life on desktop GL does this at every draw, so it is spared the cost of an exception.
    if (cap == GL_TEXTURE_2D) {
        return context.recordError(GL_INVALID_ENUM, call,
                                   "cap is GL_TEXTURE_2D, but shaders decide what is textured");
    }
    failEnum("cap", cap);
}

template <typename Change>
void forEachFace(Context& context, GLenum face, Change change) {
    requireOneOf("face", face, {GL_FRONT_AND_BACK, GL_FRONT, GL_BACK});
    if (face != GL_BACK) change(context.fixed.frontStencil);
    if (face != GL_FRONT) change(context.fixed.backStencil);
}

void setStencilTest(Context& context, GLenum face, GLenum func, GLint reference, GLuint mask) {
    const raster::Compare compare = parse(kCompares, func, "func");
    forEachFace(context, face, [&](StencilState& stencil) {
        update(context, stencil.compare, compare);
        update(context, stencil.reference, reference);
        update(context, stencil.compareMask, mask);
    });
}

void setStencilOps(Context& context, GLenum face, GLenum onFail, GLenum onDepthFail, GLenum onPass) {
    const StencilOps ops{parse(kStencilOps, onFail, "sfail"), parse(kStencilOps, onDepthFail, "dpfail"),
                         parse(kStencilOps, onPass, "dppass")};
    forEachFace(context, face, [&](StencilState& stencil) { update(context, stencil.ops, ops); });
}

void setStencilMask(Context& context, GLenum face, GLuint mask) {
    forEachFace(context, face, [&](StencilState& stencil) { update(context, stencil.writeMask, mask); });
}

void setBlendOps(Context& context, GLenum color, GLenum alpha) {
    raster::BlendState blend = context.fixed.blend;
    blend.color.op = parse(kBlendOps, color, "the colour equation");
    blend.alpha.op = parse(kBlendOps, alpha, "the alpha equation");
    update(context, context.fixed.blend, blend);
}

raster::BlendEquation withFactors(raster::BlendEquation equation, GLenum source, GLenum destination) {
    equation.source = parse(kBlendFactors, source, "a source factor");
    equation.destination = parse(kBlendFactors, destination, "a destination factor");
    if (destination == GL_SRC_ALPHA_SATURATE) failEnum("a destination factor", destination);
    return equation;
}

void setBlendFactors(Context& context, GLenum colorSource, GLenum colorDestination, GLenum alphaSource,
                     GLenum alphaDestination) {
    const raster::BlendState& blend = context.fixed.blend;
    update(context, context.fixed.blend,
           {withFactors(blend.color, colorSource, colorDestination),
            withFactors(blend.alpha, alphaSource, alphaDestination), blend.writeMask});
}

}  // namespace

void glEnable(GLenum cap) noexcept {
    enter([&](Context& context) { setCapability(context, cap, true, "glEnable"); });
}

void glDisable(GLenum cap) noexcept {
    enter([&](Context& context) { setCapability(context, cap, false, "glDisable"); });
}

GLboolean glIsEnabled(GLenum cap) noexcept {
    return enter([&](Context& context) {
        const bool* capability = context.findCapability(cap);
        if (!capability) failEnum("cap", cap);
        return *capability;
    });
}

void glViewport(GLint x, GLint y, GLsizei width, GLsizei height) noexcept {
    enter([&](Context& context) {
        requireSize(width, height);
        update(context, context.fixed.viewport,
               {x, y, std::min(width, raster::kMaxImageSize), std::min(height, raster::kMaxImageSize)});
    });
}

void glDepthRangef(GLfloat n, GLfloat f) noexcept {
    enter([&](Context& context) {
        update(context, context.fixed.depthRange, {clampUpTo(n, 1), clampUpTo(f, 1)});
    });
}

void glScissor(GLint x, GLint y, GLsizei width, GLsizei height) noexcept {
    enter([&](Context& context) {
        requireSize(width, height);
        update(context, context.fixed.scissor, {x, y, width, height});
    });
}

void glCullFace(GLenum mode) noexcept {
    enter([&](Context& context) {
        update(context, context.fixed.cullFace,
               requireOneOf("mode", mode, {GL_BACK, GL_FRONT, GL_FRONT_AND_BACK}));
    });
}

void glFrontFace(GLenum mode) noexcept {
    enter([&](Context& context) {
        update(context, context.fixed.frontFace, requireOneOf("mode", mode, {GL_CCW, GL_CW}));
    });
}

void glLineWidth(GLfloat width) noexcept {
    enter([&](Context& context) {
        if (!isPositive(width)) fail(GL_INVALID_VALUE, "width is not above zero");
        update(context, context.fixed.lineWidth, width);
    });
}

void glPolygonOffset(GLfloat factor, GLfloat units) noexcept {
    enter([&](Context& context) {
        update(context, context.fixed.offsetFactor, factor);
        update(context, context.fixed.offsetUnits, units);
    });
}

void glSampleCoverage(GLfloat value, GLboolean invert) noexcept {
    enter([&](Context& context) {
        update(context, context.fixed.coverage, clampUpTo(value, 1));
        update(context, context.fixed.invertCoverage, invert != GL_FALSE);
    });
}

void glStencilFunc(GLenum func, GLint ref, GLuint mask) noexcept {
    enter([&](Context& context) { setStencilTest(context, GL_FRONT_AND_BACK, func, ref, mask); });
}

void glStencilFuncSeparate(GLenum face, GLenum func, GLint ref, GLuint mask) noexcept {
    enter([&](Context& context) { setStencilTest(context, face, func, ref, mask); });
}

void glStencilOp(GLenum fail, GLenum zfail, GLenum zpass) noexcept {
    enter([&](Context& context) { setStencilOps(context, GL_FRONT_AND_BACK, fail, zfail, zpass); });
}

void glStencilOpSeparate(GLenum face, GLenum sfail, GLenum dpfail, GLenum dppass) noexcept {
    enter([&](Context& context) { setStencilOps(context, face, sfail, dpfail, dppass); });
}

void glStencilMask(GLuint mask) noexcept {
    enter([&](Context& context) { setStencilMask(context, GL_FRONT_AND_BACK, mask); });
}

void glStencilMaskSeparate(GLenum face, GLuint mask) noexcept {
    enter([&](Context& context) { setStencilMask(context, face, mask); });
}

void glDepthFunc(GLenum func) noexcept {
    enter([&](Context& context) {
        update(context, context.fixed.depthCompare, parse(kCompares, func, "func"));
    });
}

void glDepthMask(GLboolean flag) noexcept {
    enter([&](Context& context) { update(context, context.fixed.depthMask, flag != GL_FALSE); });
}

void glBlendEquation(GLenum mode) noexcept {
    enter([&](Context& context) { setBlendOps(context, mode, mode); });
}

void glBlendEquationSeparate(GLenum modeRGB, GLenum modeAlpha) noexcept {
    enter([&](Context& context) { setBlendOps(context, modeRGB, modeAlpha); });
}

void glBlendFunc(GLenum sfactor, GLenum dfactor) noexcept {
    enter([&](Context& context) { setBlendFactors(context, sfactor, dfactor, sfactor, dfactor); });
}

void glBlendFuncSeparate(GLenum sfactorRGB, GLenum dfactorRGB, GLenum sfactorAlpha,
                         GLenum dfactorAlpha) noexcept {
    enter([&](Context& context) {
        setBlendFactors(context, sfactorRGB, dfactorRGB, sfactorAlpha, dfactorAlpha);
    });
}

void glBlendColor(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) noexcept {
    enter([&](Context& context) { update(context, context.fixed.blendColor, {red, green, blue, alpha}); });
}

void glColorMask(GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha) noexcept {
    enter([&](Context& context) {
        const int mask = (red ? 1 : 0) | (green ? 2 : 0) | (blue ? 4 : 0) | (alpha ? 8 : 0);
        update(context, context.fixed.blend.writeMask, static_cast<raster::ChannelMask>(mask));
    });
}

void glHint(GLenum target, GLenum mode) noexcept {
    enter([&](Context& context) {
        requireOneOf("target", target, {GL_GENERATE_MIPMAP_HINT, GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES});
        GLenum& hint =
            target == GL_GENERATE_MIPMAP_HINT ? context.hints.generateMipmap : context.hints.derivatives;
        hint = requireOneOf("mode", mode, {GL_FASTEST, GL_NICEST, GL_DONT_CARE});
    });
}

void glPixelStorei(GLenum pname, GLint param) noexcept {
    enter([&](Context& context) {
        int* parameter = context.findPixelStoreParameter(pname);
        if (!parameter) failEnum("pname", pname);
        requireNotNegative("param", param);
        const bool isAlignment = pname == GL_PACK_ALIGNMENT || pname == GL_UNPACK_ALIGNMENT;
        if (isAlignment && param != 1 && param != 2 && param != 4 && param != 8) {
            fail(GL_INVALID_VALUE, "param is %d, but an alignment is 1, 2, 4 or 8", param);
        }
        *parameter = param;
    });
}

}  // namespace tessera::gl::api
