// What a shader samples: a complete set of images, and the way to filter them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/shader_interface.h"
#include "raster/image.h"
#include "raster/state.h"

namespace tessera::raster {

enum class Filter : uint8_t { Nearest, Linear };
enum class MipFilter : uint8_t { None, Nearest, Linear };
enum class Wrap : uint8_t { Repeat, MirroredRepeat, ClampToEdge };

constexpr float kMaxAnisotropy = 16;
constexpr int kMaxVolumeSize = 2048;

struct SamplerState {
    Filter magFilter = Filter::Linear;
    Filter minFilter = Filter::Linear;
    MipFilter mipFilter = MipFilter::None;
    std::array<Wrap, 3> wrap{};
    float maxAnisotropy = 1;
    std::optional<Compare> depthCompare;
};

// All that the sampling code of a texture depends on.
struct SamplerKey {
    bool present = false;  // A missing texture reads as (0, 0, 0, 1).
    Format format = Format::Rgba8;
    shader::TextureShape shape = shader::TextureShape::Flat;
    Filter magFilter = Filter::Nearest;
    Filter minFilter = Filter::Nearest;
    MipFilter mipFilter = MipFilter::None;
    std::array<Wrap, 3> wrap{};
    bool powerOfTwo = false;  // In every dimension. False wherever it would not shorten the code.
    bool anisotropic = false;
    bool comparesDepth = false;
    Compare depthCompare = Compare::Never;

    bool operator==(const SamplerKey&) const = default;
};

// Immutable, though the pixels of its images may change. Make one when a texture's images or parameters
// change, and keep it: binding it again is then free.
class Texture {
public:
    // `images` has one format and goes level by level: within a level, the six faces (+x, -x, +y, -y, +z, -z)
    // or the slices. It holds the whole chain down to 1x1 if the sampler uses mipmaps, otherwise level 0.
    Texture(shader::TextureShape shape, int depth, std::vector<ImageRef> images, const SamplerState& sampler);

    std::span<const ImageRef> images() const { return images_; }
    const SamplerKey& key() const { return key_; }
    // What the code from emitSample reads at run time.
    const void* descriptor() const { return descriptor_.data(); }

private:
    std::vector<ImageRef> images_;
    SamplerKey key_;
    std::vector<std::byte> descriptor_;  // A TextureDescriptor and its grids.
};

using TextureRef = std::shared_ptr<const Texture>;

}  // namespace tessera::raster
