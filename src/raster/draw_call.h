// Where a draw's vertices come from, and how they make primitives.
#pragma once

#include <array>
#include <cstdint>

#include "raster/buffer.h"

namespace tessera::raster {

enum class ComponentType : uint8_t { Int8, Uint8, Int16, Uint16, Fixed, Half, Float };

struct AttributeFormat {
    ComponentType type = ComponentType::Float;
    uint8_t components = 4;
    bool normalized = false;

    bool operator==(const AttributeFormat&) const = default;
};

// Bytes in a buffer or, with no buffer, in the caller's memory, which draw() copies before it returns.
// Reads past the end of a buffer stay inside it.
struct DataSource {
    BufferRef buffer;
    uintptr_t address = 0;  // An offset into the buffer, or else a pointer.
};

struct VertexInput {
    bool isArray = false;
    std::array<float, 4> constant{0, 0, 0, 1};  // The value, if it is not an array.
    DataSource source;
    AttributeFormat format;
    uint32_t stride = 0;   // Bytes from one element to the next.
    uint32_t divisor = 0;  // Instances for each element; 0 for an element each vertex.
};

enum class Topology : uint8_t { Points, Lines, LineStrip, LineLoop, Triangles, TriangleStrip, TriangleFan };

// Primitives are numbered through one instance after another.
struct PrimitiveRange {
    uint64_t first = 0;
    uint64_t count = 0;
};

struct DrawCall {
    Topology topology = Topology::Triangles;
    uint32_t first = 0;  // The first vertex, without indices.
    uint32_t count = 0;
    uint32_t instances = 1;
    uint8_t indexSize = 0;                 // 1, 2 or 4 bytes; 0 for no indices.
    DataSource indices;                    // A draw stops at the end of its index buffer.
    const PrimitiveRange* part = nullptr;  // If set, only these are drawn: at least one, and all exist.
};

}  // namespace tessera::raster
