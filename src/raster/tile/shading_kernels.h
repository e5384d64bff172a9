#pragma once

#include <array>
#include <atomic>

#include "raster/pipeline/lazy_kernel.h"
#include "raster/tile/flatness.h"

namespace tessera::raster {

struct FragmentStage;

// A stage's kernels for shading: a general pair, and a few that rely on some Flatness.
class ShadingKernels {
public:
    struct Variant {
        Variant(const FragmentStage& stage, bool affine);

        LazyKernel blocks;
        LazyKernel quads;
        // Changes at most once, from zero, and before either kernel is asked for.
        mutable std::atomic<Flatness::WordSet> constantWords = 0;
    };

    // `stage` needs only its key and its shader by now.
    explicit ShadingKernels(const FragmentStage& stage);

    // For fragments of one draw, in order.
    const Variant& choose(std::span<const Fragments> fragments, const TileMemory& memory,
                          VertexLayout layout) const;

private:
    PrimitiveKind kind_;
    bool specializes_;
    Flatness::WordSet wordsRead_;
    Variant general_;
    Variant affine_;
    // For the first sets of constant words that turn up. The limit bounds the time spent on compiling.
    std::array<Variant, 3> withConstants_;
};

}  // namespace tessera::raster
