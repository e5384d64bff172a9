// Fetch, the vertex shader and the projection to the window, as one kernel.
#pragma once

#include <vector>

#include "raster/geometry/vertex.h"
#include "raster/geometry/vertex_fetch.h"
#include "raster/memory/charge.h"
#include "raster/pipeline/lazy_kernel.h"
#include "raster/pipeline/shader.h"

namespace tessera::raster {

struct VertexKey {
    PrimitiveKind kind = PrimitiveKind::Triangle;
    std::vector<AttributeKey> attributes;  // They go with Shader::attributes, as a draw's streams do.
    std::vector<SamplerKey> samplers;

    bool operator==(const VertexKey&) const = default;
};

// The clip-space positions of one item's vertices, by component and then by lane.
using ClipPositions = std::array<std::array<float, vm::kLanes>, 4>;

struct VertexStage {
    VertexStage(VertexKey vertexKey, ShaderRef vertexShader, int varyingWords);

    // Shades `count` vertices, rounded up to whole items. Returns false if the shader overran its budget.
    bool run(const Draw& draw, const VertexStream* streams, const uint32_t* vertexNumbers,
             const uint32_t* instanceNumbers, size_t count, std::byte* vertices,
             ClipPositions* positions) const;

    VertexKey key;
    ShaderRef shader;
    VertexLayout layout;
    LazyKernel kernel;
    Charge weight{shader->stageBytes()};
};

// Projects one item of vertices that clipping has made, exactly as a vertex stage would.
void projectClipped(const Draw& draw, const ClipPositions& positions,
                    std::array<VertexHeader, vm::kLanes>& headers);

constexpr size_t itemsFor(size_t lanes) { return (lanes + vm::kLanes - 1) / vm::kLanes; }

}  // namespace tessera::raster
