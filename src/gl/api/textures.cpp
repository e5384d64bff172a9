// Texture objects and their parameters.
#include "base/float_mode.h"
#include "gl/api/entry.h"
#include "gl/api/state_value.h"

namespace tessera::gl::api {
namespace {

using raster::Filter;
using raster::MipFilter;
using raster::Wrap;

constexpr Token<Filter> kMagFilters[] = {{GL_NEAREST, Filter::Nearest}, {GL_LINEAR, Filter::Linear}};

constexpr Token<MinFilter> kMinFilters[] = {
    {GL_NEAREST, {Filter::Nearest, MipFilter::None}},
    {GL_LINEAR, {Filter::Linear, MipFilter::None}},
    {GL_NEAREST_MIPMAP_NEAREST, {Filter::Nearest, MipFilter::Nearest}},
    {GL_LINEAR_MIPMAP_NEAREST, {Filter::Linear, MipFilter::Nearest}},
    {GL_NEAREST_MIPMAP_LINEAR, {Filter::Nearest, MipFilter::Linear}},
    {GL_LINEAR_MIPMAP_LINEAR, {Filter::Linear, MipFilter::Linear}},
};

constexpr Token<Wrap> kWraps[] = {
    {GL_REPEAT, Wrap::Repeat},
    {GL_MIRRORED_REPEAT, Wrap::MirroredRepeat},
    {GL_CLAMP_TO_EDGE, Wrap::ClampToEdge},
};

constexpr Token<size_t> kWrapAxes[] = {
    {GL_TEXTURE_WRAP_S, 0}, {GL_TEXTURE_WRAP_T, 1}, {GL_TEXTURE_WRAP_R_OES, 2}};

constexpr Token<bool> kCompareModes[] = {{GL_NONE, false}, {GL_COMPARE_REF_TO_TEXTURE_EXT, true}};

Texture& boundTexture(Context& context, GLenum target) {
    return *context.textures.bound(parse(kTextureTargets, target, "target"));
}

void setIntegerParameter(TextureParameters& parameters, GLenum pname, GLint value, bool external) {
    const auto token = static_cast<GLenum>(value);
    switch (pname) {
        case GL_TEXTURE_MAX_LEVEL_APPLE:
            if (value < 0) fail(GL_INVALID_VALUE, "the maximum level is negative");
            parameters.maxLevel = value;
            break;
        case GL_TEXTURE_MIN_FILTER:
            if (external) requireOneOf("param", token, {GL_NEAREST, GL_LINEAR});
            parameters.minFilter = parse(kMinFilters, token, "param");
            break;
        case GL_TEXTURE_MAG_FILTER: parameters.magFilter = parse(kMagFilters, token, "param"); break;
        case GL_TEXTURE_COMPARE_MODE_EXT: parameters.compares = parse(kCompareModes, token, "param"); break;
        case GL_TEXTURE_COMPARE_FUNC_EXT: parameters.compare = parse(kCompares, token, "param"); break;
        default:
            Wrap& wrap = parameters.wrap[parse(kWrapAxes, pname, "pname")];
            if (external) requireOneOf("param", token, {GL_CLAMP_TO_EDGE});
            wrap = parse(kWraps, token, "param");
    }
}

template <typename T>
void setParameter(Context& context, GLenum target, GLenum pname, const T* value) {
    Texture& texture = boundTexture(context, target);
    requirePointer("params", value);
    TextureParameters parameters = texture.parameters();
    const bool external = texture.target() == TextureTarget::External;

    if (pname == GL_TEXTURE_MAX_ANISOTROPY_EXT) {
        const ScopedFloatMode floatMode;
        if (!(*value >= 1)) fail(GL_INVALID_VALUE, "the anisotropy is below 1");
        parameters.maxAnisotropy = std::min(static_cast<float>(*value), raster::kMaxAnisotropy);
    } else if constexpr (std::is_integral_v<T>) {
        setIntegerParameter(parameters, pname, *value, external);
    } else {
        const ScopedFloatMode floatMode;
        setIntegerParameter(parameters, pname, roundToInt(*value), external);
    }
    texture.setParameters(parameters);
}

StateValue queryParameter(const Texture& texture, GLenum pname) {
    const TextureParameters& parameters = texture.parameters();
    switch (pname) {
        case GL_TEXTURE_MIN_FILTER: return tokenOf(kMinFilters, parameters.minFilter);
        case GL_TEXTURE_MAG_FILTER: return tokenOf(kMagFilters, parameters.magFilter);
        case GL_TEXTURE_COMPARE_MODE_EXT: return tokenOf(kCompareModes, parameters.compares);
        case GL_TEXTURE_COMPARE_FUNC_EXT: return tokenOf(kCompares, parameters.compare);
        case GL_TEXTURE_MAX_ANISOTROPY_EXT: return parameters.maxAnisotropy;
        case GL_TEXTURE_MAX_LEVEL_APPLE: return parameters.maxLevel;
        case GL_TEXTURE_IMMUTABLE_FORMAT_EXT: return texture.isImmutable();
        case GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES: return 1;
        default: return tokenOf(kWraps, parameters.wrap[parse(kWrapAxes, pname, "pname")]);
    }
}

}  // namespace

void glGenTextures(GLsizei n, GLuint* textures) noexcept {
    enterShared([&](Context& context) { generateNames(context.shared->textures, n, textures); });
}

void glDeleteTextures(GLsizei n, const GLuint* textures) noexcept {
    enterShared([&](Context& context) {
        deleteNames(context.shared->textures, n, textures, [&](const Texture& texture) {
            context.textures.unbindEverywhere(texture);
            context.framebuffers.detachFromBound(texture);
        });
    });
}

GLboolean glIsTexture(GLuint texture) noexcept {
    return enterShared([&](Context& context) { return context.shared->textures.find(texture) != nullptr; });
}

void glActiveTexture(GLenum texture) noexcept {
    enter([&](Context& context) {
        const GLenum unit = texture - GL_TEXTURE0;
        if (unit >= kTextureUnits) failEnum("texture", texture);
        context.textures.setActive(static_cast<int>(unit));
    });
}

void glBindTexture(GLenum target, GLuint texture) noexcept {
    enter([&](Context& context) {
        const TextureTarget wanted = parse(kTextureTargets, target, "target");
        if (texture == 0) return context.textures.bindDefault(wanted);

        const auto lock = context.lockShared();
        const std::shared_ptr<Texture>& object = context.shared->textures.findOrCreate(texture, wanted);
        if (object->target() != wanted) {
            fail(GL_INVALID_OPERATION, "texture %u was first bound to another target", texture);
        }
        context.textures.bind(object);
    });
}

void glTexParameterf(GLenum target, GLenum pname, GLfloat param) noexcept {
    enterShared([&](Context& context) { setParameter(context, target, pname, &param); });
}

void glTexParameterfv(GLenum target, GLenum pname, const GLfloat* params) noexcept {
    enterShared([&](Context& context) { setParameter(context, target, pname, params); });
}

void glTexParameteri(GLenum target, GLenum pname, GLint param) noexcept {
    enterShared([&](Context& context) { setParameter(context, target, pname, &param); });
}

void glTexParameteriv(GLenum target, GLenum pname, const GLint* params) noexcept {
    enterShared([&](Context& context) { setParameter(context, target, pname, params); });
}

void glGetTexParameterfv(GLenum target, GLenum pname, GLfloat* params) noexcept {
    enterShared([&](Context& context) {
        const ScopedFloatMode floatMode;
        queryParameter(boundTexture(context, target), pname).store(params);
    });
}

void glGetTexParameteriv(GLenum target, GLenum pname, GLint* params) noexcept {
    enterShared([&](Context& context) {
        const ScopedFloatMode floatMode;
        queryParameter(boundTexture(context, target), pname).store(params);
    });
}

void glGenerateMipmap(GLenum target) noexcept {
    enterShared([&](Context& context) {
        requireOneOf("target", target, {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D_OES});
        Texture& texture = boundTexture(context, target);
        const InternalFormat* format = texture.level().format;
        if (format && (format->compression || !format->isColor() || format->isSrgb())) {
            fail(GL_INVALID_OPERATION, "level 0 has a compressed, depth or sRGB format");
        }
        if (texture.isComplete(1)) {
            texture.generateMipmap(context.renderer.queue());
        } else if (texture.target() == TextureTarget::Cube) {
            fail(GL_INVALID_OPERATION, "the faces of level 0 are missing, or differ in size or format");
        }
    });
}

}  // namespace tessera::gl::api
