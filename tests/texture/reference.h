// Texture sampling as the specification defines it, in double precision.
#pragma once

#include "pixels/harness.h"
#include "raster/texture/texture.h"

namespace tessera::raster::test {

using shader::TextureShape;
using Point = std::array<double, 3>;
using Size = std::array<int, 3>;

// A texture of random texels. Level 0 of a flat texture or a cube has a depth of 1.
struct ReferenceTexture {
    ReferenceTexture(TextureShape textureShape, Format textureFormat, const Size& baseSize,
                     const SamplerState& state, Random& random)
        : shape(textureShape), format(textureFormat), size(baseSize), sampler(state) {
        const auto largest = static_cast<unsigned>(*std::max_element(size.begin(), size.end()));
        levels.resize(sampler.mipFilter == MipFilter::None ? 1 : std::bit_width(largest));
        for (size_t level = 0; level < levels.size(); ++level) {
            levels[level].resize(shape == TextureShape::Cube ? 6 : extent(2, level));
            for (ImageRef& image : levels[level])
                image = std::make_shared<Image>(format, extent(0, level), extent(1, level));
        }
        paint([&](size_t, int, int) { return random.texelWord(format); });
    }

    void paint(const std::function<uint32_t(size_t level, int x, int y)>& word) const {
        for (size_t level = 0; level < levels.size(); ++level) {
            for (const ImageRef& image : levels[level]) {
                for (int row = 0; row < image->height() * infoOf(format).planes; ++row) {
                    const int y = row % image->height();
                    for (int x = 0; x < image->width(); ++x)
                        image->row(row / image->height(), y)[x] = word(level, x, y);
                }
            }
        }
    }

    Texture texture() const {
        std::vector<ImageRef> images;
        for (const auto& level : levels) images.insert(images.end(), level.begin(), level.end());
        return {shape, size[2], images, sampler};
    }

    int extent(int axis, size_t level) const { return std::max(size[axis] >> level, 1); }

    static int faceOf(const Point& direction) {
        const auto* major = std::max_element(direction.begin(), direction.end(),
                                             [](double a, double b) { return std::abs(a) < std::abs(b); });
        return 2 * static_cast<int>(major - direction.begin()) + (*major < 0 ? 1 : 0);
    }

    // Table 3.11 of OpenGL ES 2.0.
    static Point onFace(int face, const Point& direction) {
        const auto [x, y, z] = direction;
        const std::array<std::array<double, 2>, 6> table{
            {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
        const double major = std::abs(direction[face / 2]);
        return {(table[face][0] / major + 1) / 2, (table[face][1] / major + 1) / 2, 0};
    }

    Rgba sample(Point at, double lod, double reference = 0) const {
        const int face = shape == TextureShape::Cube ? faceOf(at) : 0;
        if (shape == TextureShape::Cube) at = onFace(face, at);
        const bool startsLate = sampler.magFilter == Filter::Linear && sampler.minFilter == Filter::Nearest &&
                                sampler.mipFilter != MipFilter::None;
        if (lod <= (startsLate ? 0.5 : 0)) return filter(sampler.magFilter, 0, face, at, reference);

        lod = std::min(lod, static_cast<double>(levels.size() - 1));
        if (sampler.mipFilter == MipFilter::Nearest) lod = std::ceil(lod + 0.5) - 1;
        Rgba color = filter(sampler.minFilter, static_cast<size_t>(lod), face, at, reference);
        const Rgba next = filter(sampler.minFilter, static_cast<size_t>(std::ceil(lod)), face, at, reference);
        for (int c = 0; c < 4; ++c) color[c] += (next[c] - color[c]) * (lod - std::floor(lod));
        return color;
    }

    Rgba filter(Filter how, size_t level, int face, const Point& at, double reference) const {
        Rgba sum{};
        for (int corner = 0; corner < (how == Filter::Linear ? 8 : 1); ++corner) {
            Size index{};
            double weight = 1;
            for (int axis = 0; axis < 3; ++axis) {
                const double position = at[axis] * extent(axis, level) - (how == Filter::Linear ? 0.5 : 0);
                const double fraction = position - std::floor(position);
                const int side = corner >> axis & 1;
                index[axis] = wrap(static_cast<int>(std::floor(position)) + side, axis, extent(axis, level));
                if (how == Filter::Linear) weight *= side != 0 ? fraction : 1 - fraction;
            }
            const Rgba color = texel(*levels[level][face + index[2]], index[0], index[1], reference);
            for (int c = 0; c < 4; ++c) sum[c] += weight * color[c];
        }
        return sum;
    }

    int wrap(int index, int axis, int count) const {
        if (sampler.wrap[axis] == Wrap::ClampToEdge) return std::clamp(index, 0, count - 1);
        const int inPair = (index % (2 * count) + 2 * count) % (2 * count);
        return sampler.wrap[axis] == Wrap::Repeat ? inPair % count : std::min(inPair, 2 * count - 1 - inPair);
    }

    Rgba texel(const Image& image, int x, int y, double reference) const {
        TexelWords words{};
        for (int plane = 0; plane < infoOf(format).planes; ++plane) words[plane] = image.row(plane, y)[x];
        const Rgba color = linearColor(format, words.data());
        if (!sampler.depthCompare) return color;
        const double r = saturate(reference);
        const double d = color[0];
        const std::array outcomes{false, (r < d), r == d, r <= d, (r > d), r != d, r >= d, true};
        const double passes = outcomes[static_cast<int>(*sampler.depthCompare)] ? 1 : 0;
        return {passes, passes, passes, 1};
    }

    TextureShape shape;
    Format format;
    Size size;
    SamplerState sampler;
    std::vector<std::vector<ImageRef>> levels;
};

}  // namespace tessera::raster::test
