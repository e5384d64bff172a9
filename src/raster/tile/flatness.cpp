#include "raster/tile/flatness.h"

#include <cstring>

namespace tessera::raster {
namespace {

using Row = uint32_t __attribute__((vector_size(kRowBytes)));

template <typename T>
T read(const std::byte* at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

// The Interpolants of some primitives, each followed by its VaryingRows.
struct Records {
    const std::byte* first;
    const std::byte* last;
    size_t stride;
};

bool areAffine(const Records& records) {
    for (const std::byte* record = records.first; record <= records.last; record += records.stride) {
        const auto gradient = read<std::array<float, 2>>(record + offsetof(Interpolants, perspectiveX));
        if (gradient[0] != 0 || gradient[1] != 0) return false;
    }
    return true;
}

// A bit for each of a row's four words.
unsigned constantWordsOfRow(const Records& records, int row, PrimitiveKind kind) {
    const size_t offset = sizeof(Interpolants) + row * sizeof(VaryingRows);
    const Row values = read<Row>(records.first + offset);
    Row changes{};
    for (const std::byte* record = records.first; record <= records.last; record += records.stride) {
        changes |= read<Row>(record + offset) ^ values;
        for (size_t vertex = 1; vertex < static_cast<size_t>(kind); vertex++)
            changes |= read<Row>(record + offset + vertex * kRowBytes);
    }
    // Interpolation adds zeros of either sign, which changes a negative zero and flushes a denormal.
    constexpr uint32_t kExponent = 0x7f800000;
    const auto isConstant = (changes == 0) & ((values == 0) | ((values & kExponent) != 0));
    return (isConstant[0] & 1) | (isConstant[1] & 2) | (isConstant[2] & 4) | (isConstant[3] & 8);
}

}  // namespace

Flatness findFlatness(std::span<const Fragments> fragments, const TileMemory& memory, PrimitiveKind kind,
                      VertexLayout layout, Flatness::WordSet candidates) {
    const Records records{&memory.primitives[fragments.front().primitive],
                          &memory.primitives[fragments.back().primitive],
                          sizeof(Interpolants) + layout.varyingBytes / kRowBytes * sizeof(VaryingRows)};
    if (!areAffine(records)) return {};
    unsigned constantWords = 0;
    for (int row = 0; candidates >> 4 * row != 0; row++)
        constantWords |= constantWordsOfRow(records, row, kind) << 4 * row;
    return {true, static_cast<Flatness::WordSet>(constantWords & candidates)};
}

}  // namespace tessera::raster
