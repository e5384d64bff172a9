// Reads attributes from the formats that programs store them in.
#pragma once

#include <array>
#include <cstddef>

#include "raster/draw_call.h"
#include "shader_vm/memory.h"

namespace tessera::raster {

enum class AttributeRate : uint8_t { Constant, Vertex, Instance };

struct AttributeKey {
    AttributeRate rate = AttributeRate::Constant;
    AttributeFormat format;

    bool operator==(const AttributeKey&) const = default;
};

// One attribute at run time. Elements outside the range read as the last one inside it.
struct VertexStream {
    const std::byte* data;  // The first element, or the four floats of a constant.
    uint32_t stride;
    uint32_t firstElement;
    uint32_t lastElement;  // Counted from the first.
    uint32_t divisor;
};

int sizeOf(const AttributeFormat& format);

std::array<vm::F32, 4> emitFetch(const AttributeKey& key, vm::Address stream, vm::I32 vertex,
                                 vm::I32 instance);

}  // namespace tessera::raster
