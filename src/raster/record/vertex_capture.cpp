#include "raster/record/vertex_capture.h"

#include "raster/geometry/indices.h"

namespace tessera::raster {
namespace {

constexpr std::array<std::byte, 16> kZeros{};

VertexStream streamOf(const std::byte* data, const VertexInput& input, uint32_t first, uint32_t last) {
    return {data, input.stride, first, last - first, std::min<uint32_t>(input.divisor, INT32_MAX)};
}

VertexStream bufferStream(const VertexInput& input) {
    const Buffer& buffer = *input.source.buffer;
    const size_t offset = input.source.address;
    const size_t elementSize = sizeOf(input.format);
    if (offset > buffer.size() || buffer.size() - offset < elementSize)
        return streamOf(kZeros.data(), input, 0, 0);
    const auto room = static_cast<uint32_t>(buffer.size() - offset - elementSize);
    return streamOf(buffer.data() + offset, input, 0, input.stride == 0 ? 0 : room / input.stride);
}

// Copies ranges of the caller's memory, once only where interleaved arrays overlap.
class ClientCopies {
public:
    void add(VertexStream& stream, size_t size) {
        if (size > Buffer::kMaxSize) throw std::bad_alloc();
        ranges_[count_++] = {&stream, stream.data + size};
    }

    // Points each stream at its copy.
    void copyTo(Arena& arena) {
        for (size_t i = 1; i < count_; i++)
            for (size_t j = i; j > 0 && ranges_[j].stream->data < ranges_[j - 1].stream->data; j--)
                std::swap(ranges_[j], ranges_[j - 1]);
        for (size_t first = 0, next = 0; first < count_;) {
            const std::byte* begin = ranges_[first].stream->data;
            const std::byte* end = begin;
            for (; next < count_ && ranges_[next].stream->data <= end; next++)
                end = std::max(end, ranges_[next].end);
            const std::byte* copy = arena.copy(begin, end - begin);
            for (; first < next; first++)
                ranges_[first].stream->data = copy + (ranges_[first].stream->data - begin);
        }
    }

private:
    struct Range {
        VertexStream* stream;
        const std::byte* end;
    };

    std::array<Range, shader::kMaxAttributes> ranges_;
    size_t count_ = 0;
};

IndexRange vertexRange(const Elements& elements) {
    if (!elements.indices) return {elements.first, elements.first + (elements.count - 1)};
    return readIndices(elements.indices, elements.indexSize, elements.count, nullptr);
}

const std::byte* pointerOf(uintptr_t address) { return std::bit_cast<const std::byte*>(address); }

}  // namespace

AttributeKey keyOf(const VertexInput& input) {
    if (!input.isArray) return {};
    return {input.divisor == 0 ? AttributeRate::Vertex : AttributeRate::Instance, input.format};
}

Elements elementsOf(const DrawCall& call) {
    Elements elements{nullptr, call.first, call.count, call.indexSize, call.topology};
    if (call.indexSize == 0) return elements;
    if (const Buffer* buffer = call.indices.buffer.get()) {
        const size_t offset = std::min<size_t>(call.indices.address, buffer->size());
        elements.indices = buffer->data() + offset;
        elements.count = static_cast<uint32_t>(
            std::min<size_t>(call.count, (buffer->size() - offset) >> call.indexSize / 2));
    } else {
        elements.indices = pointerOf(call.indices.address);
        if (!elements.indices) elements.count = 0;
    }
    return elements;
}

const VertexStream* captureStreams(const VertexInputs& inputs, std::span<const int> locations,
                                   const Elements& elements, uint32_t instances, Arena& arena) {
    VertexStream* streams = arena.makeArray<VertexStream>(locations.size());
    ClientCopies copies;
    std::optional<IndexRange> vertices;
    for (size_t i = 0; i < locations.size(); i++) {
        const VertexInput& input = inputs[locations[i]];
        if (!input.isArray) {
            streams[i] = {arena.copy(input.constant.data(), sizeof input.constant)};
        } else if (input.source.buffer) {
            streams[i] = bufferStream(input);
        } else if (input.source.address == 0) {
            streams[i] = streamOf(kZeros.data(), input, 0, 0);
        } else {
            if (input.divisor == 0 && !vertices) vertices = vertexRange(elements);
            const auto [first, last] = input.divisor == 0 ? vertices.value_or(IndexRange{})
                                                          : IndexRange{0, (instances - 1) / input.divisor};
            streams[i] =
                streamOf(pointerOf(input.source.address + size_t{first} * input.stride), input, first, last);
            copies.add(streams[i], size_t{last - first} * input.stride + sizeOf(input.format));
        }
    }
    copies.copyTo(arena);
    return streams;
}

void noteRead(const VertexInput& input, const Elements& elements) {
    Buffer& buffer = *input.source.buffer;
    const size_t offset = std::min<size_t>(input.source.address, buffer.size());
    const size_t end =
        offset + (size_t{elements.first} + elements.count - 1) * input.stride + sizeOf(input.format);
    // Indices could name any element, and a read past the end falls back on the last.
    if (elements.indices || input.divisor != 0 || end > buffer.size())
        return buffer.noteRead(offset, buffer.size());
    buffer.noteRead(offset + size_t{elements.first} * input.stride, end);
}

}  // namespace tessera::raster
