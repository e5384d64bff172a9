#include "raster/geometry/vertex_fetch.h"

#include "shader_vm/math.h"

namespace tessera::raster {
namespace {

using vm::F32;
using vm::I32;

int bitsOf(ComponentType type) {
    constexpr std::array kBits{8, 8, 16, 16, 32, 16, 32};
    return kBits[static_cast<int>(type)];
}

F32 emitComponent(const AttributeFormat& format, const std::array<I32, 4>& words, int component) {
    const int bits = bitsOf(format.type);
    const I32 word = words[component * bits / 32];
    const int shift = component * bits % 32;
    switch (format.type) {
        case ComponentType::Float: return vm::fromBits(word);
        case ComponentType::Fixed: return toFloat(word) * 0x1p-16f;
        case ComponentType::Half: return vm::halfToFloat(shiftRightUnsigned(word, shift));
        case ComponentType::Uint8:
        case ComponentType::Uint16: {
            const int largest = (1 << bits) - 1;
            const F32 value = toFloat(shiftRightUnsigned(word, shift) & largest);
            return format.normalized ? value * (1.f / static_cast<float>(largest)) : value;
        }
        default: {
            const I32 value = word << (32 - bits - shift) >> (32 - bits);
            // ES 2.0 maps c to (2c + 1) / (2^bits - 1), so that both ends of the range are exact.
            return format.normalized
                       ? toFloat(value + value + 1) * (1.f / static_cast<float>((1 << bits) - 1))
                       : toFloat(value);
        }
    }
}

}  // namespace

int sizeOf(const AttributeFormat& format) { return bitsOf(format.type) / 8 * format.components; }

std::array<F32, 4> emitFetch(const AttributeKey& key, vm::Address stream, I32 vertex, I32 instance) {
    const auto field = [&](size_t offset) { return vm::splat<I32>(stream + offset); };
    const vm::Address data = vm::loadPointer(stream + offsetof(VertexStream, data));
    std::array<F32, 4> value{0.f, 0.f, 0.f, 1.f};
    if (key.rate == AttributeRate::Constant) {
        for (int i = 0; i < 4; i++) value[i] = vm::splat<F32>(data + i * sizeof(float));
        return value;
    }
    const I32 wanted = key.rate == AttributeRate::Vertex
                           ? vertex
                           : vm::divide(instance, field(offsetof(VertexStream, divisor)));
    const I32 element = minUnsigned(wanted - field(offsetof(VertexStream, firstElement)),
                                    field(offsetof(VertexStream, lastElement)));
    const auto words = vm::gatherRow<I32>(data, element * field(offsetof(VertexStream, stride)));
    for (int i = 0; i < key.format.components; i++) value[i] = emitComponent(key.format, words, i);
    return value;
}

}  // namespace tessera::raster
