#include "raster/texture/texture.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "raster/texture/descriptor.h"

namespace tessera::raster {
namespace {

using shader::TextureShape;
using Size = std::array<int, 3>;

// Leaves out what cannot change the code, so that more textures share a kernel.
SamplerKey makeKey(TextureShape shape, Format format, const Size& size, const SamplerState& sampler) {
    SamplerKey key{true,        format, shape, sampler.magFilter, sampler.minFilter, sampler.mipFilter,
                   sampler.wrap};
    if (shape != TextureShape::Volume) key.wrap[2] = Wrap::ClampToEdge;

    const bool repeats = std::find(key.wrap.begin(), key.wrap.end(), Wrap::Repeat) != key.wrap.end();
    key.powerOfTwo = (repeats || key.mipFilter != MipFilter::None) &&
                     std::all_of(size.begin(), size.end(), std::has_single_bit<unsigned>);
    key.anisotropic = sampler.maxAnisotropy > 1 && sampler.minFilter == Filter::Linear;
    if (sampler.depthCompare && infoOf(format).depthBits != 0) {
        key.comparesDepth = true;
        key.depthCompare = *sampler.depthCompare;
    }
    return key;
}

TextureDescriptor describe(TextureShape shape, const Size& size, size_t imageCount, float maxAnisotropy) {
    TextureDescriptor descriptor{};
    for (int axis = 0; axis < 3; ++axis) {
        descriptor.extents[axis] = {static_cast<float>(size[axis]),
                                    static_cast<float>(size[axis] * kFractionOne), size[axis] - 1};
    }
    descriptor.maxAnisotropy = std::min(maxAnisotropy, kMaxAnisotropy);

    size_t first = 0;
    for (int level = 0; level < kMaxLevels && first < imageCount; ++level) {
        descriptor.firstImage[level] = static_cast<int32_t>(first);
        descriptor.lastLod = level * kFractionOne;
        first += shape == TextureShape::Cube ? kCubeFaces : std::max(size[2] >> level, 1);
    }
    return descriptor;
}

}  // namespace

Texture::Texture(TextureShape shape, int depth, std::vector<ImageRef> images, const SamplerState& sampler)
    : images_(std::move(images)) {
    const Image& base = *images_.front();
    const Size size{base.width(), base.height(), shape == TextureShape::Volume ? depth : 1};
    key_ = makeKey(shape, base.format(), size, sampler);

    const int planes = infoOf(base.format()).planes;
    descriptor_.resize(sizeof(TextureDescriptor) + images_.size() * planes * sizeof(vm::Grid));
    std::byte* next = descriptor_.data();
    const auto append = [&next](const auto& value) {
        std::memcpy(next, &value, sizeof(value));
        next += sizeof(value);
    };
    append(describe(shape, size, images_.size(), sampler.maxAnisotropy));
    for (const ImageRef& image : images_) {
        for (int plane = 0; plane < planes; ++plane) append(image->grid(plane));
    }
}

}  // namespace tessera::raster
