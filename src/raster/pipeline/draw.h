// A recorded draw, as the workers and their kernels see it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <new>

#include "raster/pixels/texel.h"
#include "raster/state.h"
#include "shader_vm/memory.h"

namespace tessera::raster {

struct DrawMeter;
struct VertexStage;
struct FragmentStage;

// Its value is the number of corners.
enum class PrimitiveKind : uint8_t { Point = 1, Line = 2, Triangle = 3 };

// Window coordinates in this range, in pixels, need no clipping at the sides. It holds every viewport that
// touches a target, and is narrow enough for an edge function to fit 32 bits across a tile.
constexpr int kGuardBandLow = -10240;
constexpr int kGuardBandHigh = 18432;

// The state that kernels read at run time, so that changing it compiles nothing. All fields are words.
struct Constants {
    Constants(const RenderState& state, const Target& target);

    // Window x and y in subpixels, and z, are ndc * scale + offset.
    std::array<float, 3> scale;
    std::array<float, 3> offset;
    // The guard band's x and y, in normalized device coordinates.
    std::array<float, 2> guardLow;
    std::array<float, 2> guardHigh;
    std::array<float, 2> depthRange;

    Rect bounds;  // What the scissor, the viewport and the target have in common.

    // Signs to multiply a triangle's area by, counterclockwise being positive.
    float frontSign;
    std::array<float, 2> keepSigns;  // It is drawn if either product is above zero.
    float lineWidth;
    float depthOffsetFactor;
    float depthOffset;

    struct Stencil {
        int32_t reference;
        int32_t compareMask;
        int32_t writeMask;
    };
    std::array<Stencil, 2> stencil;  // Front, back.
    std::array<float, 4> blendConstant;
    uint32_t sampleMask;
};

// A clear, worked out for each attachment: colour outputs, then depth, then stencil.
constexpr int kDepthAttachment = shader::kMaxColorOutputs;
constexpr int kStencilAttachment = kDepthAttachment + 1;
constexpr int kAttachments = kStencilAttachment + 1;

struct ClearOp {
    struct Fill {
        TexelWords words{};
        TexelWords bits{};  // Those to change.
    };
    Rect area;
    std::array<Fill, kAttachments> fills;
};

// Everything that it points to is immutable and lives as long as its pass. Consecutive draw calls with no
// change between them share one.
struct Draw {
    const ClearOp* clear = nullptr;  // If set, nothing else is.

    const VertexStage* vertexStage = nullptr;
    const FragmentStage* fragmentStage = nullptr;
    const Constants* constants = nullptr;
    const uint32_t* uniforms = nullptr;
    const void* const* textures = nullptr;  // Descriptors, by sampler number.
    std::atomic<bool>* samplesPassed = nullptr;
    DrawMeter* meter = nullptr;
    mutable std::atomic<bool> abandoned = false;
    const Draw* firstPart = nullptr;  // If this goes on with a draw that was too large for one pass.
};

// Where the workers leave what Queue::takeFaults reports.
struct FaultLog {
    std::atomic<bool> drawAbandoned = false;
    std::atomic<bool> outOfMemory = false;

    void abandon(const Draw& draw) {
        draw.abandoned = true;
        if (draw.firstPart) draw.firstPart->abandoned = true;
        drawAbandoned = true;
    }

    // Returns false if `work` ran out of memory.
    template <typename Work>
    bool attempt(Work work) noexcept {
        try {
            work();
            return true;
        } catch (const std::bad_alloc&) {
            outOfMemory = true;
            return false;
        }
    }
};

// Word `index` of the field at `offset` in the Constants of the Draw at `draw`.
template <vm::Word T>
T drawConstant(vm::Address draw, size_t offset, int index = 0) {
    return vm::splat<T>(vm::loadPointer(draw + offsetof(Draw, constants)) +
                        (offset + index * sizeof(uint32_t)));
}

}  // namespace tessera::raster
