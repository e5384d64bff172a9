#include "raster/tile/shading.h"

#include "raster/pixels/blend.h"
#include "shader_vm/control_flow.h"

namespace tessera::raster {
namespace {

using shader::Input;
using shader::Output;
using vm::F32;
using vm::I32;
using vm::Mask;

// The lanes of every quad in which `lanes` has any.
Mask wholeQuads(Mask lanes) {
    const I32 each = select(lanes, 1, 0);
    const I32 rows = each | quadShuffle(each, 1, 0, 3, 2);
    return (rows | quadShuffle(rows, 2, 3, 0, 1)) > 0;
}

struct ShaderOutputs {
    std::array<Color, shader::kMaxColorOutputs> colors;
    F32 depth;
    Mask discarded = false;
};

class ShadingEmitter {
public:
    ShadingEmitter(const FragmentStage& stage, Form form, Flatness flatness)
        : stage_(stage),
          key_(stage.key),
          shader_(*stage.shader),
          fragments_(form, key_.shape.samples, flatness) {}

    void emit() {
        // Where failing the depth test has no effect and the shader cannot change that, hidden items go
        // unshaded.
        const bool pretest =
            stage_.testsLate && !shader_.writesDepth && !key_.tests.writesStencil() && key_.tests.usesDepth();
        Mask live = false;
        for (int sample = 0; sample < fragments_.samples(); sample++) {
            covered_[sample] = fragments_.coverage(sample);
            if (pretest)
                covered_[sample] = covered_[sample] &
                                   emitDepthCompare(key_.tests, fragments_, sample, fragments_.depth(sample));
            if (pretest && key_.countsSamples) fragments_.setCoverage(sample, false);
            live = live | covered_[sample];
        }
        if (pretest)
            vm::when(wholeQuadsIfNeeded(live), [&] { shadeAndMerge(live); });
        else
            shadeAndMerge(live);
    }

private:
    Mask wholeQuadsIfNeeded(Mask live) const { return shader_.usesQuads ? wholeQuads(live) : live; }

    void shadeAndMerge(Mask live) const {
        // A shader that reads the framebuffer sees a different colour in each sample.
        ShaderOutputs outputs;
        for (int sample = 0; sample < fragments_.samples(); sample++) {
            if (sample == 0 || shader_.readsLastColor) outputs = shade(live, sample);
            merge(outputs, sample);
        }
    }

    ShaderOutputs shade(Mask live, int sample) const {
        ShaderOutputs outputs;
        outputs.colors.fill({0.f, 0.f, 0.f, 0.f});
        // Only branches and loops gain from knowing which lanes do not matter.
        const Mask active = shader_.branches ? wholeQuadsIfNeeded(live) : Mask(true);
        const auto input = [&](shader::InputSlot slot) {
            if (slot.kind == Input::Active) return active.id;
            return slot.kind == Input::FrontFacing ? fragments_.front().id : inputValue(slot, sample).id;
        };
        const auto output = [&](shader::OutputSlot slot, vm::Id value) {
            if (slot.kind == Output::Color)
                outputs.colors[slot.index / 4][slot.index % 4] = F32::fromId(value);
            if (slot.kind == Output::Broadcast)
                for (Color& color : outputs.colors) color[slot.index] = F32::fromId(value);
            if (slot.kind == Output::Depth) outputs.depth = F32::fromId(value);
            if (slot.kind == Output::Discarded) outputs.discarded = Mask::fromId(value);
        };
        emitShader(shader_, FragmentAccess::draw(), key_.samplers, {input, output});
        return outputs;
    }

    F32 inputValue(shader::InputSlot slot, int sample) const {
        const PrimitiveKind kind = key_.shape.kind;
        switch (slot.kind) {
            case Input::Varying: return fragments_.varying(slot.index, kind);
            case Input::FragCoord:
                if (slot.index < 2) return fragments_.windowPosition(slot.index);
                return slot.index == 2 ? clamp(fragments_.centreDepth(), 0.f, 1.f) : fragments_.inverseW();
            case Input::PointCoord:
                return kind == PrimitiveKind::Point ? fragments_.screenWeight(1 + slot.index) + 0.5f
                                                    : F32(0.f);
            case Input::LastColor: {
                const int output = slot.index / 4;
                const std::optional<Format> format = key_.colors[output];
                return format ? emitDecode(*format, readTexel(*format, output, sample))[slot.index % 4]
                              : F32(0.f);
            }
            default: return 0.f;
        }
    }

    Texel readTexel(Format format, int output, int sample) const {
        Texel texel;
        for (int plane = 0; plane < infoOf(format).planes; plane++)
            texel[plane] = fragments_.read(colorSlot(output) + plane, sample);
        return texel;
    }

    void merge(const ShaderOutputs& outputs, int sample) const {
        Mask lanes = andNot(covered_[sample], outputs.discarded);
        if (key_.alphaToCoverage)
            lanes = lanes & (outputs.colors[0][3] > (static_cast<float>(sample) + 0.5f) / kMultisampleCount);
        if (stage_.testsLate) {
            const F32 depth = outputs.depth.exists() ? outputs.depth : fragments_.depth(sample);
            lanes = emitDepthStencil(key_.tests, fragments_, sample, lanes, depth);
            if (key_.countsSamples) fragments_.setCoverage(sample, lanes);
        }
        for (int output = 0; output < shader::kMaxColorOutputs; output++) {
            const std::optional<Format> format = key_.colors[output];
            if (format && (stage_.written >> output & 1) != 0)
                blend(*format, output, outputs.colors[output], sample, lanes);
        }
    }

    void blend(Format format, int output, const Color& color, int sample, Mask lanes) const {
        Color constant;
        for (int i = 0; i < 4; i++)
            constant[i] = drawConstant<F32>(FragmentAccess::draw(), offsetof(Constants, blendConstant), i);
        const Texel texel = emitBlend(format, key_.blend, color, readTexel(format, output, sample), constant);
        for (int plane = 0; plane < infoOf(format).planes; plane++)
            fragments_.write(colorSlot(output) + plane, sample, texel[plane], lanes);
    }

    const FragmentStage& stage_;
    const FragmentKey& key_;
    const Shader& shader_;
    FragmentAccess fragments_;
    std::array<Mask, kMultisampleCount> covered_;
};

}  // namespace

void emitShading(const FragmentStage& stage, Form form, Flatness flatness) {
    ShadingEmitter(stage, form, flatness).emit();
}

}  // namespace tessera::raster
