#include "raster/geometry/assembly.h"

#include <algorithm>

#include "raster/geometry/indices.h"

namespace tessera::raster {

PrimitiveKind kindOf(Topology topology) {
    if (topology == Topology::Points) return PrimitiveKind::Point;
    return topology < Topology::Triangles ? PrimitiveKind::Line : PrimitiveKind::Triangle;
}

uint32_t primitiveCount(Topology topology, uint32_t vertices) {
    if (vertices < static_cast<uint32_t>(kindOf(topology))) return 0;
    switch (topology) {
        case Topology::Points:
        case Topology::LineLoop: return vertices;
        case Topology::Lines: return vertices / 2;
        case Topology::LineStrip: return vertices - 1;
        case Topology::Triangles: return vertices / 3;
        default: return vertices - 2;
    }
}

void Assembly::assemble(const Chunk& chunk) {
    const auto cornersEach = static_cast<size_t>(kindOf(chunk.elements.topology));
    const uint32_t perInstance = primitiveCount(chunk.elements.topology, chunk.elements.count);
    vertexCount = 0;
    uint32_t* out = corners.data();
    uint32_t first = chunk.firstPrimitive;
    for (uint32_t left = chunk.primitives, instance = chunk.instance; left != 0; instance++, first = 0) {
        const uint32_t count = std::min(left, perInstance - first);
        const uint32_t firstVertex = vertexCount;
        addPrimitives(chunk.elements, first, count, out);
        fillSequence(&instanceNumbers[firstVertex], vertexCount - firstVertex, instance, 0);
        out += count * cornersEach;
        left -= count;
    }
    fillSequence(&vertexNumbers[vertexCount], vm::kLanes, vertexNumbers[vertexCount - 1], 0);
    fillSequence(&instanceNumbers[vertexCount], vm::kLanes, instanceNumbers[vertexCount - 1], 0);
    fillSequence(out, 3 * vm::kLanes, 0, 0);
}

void Assembly::addPrimitives(const Elements& elements, uint32_t first, uint32_t count, uint32_t* out) {
    uint32_t* places = stripPlaces_.data();
    switch (elements.topology) {
        case Topology::LineStrip:
        case Topology::LineLoop: {
            const bool closes = first + count == elements.count;
            addElements(elements, first, closes ? count : count + 1, places);
            if (closes) addElements(elements, 0, 1, places + count);
            for (uint32_t i = 0; i < count; i++, out += 2) std::copy_n(places + i, 2, out);
            break;
        }
        case Topology::TriangleStrip:
            addElements(elements, first, count + 2, places);
            for (uint32_t i = 0; i < count; i++) {
                const uint32_t odd = (first + i) & 1;
                *out++ = places[i + odd], *out++ = places[i + 1 - odd], *out++ = places[i + 2];
            }
            break;
        case Topology::TriangleFan:
            addElements(elements, 0, 1, places);
            addElements(elements, first + 1, count + 1, places + 1);
            for (uint32_t i = 0; i < count; i++)
                *out++ = places[0], *out++ = places[i + 1], *out++ = places[i + 2];
            break;
        default: {
            const auto cornersEach = static_cast<uint32_t>(kindOf(elements.topology));
            addElements(elements, first * cornersEach, count * cornersEach, out);
        }
    }
}

// Appends at most `count` vertices, and writes the place of each element's vertex.
void Assembly::addElements(const Elements& elements, uint32_t first, uint32_t count, uint32_t* places) {
    uint32_t firstNumber = elements.first + first;
    uint32_t added = count;
    if (elements.indices) {
        const IndexRange range = readIndices(elements.indices + size_t{first} * elements.indexSize,
                                             elements.indexSize, count, places);
        // Shading a dense range whole, gaps and all, costs less than finding the gaps.
        if (range.last - range.first >= std::min(count, count * 2 / 3 + vm::kLanes))
            return shareRepeats(places, count);
        firstNumber = range.first;
        added = range.last - range.first + 1;
        addToAll(places, count, vertexCount - range.first);
    } else {
        fillSequence(places, count, vertexCount, 1);
    }
    fillSequence(&vertexNumbers[vertexCount], added, firstNumber, 1);
    vertexCount += added;
}

// Replaces indices by places. Two indices that fall on one slot of the table only cost a second shading.
void Assembly::shareRepeats(uint32_t* indices, uint32_t count) {
    const uint32_t start = vertexCount;
    const uint32_t slots = std::min<uint32_t>(std::bit_ceil(2 * count), placeOfIndex_.size());
    std::fill_n(placeOfIndex_.begin(), slots, static_cast<uint16_t>(start));
    uint32_t end = start;
    vertexNumbers[end++] = indices[0];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = indices[i];
        uint16_t& slot = placeOfIndex_[index * 0x9e3779b1 >> 20 & (slots - 1)];
        // With no branch, since whether an index is new cannot be predicted.
        const uint32_t known = slot;
        const uint32_t isNew = vertexNumbers[known] != index ? 1 : 0;
        const uint32_t place = known + ((end - known) & -isNew);
        vertexNumbers[end] = index;
        end += isNew;
        slot = static_cast<uint16_t>(place);
        indices[i] = place;
    }
    vertexCount = end;
}

}  // namespace tessera::raster
