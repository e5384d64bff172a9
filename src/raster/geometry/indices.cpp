#include "raster/geometry/indices.h"

#include <algorithm>
#include <cstring>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/geometry/indices.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::raster::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, 16>;
constexpr auto kWidth = static_cast<uint32_t>(hn::MaxLanes(Words()));

template <typename Index>
hn::Vec<Words> loadWidened(const std::byte* indices) {
    Index aligned[kWidth];
    std::memcpy(aligned, indices, sizeof aligned);
    const auto loaded = hn::LoadU(hn::Rebind<Index, Words>(), aligned);
    if constexpr (sizeof(Index) == sizeof(uint32_t))
        return loaded;
    else
        return hn::PromoteTo(Words(), loaded);
}

template <typename Index>
IndexRange readIndicesOf(const std::byte* indices, uint32_t count, uint32_t* out) {
    const Words d;
    IndexRange range{UINT32_MAX, 0};
    uint32_t i = 0;
    if (count >= kWidth) {
        auto lowest = hn::Set(d, range.first);
        auto highest = hn::Set(d, range.last);
        for (; count - i >= kWidth; i += kWidth) {
            const auto values = loadWidened<Index>(indices + i * sizeof(Index));
            lowest = hn::Min(lowest, values);
            highest = hn::Max(highest, values);
            if (out) hn::StoreU(values, d, out + i);
        }
        range = {hn::GetLane(hn::MinOfLanes(d, lowest)), hn::GetLane(hn::MaxOfLanes(d, highest))};
    }
    for (; i < count; i++) {
        Index value;
        std::memcpy(&value, indices + i * sizeof(Index), sizeof value);
        range = {std::min<uint32_t>(range.first, value), std::max<uint32_t>(range.last, value)};
        if (out) out[i] = value;
    }
    return range;
}

IndexRange readIndices(const std::byte* indices, int size, uint32_t count, uint32_t* out) {
    if (size == 1) return readIndicesOf<uint8_t>(indices, count, out);
    return size == 2 ? readIndicesOf<uint16_t>(indices, count, out)
                     : readIndicesOf<uint32_t>(indices, count, out);
}

void fillSequence(uint32_t* out, uint32_t count, uint32_t first, uint32_t step) {
    const Words d;
    auto values = hn::Add(hn::Set(d, first), hn::Mul(hn::Iota(d, 0), hn::Set(d, step)));
    for (uint32_t i = 0; i < count; i += kWidth, values = hn::Add(values, hn::Set(d, step * kWidth)))
        hn::StoreU(values, d, out + i);
}

void addToAll(uint32_t* values, uint32_t count, uint32_t addend) {
    const Words d;
    for (uint32_t i = 0; i < count; i += kWidth)
        hn::StoreU(hn::Add(hn::LoadU(d, values + i), hn::Set(d, addend)), d, values + i);
}

}  // namespace tessera::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::raster {

IndexRange readIndices(const std::byte* indices, int size, uint32_t count, uint32_t* out) {
    return TESSERA_SIMD_FUNCTION(settings().isa, readIndices)(indices, size, count, out);
}

void fillSequence(uint32_t* out, uint32_t count, uint32_t first, uint32_t step) {
    TESSERA_SIMD_FUNCTION(settings().isa, fillSequence)(out, count, first, step);
}

void addToAll(uint32_t* values, uint32_t count, uint32_t addend) {
    TESSERA_SIMD_FUNCTION(settings().isa, addToAll)(values, count, addend);
}

}  // namespace tessera::raster
#endif
