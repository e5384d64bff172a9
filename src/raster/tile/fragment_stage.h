// Everything between a binned primitive and its pixels, specialised for one shader and one state.
#pragma once

#include <optional>
#include <vector>

#include "raster/geometry/cull.h"
#include "raster/memory/charge.h"
#include "raster/pipeline/shader.h"
#include "raster/tile/depth_stencil.h"
#include "raster/tile/setup.h"
#include "raster/tile/shading_kernels.h"

namespace tessera::raster {

struct FragmentKey {
    ShapeKey shape;
    DepthStencilKey tests;
    std::array<std::optional<Format>, shader::kMaxColorOutputs> colors;
    BlendState blend;
    bool alphaToCoverage = false;
    bool countsSamples = false;
    std::vector<SamplerKey> samplers;

    bool operator==(const FragmentKey&) const = default;
};

// Bit n stands for attachment n.
using AttachmentSet = uint8_t;
constexpr AttachmentSet kColorAttachments = (1 << shader::kMaxColorOutputs) - 1;

struct FragmentStage {
    FragmentStage(FragmentKey fragmentKey, ShaderRef fragmentShader);

    bool shades() const { return testsLate || (written & kColorAttachments) != 0; }
    // Of shading one block: roughly, in vector instructions.
    int blockCost() const;
    // Whether the Quads form would shade these more quickly.
    bool prefersQuads(std::span<const Fragments> fragments) const;

    FragmentKey key;
    ShaderRef shader;

    AttachmentSet used = 0;
    AttachmentSet written = 0;
    // The shader has a say in what the tests do, so they run in its kernel, which leaves the coverage
    // that passed in the Fragments.
    bool testsLate = false;
    // A pixel that passes the early test loses all trace of its earlier colours.
    bool opaque = false;

    std::shared_ptr<const CullKernel> cull;
    std::shared_ptr<const SetupKernel> setup;
    std::shared_ptr<const EarlyTest> earlyTest;  // May be null.
    ShadingKernels shading;
    Charge weight{shader->stageBytes()};
};

}  // namespace tessera::raster
