#include "raster/geometry/vertex_stage.h"

#include "base/process_cache.h"

namespace tessera::raster {
namespace {

using shader::Output;
using vm::F32;
using vm::I32;
using vm::Mask;
using Position = std::array<F32, 4>;

enum Argument { kDraw, kPositions, kVertices, kStreams, kVertexNumbers, kInstanceNumbers };
constexpr size_t kVectorBytes = vm::kLanes * sizeof(uint32_t);

F32 constant(size_t field, int index) { return drawConstant<F32>(vm::argument(kDraw), field, index); }

I32 emitOutcode(const Position& position) {
    const F32 w = position[3];
    I32 outcode = 0;
    for (int axis = 0; axis < 3; axis++) {
        outcode = select(position[axis] < -w, outcode | 1 << 2 * axis, outcode);
        outcode = select(position[axis] > w, outcode | 2 << 2 * axis, outcode);
    }
    // Written so that a NaN anywhere is not inside. The bounds on w keep 1 / w and its ratios finite.
    Mask inside = (abs(position[2]) <= w) & (w > 0x1p-60f) & (w < 0x1p60f);
    for (int axis = 0; axis < 2; axis++) {
        inside = inside & (position[axis] >= w * constant(offsetof(Constants, guardLow), axis)) &
                 (position[axis] <= w * constant(offsetof(Constants, guardHigh), axis));
    }
    return select(inside, outcode, outcode | kNeedsClipping);
}

void emitHeader(vm::Address vertices, int stride, const Position& position, I32 outcode) {
    const F32 inverseW = 1.f / position[3];
    const auto window = [&](int axis) {
        return mulAdd(position[axis] * inverseW, constant(offsetof(Constants, scale), axis),
                      constant(offsetof(Constants, offset), axis));
    };
    const auto snapped = [&](int axis) {
        return clamp(roundToInt(window(axis)), kGuardBandLow * (1 << kSubpixelBits),
                     kGuardBandHigh << kSubpixelBits);
    };
    storeRows(vertices, stride, snapped(0) << kOutcodeBits | outcode, snapped(1), window(2), inverseW);
}

struct VertexOutputs {
    Position position{0.f, 0.f, 0.f, 0.f};
    F32 pointSize = 1.f;
    std::vector<F32> varyings = std::vector<F32>(shader::kMaxVaryingWords, 0.f);
};

VertexOutputs emitVertexShader(const VertexStage& stage) {
    const std::vector<int>& locations = stage.shader->attributes;
    std::array<std::array<F32, 4>, shader::kMaxAttributes> attributes;
    for (size_t i = 0; i < locations.size(); i++) {
        attributes[locations[i]] =
            emitFetch(stage.key.attributes[i], vm::argument(kStreams) + i * sizeof(VertexStream),
                      vm::load<I32>(vm::argument(kVertexNumbers, kVectorBytes)),
                      vm::load<I32>(vm::argument(kInstanceNumbers, kVectorBytes)));
    }
    VertexOutputs outputs;
    const auto input = [&](shader::InputSlot slot) {
        // Spare lanes repeat a real vertex, so every lane may run.
        return slot.kind == shader::Input::Active ? Mask(true).id
                                                  : attributes[slot.index / 4][slot.index % 4].id;
    };
    const auto output = [&](shader::OutputSlot slot, vm::Id value) {
        if (slot.kind == Output::Position) outputs.position[slot.index] = F32::fromId(value);
        if (slot.kind == Output::PointSize) outputs.pointSize = F32::fromId(value);
        if (slot.kind == Output::Varying) outputs.varyings[slot.index] = F32::fromId(value);
    };
    emitShader(*stage.shader, vm::argument(kDraw), stage.key.samplers, {input, output});
    return outputs;
}

void emitVertexKernel(const VertexStage& stage) {
    const VertexOutputs outputs = emitVertexShader(stage);
    const int stride = stage.layout.stride();
    const vm::Address vertices = vm::argument(kVertices, size_t{vm::kLanes} * stride);

    for (int i = 0; i < 4; i++)
        store(vm::argument(kPositions, sizeof(ClipPositions)) + i * kVectorBytes, outputs.position[i]);
    emitHeader(vertices, stride, outputs.position, emitOutcode(outputs.position));
    if (stage.key.kind == PrimitiveKind::Point) {
        const F32 size = clamp(outputs.pointSize, 1.f, kMaxPointSize);
        storeRows(vertices + kRowBytes, stride, size, size, size, size);
    }
    for (int offset = 0; offset < stage.layout.varyingBytes; offset += kRowBytes) {
        const F32* row = &outputs.varyings[offset / sizeof(float)];
        storeRows(vertices + (stage.layout.varyingOffset + offset), stride, row[0], row[1], row[2], row[3]);
    }
}

struct ProjectionKernel {
    LazyKernel kernel{[] {
        Position position;
        for (int i = 0; i < 4; i++) position[i] = vm::load<F32>(vm::argument(kPositions) + i * kVectorBytes);
        emitHeader(vm::argument(kVertices), sizeof(VertexHeader), position, 0);
    }};
};

}  // namespace

VertexStage::VertexStage(VertexKey vertexKey, ShaderRef vertexShader, int varyingWords)
    : key(std::move(vertexKey)),
      shader(std::move(vertexShader)),
      layout(key.kind, varyingWords),
      kernel([this] { emitVertexKernel(*this); }) {}

bool VertexStage::run(const Draw& draw, const VertexStream* streams, const uint32_t* vertexNumbers,
                      const uint32_t* instanceNumbers, size_t count, std::byte* vertices,
                      ClipPositions* positions) const {
    return kernel->run({&draw, positions, vertices, streams, vertexNumbers, instanceNumbers},
                       itemsFor(count));
}

void projectClipped(const Draw& draw, const ClipPositions& positions,
                    std::array<VertexHeader, vm::kLanes>& headers) {
    processCache<ProjectionKernel>().kernel->run({&draw, &positions, &headers}, 1);
}

}  // namespace tessera::raster
