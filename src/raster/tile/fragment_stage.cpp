#include "raster/tile/fragment_stage.h"

#include <algorithm>

#include "base/process_cache.h"
#include "raster/pipeline/variant_cache.h"
#include "raster/pixels/blend.h"
#include "raster/tile/fragment_passes.h"

namespace tessera::raster {
namespace {

// Kernels that do not depend on the shader serve every program.
template <typename Variant, typename Key>
std::shared_ptr<const Variant> shared(const Key& key) {
    return processCache<VariantCache<Key, Variant>>().get(key);
}

AttachmentSet attachmentIf(bool condition, int attachment) { return condition ? 1 << attachment : 0; }

}  // namespace

FragmentStage::FragmentStage(FragmentKey fragmentKey, ShaderRef fragmentShader)
    : key(std::move(fragmentKey)),
      shader(std::move(fragmentShader)),
      cull(shared<CullKernel>(key.shape)),
      setup(shared<SetupKernel>(key.shape)),
      shading(*this) {
    const DepthStencilKey& tests = key.tests;
    const bool dropsSamples = shader->discards || key.alphaToCoverage;
    testsLate = (shader->writesDepth && tests.usesDepth()) ||
                (dropsSamples && (tests.writesDepth || tests.writesStencil() || key.countsSamples));
    if (!testsLate && (tests.usesDepth() || tests.usesStencil())) earlyTest = shared<EarlyTest>(tests);

    used = attachmentIf(tests.usesDepth(), kDepthAttachment) |
           attachmentIf(tests.usesStencil(), kStencilAttachment);
    written = attachmentIf(tests.writesDepth, kDepthAttachment) |
              attachmentIf(tests.writesStencil(), kStencilAttachment);
    opaque = !testsLate && !dropsSamples && !shader->readsLastColor;
    for (int output = 0; output < shader::kMaxColorOutputs; output++) {
        const std::optional<Format> format = key.colors[output];
        if (!format) continue;
        const bool writes = (shader->colorOutputs >> output & 1) != 0 && key.blend.writeMask != 0;
        written |= attachmentIf(writes, output);
        used |= attachmentIf(writes || shader->readsLastColor, output);
        opaque = opaque && writes && !readsDestination(*format, key.blend);
    }
}

int FragmentStage::blockCost() const {
    return 30 + shader->arithmeticCost + 2 * shader->varyingWords + 70 * shader->lookups;
}

bool FragmentStage::prefersQuads(std::span<const Fragments> fragments) const {
    if (key.shape.samples > 1 || (testsLate && key.countsSamples)) return false;
    const bool trilinear =
        std::any_of(key.samplers.begin(), key.samplers.end(),
                    [](const SamplerKey& sampler) { return sampler.mipFilter == MipFilter::Linear; });
    const int perBlock = blockCost() + (trilinear ? 200 * shader->lookups : 0);
    // Lookups are dearer for unrelated quads, whose texels do not lie together.
    const int perFourQuads = perBlock + 50 + 6 * shader->varyingWords + 40 * shader->lookups;
    constexpr int kSplitting = 12;
    const auto asBlocks = static_cast<int64_t>(fragments.size()) * (perBlock - kSplitting);
    const auto asQuads = [&](int64_t quads) { return (quads + 3) / 4 * perFourQuads; };
    return asQuads(estimateQuads(fragments)) < asBlocks;
}

}  // namespace tessera::raster
