#include "raster/tile/shading_kernels.h"

#include "raster/tile/shading.h"

namespace tessera::raster {
namespace {

// A long shader spends too little of its time on interpolation to be worth compiling again.
bool isShort(const Shader& shader) { return shader.arithmeticCost + 30 * shader.lookups < 400; }

}  // namespace

ShadingKernels::Variant::Variant(const FragmentStage& stage, bool affine)
    : blocks([this, &stage, affine] {
          emitShading(stage, Form::Blocks, {affine, constantWords});
      }),
      quads([this, &stage, affine] {
          emitShading(stage, Form::Quads, {affine, constantWords});
      }) {}

ShadingKernels::ShadingKernels(const FragmentStage& stage)
    : kind_(stage.key.shape.kind),
      specializes_(stage.shader->varyingWords > 0 && isShort(*stage.shader)),
      wordsRead_(static_cast<Flatness::WordSet>(stage.shader->varyingsRead)),
      general_(stage, false),
      affine_(stage, true),
      withConstants_{{{stage, true}, {stage, true}, {stage, true}}} {}

const ShadingKernels::Variant& ShadingKernels::choose(std::span<const Fragments> fragments,
                                                      const TileMemory& memory, VertexLayout layout) const {
    if (!specializes_) return general_;
    const Flatness flatness = findFlatness(fragments, memory, kind_, layout, wordsRead_);
    if (!flatness.affine) return general_;
    if (flatness.constantWords == 0) return affine_;
    for (const Variant& variant : withConstants_) {
        Flatness::WordSet words = variant.constantWords;
        if (words == 0 && variant.constantWords.compare_exchange_strong(words, flatness.constantWords))
            return variant;
        if (words == flatness.constantWords) return variant;
    }
    return affine_;
}

}  // namespace tessera::raster
