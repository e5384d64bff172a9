#include "raster/record/blitter.h"

#include "base/float_mode.h"
#include "base/process_cache.h"
#include "raster/pipeline/shader_slots.h"

namespace tessera::raster {
namespace {

using shader::Input;
using shader::Output;
using shader::TextureShape;
using vm::F32;

// The texture's coordinates are gl_FragCoord * scale + offset.
struct BlitUniforms {
    std::array<float, 2> scale;
    std::array<float, 3> offset;
};

vm::Program vertexShader() {
    vm::Builder builder;
    for (int i = 0; i < 4; i++) exportValue(Output::Position, i, importValue<F32>(Input::Attribute, i).id);
    return builder.finish();
}

vm::Program fragmentShader(TextureShape shape) {
    vm::Builder builder;
    const auto uniform = [](size_t field, int axis) {
        return vm::splat<F32>(vm::Address{importValue<vm::Scalar>(Input::Uniforms)} +
                              (field + axis * sizeof(float)));
    };
    std::vector<vm::Id> arguments{importValue<vm::Mask>(Input::Active).id};
    for (int axis = 0; axis < 2; axis++) {
        arguments.push_back(mulAdd(importValue<F32>(Input::FragCoord, axis),
                                   uniform(offsetof(BlitUniforms, scale), axis),
                                   uniform(offsetof(BlitUniforms, offset), axis))
                                .id);
    }
    if (shape == TextureShape::Volume) arguments.push_back(uniform(offsetof(BlitUniforms, offset), 2).id);
    arguments.push_back(F32(0.f).id);
    const std::vector<vm::Id> color =
        vm::callHost(shader::TextureCall{0, shape, shader::LodSource::Explicit}.id(), arguments, 4);
    for (int i = 0; i < 4; i++) exportValue(Output::Broadcast, i, color[i]);
    return builder.finish();
}

template <TextureShape kShape>
struct BlitProgram {
    ShaderProgramRef program = std::make_shared<ShaderProgram>(vertexShader(), fragmentShader(kShape));
};

TextureRef textureOf(TextureShape shape, std::span<const ImageRef> slices, Filter filter) {
    SamplerState sampler{.magFilter = filter, .minFilter = filter};
    sampler.wrap.fill(Wrap::ClampToEdge);
    return std::make_shared<Texture>(shape, static_cast<int>(slices.size()),
                                     std::vector(slices.begin(), slices.end()), sampler);
}

AxisMap mapBetween(int fromStart, int fromEnd, int toStart, int toEnd) {
    const double scale = (static_cast<double>(fromEnd) - fromStart) / (static_cast<double>(toEnd) - toStart);
    return {scale, fromStart - toStart * scale};
}

// Narrows [begin, end) to the pixels that map to within [0, size).
void trim(const AxisMap& map, int size, int& begin, int& end) {
    const auto outside = [&](int pixel) { return map.at(pixel) < 0 || map.at(pixel) >= size; };
    while (begin < end && outside(begin)) begin++;
    while (begin < end && outside(end - 1)) end--;
}

Rect upright(const Rect& rect) {
    return {std::min(rect.left, rect.right), std::min(rect.bottom, rect.top), std::max(rect.left, rect.right),
            std::max(rect.bottom, rect.top)};
}

}  // namespace

void Blitter::blit(const Blit& blit) {
    const ScopedFloatMode floatMode;
    Rect area = upright(blit.to).intersect(blit.scissor).intersect(blit.destination->bounds());
    if (area.empty() || upright(blit.from).empty()) return;
    const AxisMap x = mapBetween(blit.from.left, blit.from.right, blit.to.left, blit.to.right);
    const AxisMap y = mapBetween(blit.from.bottom, blit.from.top, blit.to.bottom, blit.to.top);
    trim(x, blit.source->width(), area.left, area.right);
    trim(y, blit.source->height(), area.bottom, area.top);
    if (area.empty()) return;

    WordCopy copy{blit.source, blit.destination, area, x, y};
    const int sourcePlanes = infoOf(blit.source->format()).planes;
    if (blit.aspect == Blit::Aspect::Stencil) {
        copy.firstSourcePlane = sourcePlanes - 1;
        copy.firstDestinationPlane = infoOf(blit.destination->format()).planes - 1;
    } else if (blit.aspect == Blit::Aspect::Colors) {
        copy.planes = sourcePlanes;
        const bool unscaled = x.scale == 1 && (y.scale == 1 || y.scale == -1);
        if (!unscaled || blit.source->format() != blit.destination->format()) {
            const auto normalized = [](const AxisMap& map, int size) {
                return AxisMap{map.scale / size, map.offset / size};
            };
            const TextureRef texture =
                textureOf(TextureShape::Flat, {&blit.source, 1}, unscaled ? Filter::Nearest : blit.filter);
            return drawTextured(texture, TextureShape::Flat, blit.destination, area,
                                normalized(x, blit.source->width()), normalized(y, blit.source->height()), 0);
        }
    }
    timeline_.submit(makeCopyJob(copy), blit.source->takeWeight() + blit.destination->takeWeight());
}

void Blitter::downsample(std::span<const ImageRef> larger, std::span<const ImageRef> smaller) {
    const ScopedFloatMode floatMode;
    // Halfway between texels, linear filtering is the box filter.
    const TextureShape shape = larger.size() > 1 ? TextureShape::Volume : TextureShape::Flat;
    const TextureRef texture = textureOf(shape, larger, Filter::Linear);
    for (size_t slice = 0; slice < smaller.size(); slice++) {
        const ImageRef& image = smaller[slice];
        drawTextured(texture, shape, image, image->bounds(), {1. / image->width()}, {1. / image->height()},
                     (static_cast<double>(slice) + 0.5) / static_cast<double>(smaller.size()));
    }
}

void Blitter::drawTextured(const TextureRef& texture, TextureShape shape, const ImageRef& destination,
                           const Rect& area, const AxisMap& x, const AxisMap& y, double depth) {
    static constexpr std::array<float, 6> kWholeViewport{-1, -1, 3, -1, -1, 3};
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const BlitUniforms uniforms{{narrow(x.scale), narrow(y.scale)},
                                {narrow(x.offset), narrow(y.offset), narrow(depth)}};

    recorder_.setTarget(
        {.colors = {destination}, .width = destination->width(), .height = destination->height()});
    recorder_.setState({.viewport = {0, 0, destination->width(), destination->height()}, .scissor = area});
    recorder_.setProgram(shape == TextureShape::Flat
                             ? processCache<BlitProgram<TextureShape::Flat>>().program
                             : processCache<BlitProgram<TextureShape::Volume>>().program);
    recorder_.setUniforms(std::bit_cast<std::array<uint32_t, sizeof uniforms / sizeof(uint32_t)>>(uniforms));
    recorder_.setTexture(0, texture);
    recorder_.setVertexInput(0, {.isArray = true,
                                 .source = {.address = reinterpret_cast<uintptr_t>(&kWholeViewport)},
                                 .format = {.components = 2},
                                 .stride = 2 * sizeof(float)});
    recorder_.draw({.count = 3});
    // This submits the pass, and lets go of both images.
    recorder_.setTarget({});
    recorder_.setTexture(0, nullptr);
}

}  // namespace tessera::raster
