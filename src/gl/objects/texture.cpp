#include "gl/objects/texture.h"

#include "base/float_mode.h"
#include "gl/float_bits.h"

namespace tessera::gl {
namespace {

shader::TextureShape shapeOf(TextureTarget target) {
    switch (target) {
        case TextureTarget::Cube: return shader::TextureShape::Cube;
        case TextureTarget::Volume: return shader::TextureShape::Volume;
        default: return shader::TextureShape::Flat;
    }
}

}  // namespace

FaceTarget FaceTarget::parse2D(GLenum token, const char* argument) {
    if (token == GL_TEXTURE_2D) return {TextureTarget::Flat};
    const GLenum face = token - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    if (face >= kCubeFaces) failEnum(argument, token);
    return {TextureTarget::Cube, static_cast<int>(face)};
}

FaceTarget FaceTarget::parse3D(GLenum token, const char* argument) {
    requireOneOf(argument, token, {GL_TEXTURE_3D_OES});
    return {TextureTarget::Volume};
}

LevelIndex FaceTarget::indexOf(GLint level) const {
    requireInRange("level", level, 0, Extent{maxSizeOf(target)}.levelCount() - 1);
    return {level, face};
}

Texture::Texture(GLuint textureName, TextureTarget target)
    : ImageOwner(textureName, target == TextureTarget::Cube ? kCubeFaces : 1), target_(target) {
    if (target == TextureTarget::External) {
        parameters_.minFilter = {raster::Filter::Linear, raster::MipFilter::None};
        parameters_.wrap.fill(raster::Wrap::ClampToEdge);
    }
}

void Texture::setParameters(const TextureParameters& parameters) {
    static_assert(sizeof parameters == 8 + sizeof(float) + sizeof(int),
                  "Padding would take part in the comparison.");
    // Many programs set the same parameters before every draw.
    if (assignIfDifferent(parameters_, parameters)) sampledRevision_ = 0;
}

void Texture::specify(raster::Queue& queue, LevelIndex index, Level specified) {
    if (index.level != 0 && level().borrowed) setLevel({}, level().copy(queue));
    setLevel(index, std::move(specified));
}

void Texture::allocateImmutable(const InternalFormat& format, Extent extent, int levelCount) {
    std::vector<Level> levels;
    for (int mip = 0; mip < levelCount; ++mip) {
        for (int face = 0; face < faces(); ++face)
            levels.push_back(Level::allocate(format, extent.atLevel(mip)));
    }
    replaceLevels(std::move(levels));
    immutableLevels_ = levelCount;
}

int Texture::chainLength() const {
    const int levels = isImmutable() ? immutableLevels_ : level().extent.levelCount();
    return std::min(levels - 1, parameters_.maxLevel) + 1;
}

bool Texture::isComplete(int levelCount) const {
    const Level& base = level();
    if (base.slices.empty()) return false;
    for (int mip = 0; mip < levelCount; ++mip) {
        for (int face = 0; face < faces(); ++face) {
            if (!level({mip, face}).matches(*base.format, base.extent.atLevel(mip))) return false;
        }
    }
    return true;
}

void Texture::generateMipmap(raster::Queue& queue) {
    const InternalFormat& format = *level().format;
    const Extent extent = level().extent;
    for (int mip = 1; mip < chainLength(); ++mip) {
        for (int face = 0; face < faces(); ++face) {
            const Level& old = level({mip, face});
            // A level that is kept spares its framebuffers and samplers from being rebuilt every frame.
            const bool keep =
                old.matches(format, extent.atLevel(mip)) && (old.exported.empty() || isImmutable());
            if (!keep) specify(queue, {mip, face}, Level::allocate(format, extent.atLevel(mip)));
            queue.downsample(level({mip - 1, face}).slices, level({mip, face}).slices);
        }
    }
}

void Texture::rebuildSampled() {
    const bool mipmapped = parameters_.minFilter.levels != raster::MipFilter::None && chainLength() > 1;
    const int levelCount = mipmapped ? chainLength() : 1;
    sampled_ = nullptr;
    if (isComplete(levelCount)) {
        raster::SamplerState sampler{
            .magFilter = parameters_.magFilter,
            .minFilter = parameters_.minFilter.texels,
            .mipFilter = mipmapped ? parameters_.minFilter.levels : raster::MipFilter::None,
            .wrap = parameters_.wrap,
            .maxAnisotropy = parameters_.maxAnisotropy,
        };
        if (parameters_.compares && !level().format->isColor()) sampler.depthCompare = parameters_.compare;

        std::vector<raster::ImageRef> images;
        for (int mip = 0; mip < levelCount; ++mip) {
            for (int face = 0; face < faces(); ++face) {
                const auto& slices = level({mip, face}).slices;
                images.insert(images.end(), slices.begin(), slices.end());
            }
        }
        const ScopedFloatMode floatMode;
        sampled_ = std::make_shared<raster::Texture>(shapeOf(target_), level().extent.depth,
                                                     std::move(images), sampler);
    }
    sampledRevision_ = revision();
}

}  // namespace tessera::gl
