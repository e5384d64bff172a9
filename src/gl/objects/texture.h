#pragma once

#include "gl/enums.h"
#include "gl/objects/image_owner.h"
#include "raster/texture/texture.h"

namespace tessera::gl {

enum class TextureTarget : uint8_t { Flat, Cube, Volume, External };
constexpr int kTextureTargetCount = 4;
constexpr int kCubeFaces = 6;

inline constexpr Token<TextureTarget> kTextureTargets[] = {
    {GL_TEXTURE_2D, TextureTarget::Flat},
    {GL_TEXTURE_CUBE_MAP, TextureTarget::Cube},
    {GL_TEXTURE_3D_OES, TextureTarget::Volume},
    {GL_TEXTURE_EXTERNAL_OES, TextureTarget::External},
};

// The largest width, height or depth of level 0.
constexpr int maxSizeOf(TextureTarget target) {
    return target == TextureTarget::Volume ? raster::kMaxVolumeSize : raster::kMaxImageSize;
}

// The target that names one face of a texture.
struct FaceTarget {
    TextureTarget target;
    int face = 0;

    // For the calls that end in 2D, and for those that end in 3D.
    static FaceTarget parse2D(GLenum token, const char* argument);
    static FaceTarget parse3D(GLenum token, const char* argument);

    // Fails for a level that this target cannot have.
    LevelIndex indexOf(GLint level) const;
};

struct MinFilter {
    raster::Filter texels;
    raster::MipFilter levels;

    bool operator==(const MinFilter&) const = default;
};

struct TextureParameters {
    MinFilter minFilter{raster::Filter::Nearest, raster::MipFilter::Linear};
    raster::Filter magFilter = raster::Filter::Linear;
    std::array<raster::Wrap, 3> wrap{};
    bool compares = false;
    raster::Compare compare = raster::Compare::LessEqual;
    float maxAnisotropy = 1;
    int maxLevel = 1000;
};

class Texture : public ImageOwner {
public:
    Texture(GLuint textureName, TextureTarget target);

    TextureTarget target() const { return target_; }

    const TextureParameters& parameters() const { return parameters_; }
    void setParameters(const TextureParameters& parameters);

    // Replaces one level. That parts the whole texture from an EGLImage or a pbuffer that it has borrowed.
    void specify(raster::Queue& queue, LevelIndex index, Level specified);

    bool isImmutable() const { return immutableLevels_ != 0; }
    void allocateImmutable(const InternalFormat& format, Extent extent, int levelCount);

    // How many levels mipmapping uses.
    int chainLength() const;
    // Whether every face has its first `levelCount` levels, with the format and the sizes of one chain.
    bool isComplete(int levelCount) const;
    // Fills the rest of the chain from level 0, which is complete.
    void generateMipmap(raster::Queue& queue);

    // What a shader reads: null if the texture is incomplete.
    const raster::TextureRef& sampled() {
        if (sampledRevision_ != revision()) rebuildSampled();
        return sampled_;
    }

private:
    void rebuildSampled();

    TextureTarget target_;
    TextureParameters parameters_;
    int immutableLevels_ = 0;
    raster::TextureRef sampled_;
    uint64_t sampledRevision_ = 0;
};

}  // namespace tessera::gl
