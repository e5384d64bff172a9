// The depth and stencil tests, for before or after the shader.
#pragma once

#include "raster/pipeline/lazy_kernel.h"
#include "raster/tile/fragment_access.h"

namespace tessera::raster {

// A test that can have no effect is left at its default, so that equal behaviour makes equal keys.
struct DepthStencilKey {
    struct Face {
        Compare compare = Compare::Always;
        StencilOp onFail = StencilOp::Keep;
        StencilOp onDepthFail = StencilOp::Keep;
        StencilOp onPass = StencilOp::Keep;

        bool writes() const { return *this != Face{compare}; }
        bool operator==(const Face&) const = default;
    };

    DepthStencilKey() = default;
    DepthStencilKey(const RenderState& state, const Target& target);

    bool usesDepth() const { return depthBits != 0; }
    bool usesStencil() const { return faces != std::array<Face, 2>{}; }
    bool writesStencil() const { return faces[0].writes() || faces[1].writes(); }
    bool operator==(const DepthStencilKey&) const = default;

    uint8_t samples = 1;
    uint8_t depthBits = 0;
    Compare depthCompare = Compare::Always;
    bool writesDepth = false;
    std::array<Face, 2> faces{};  // Front, back.
};

// The lanes that would pass the depth test. Changes nothing.
vm::Mask emitDepthCompare(const DepthStencilKey& key, const FragmentAccess& fragments, int sample,
                          vm::F32 depth);

// Runs both tests on the `covered` lanes of one sample, updates the buffers, and returns the lanes that pass.
vm::Mask emitDepthStencil(const DepthStencilKey& key, const FragmentAccess& fragments, int sample,
                          vm::Mask covered, vm::F32 depth);

// Tests Fragments before they are shaded, and takes the samples that fail out of their coverage.
struct EarlyTest {
    explicit EarlyTest(const DepthStencilKey& testKey);

    DepthStencilKey key;
    LazyKernel kernel;
};

}  // namespace tessera::raster
