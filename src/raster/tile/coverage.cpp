#include "raster/tile/coverage.h"

#include <bit>
#include <cstring>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/tile/coverage.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::raster::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A primitive is walked in regions of 4x4 blocks. A region's blocks take the same 16 lanes as a block's
// pixels, so one vector sorts a region's blocks, and one more gives each surviving block's pixels.
constexpr int kRegionBlocks = 4;
constexpr uint32_t kAllLanes = 0xffff;

using Ints = hn::CappedTag<int32_t, vm::kLanes>;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(Ints()));
constexpr int kParts = vm::kLanes / kWidth;

template <typename T, typename Function>
constexpr std::array<T, vm::kLanes> tabulate(Function function) {
    std::array<T, vm::kLanes> table{};
    for (int i = 0; i < vm::kLanes; i++) table[i] = static_cast<T>(function(i));
    return table;
}

// For each set of columns (or rows) of a block, the lanes in them.
constexpr std::array<uint16_t, vm::kLanes> lanesBy(int (*coordinate)(int)) {
    return tabulate<uint16_t>([coordinate](int set) {
        int lanes = 0;
        for (int lane = 0; lane < vm::kLanes; lane++) lanes |= (set >> coordinate(lane) & 1) << lane;
        return lanes;
    });
}

alignas(kCacheLine) constexpr auto kLaneX = tabulate<int32_t>(laneX);
alignas(kCacheLine) constexpr auto kLaneY = tabulate<int32_t>(laneY);
constexpr auto kBlockOffset =
    tabulate<uint32_t>([](int i) { return laneX(i) * kBlockBytes + laneY(i) * kBlockRowBytes; });
constexpr auto kLanesInColumns = lanesBy(laneX);
constexpr auto kLanesInRows = lanesBy(laneY);

// A bit for each of `begin` up to `end`, which is greater.
HWY_INLINE uint64_t span(int begin, int end) { return ~uint64_t{0} >> (kTileSize - (end - begin)) << begin; }

HWY_INLINE uint32_t lanesIn(uint64_t columns, uint64_t rows) {
    return kLanesInColumns[columns & 15] & kLanesInRows[rows & 15];
}

// The lanes in which `value(part, edge)` is negative for no edge.
template <int kEdges, typename Value>
HWY_INLINE uint32_t insideAll(Value value) {
    uint32_t outside = 0;
    HWY_UNROLL(4)
    for (int part = 0; part < (kEdges == 0 ? 0 : kParts); part++) {
        auto signs = value(part, 0);
        HWY_UNROLL(4)
        for (int edge = 1; edge < kEdges; edge++) signs = hn::Or(signs, value(part, edge));
        std::array<uint8_t, 8> bytes{};
        hn::StoreMaskBits(Ints(), hn::Lt(signs, hn::Zero(Ints())), bytes.data());
        uint16_t bits = 0;
        std::memcpy(&bits, bytes.data(), (kWidth + 7) / 8);
        outside |= uint32_t{bits} << part * kWidth;
    }
    return outside ^ kAllLanes;
}

template <int kEdges, int kSamples>
class Walker {
public:
    HWY_INLINE Walker(const TileEdge* edges, uint32_t primitive, uint64_t keptSamples)
        : edges_(edges), primitive_(primitive), keptSamples_(keptSamples) {
        HWY_UNROLL(4)
        for (int edge = 0; edge < kEdges; edge++) {
            for (int part = 0; part < kParts; part++) {
                steps_[edge][part] =
                    hn::Add(hn::Mul(hn::Set(d_, edges[edge].a), hn::Load(d_, &kLaneX[part * kWidth])),
                            hn::Mul(hn::Set(d_, edges[edge].b), hn::Load(d_, &kLaneY[part * kWidth])));
            }
        }
    }

    template <bool kBoxCuts>
    HWY_INLINE Fragments* walk(PixelBox box, Fragments* out) {
        const int firstColumn = box.left / kBlockSize;
        const int firstRow = box.bottom / kBlockSize;
        const int columns = (box.right - 1) / kBlockSize - firstColumn + 1;
        const int rows = (box.top - 1) / kBlockSize - firstRow + 1;
        if (kBoxCuts) pixelColumns_ = span(box.left, box.right), pixelRows_ = span(box.bottom, box.top);
        for (int y = 0; y < rows; y += kRegionBlocks) {
            for (int x = 0; x < columns; x += kRegionBlocks) {
                const uint32_t offset = (firstRow + y) * kBlockRowBytes + (firstColumn + x) * kBlockBytes;
                const uint32_t blocks = lanesIn((1U << (columns - x)) - 1, (1U << (rows - y)) - 1);
                out = walkRegion<kBoxCuts>(x, y, offset, blocks, out);
            }
        }
        return out;
    }

private:
    template <bool kBoxCuts>
    HWY_INLINE Fragments* walkRegion(int x, int y, uint32_t offset, uint32_t blocks, Fragments* out) {
        blocks &= insideAll<kEdges>([&](int part, int i) HWY_ATTR {
            const TileEdge& edge = edges_[i];
            const auto corner = hn::Set(d_, edge.c + (edge.a * x + edge.b * y) * kBlockSize);
            const auto atBlocks = hn::Add(corner, hn::ShiftLeft<2>(steps_[i][part]));
            hn::Store(atBlocks, d_, &atBlocks_[i][part * kWidth]);
            return hn::Add(atBlocks, hn::Set(d_, edge.rise));
        });
        if (blocks == kAllLanes && isInterior() && (!kBoxCuts || isWithinBox(offset))) {
            HWY_UNROLL(16)
            for (int block = 0; block < vm::kLanes; block++)
                out[block] = {keptSamples_, offset + kBlockOffset[block], primitive_};
            return out + vm::kLanes;
        }
        for (; blocks != 0; blocks &= blocks - 1) {
            const int block = std::countr_zero(blocks);
            const uint32_t blockOffset = offset + kBlockOffset[block];
            const uint64_t coverage = coverBlock(block, kBoxCuts ? lanesInBox(blockOffset) : kAllLanes);
            *out = {coverage, blockOffset, primitive_};
            out += coverage != 0 ? 1 : 0;
        }
        return out;
    }

    HWY_INLINE bool isInterior() const {
        return kAllLanes == insideAll<kEdges>([&](int part, int i) HWY_ATTR {
                   const int32_t fall = 3 * (edges_[i].a + edges_[i].b) - edges_[i].rise;
                   return hn::Add(hn::Load(d_, &atBlocks_[i][part * kWidth]), hn::Set(d_, fall));
               });
    }

    HWY_INLINE bool isWithinBox(uint32_t offset) const {
        return (lanesInBox(offset) & lanesInBox(offset + kBlockOffset.back())) == kAllLanes;
    }

    HWY_INLINE uint32_t lanesInBox(uint32_t offset) const {
        return lanesIn(pixelColumns_ >> offset % kBlockRowBytes / kBlockBytes * kBlockSize,
                       pixelRows_ >> offset / kBlockRowBytes * kBlockSize);
    }

    HWY_INLINE uint64_t coverBlock(int block, uint32_t lanes) const {
        uint64_t coverage = 0;
        HWY_UNROLL(4)
        for (int sample = 0; sample < kSamples; sample++) {
            const uint64_t inside = insideAll<kEdges>([&](int part, int i) HWY_ATTR {
                const auto atPixels = hn::Add(hn::Set(d_, atBlocks_[i][block]), steps_[i][part]);
                return kSamples == 1 ? atPixels : hn::Add(atPixels, hn::Set(d_, edges_[i].samples[sample]));
            });
            coverage |= (inside & lanes) << sample * vm::kLanes;
        }
        return kSamples == 1 ? coverage : coverage & keptSamples_;
    }

    static constexpr int kStored = std::max(kEdges, 1);
    static constexpr Ints d_{};

    hn::Vec<Ints> steps_[kStored][kParts];  // From a block's first pixel to each of the others.
    alignas(kCacheLine) int32_t atBlocks_[kStored][vm::kLanes];
    const TileEdge* edges_;
    uint32_t primitive_;
    uint64_t keptSamples_;
    uint64_t pixelColumns_ = 0;
    uint64_t pixelRows_ = 0;
};

// Each part overshoots into the place of the next, so they are written in order.
HWY_INLINE void copyVaryings(const std::array<const std::byte*, 3>& corners, int bytes, std::byte* to) {
    const hn::CappedTag<float, vm::kLanes> d;
    const auto at = [&](int corner, int offset) HWY_ATTR {
        return hn::LoadU(d, reinterpret_cast<const float*>(corners[corner] + offset));
    };
    HWY_UNROLL(3)
    for (int corner = 0; corner < 3; corner++, to += bytes) {
        for (int offset = 0; offset < bytes; offset += kWidth * sizeof(float)) {
            hn::StoreU(corner == 0 ? at(0, offset) : hn::Sub(at(corner, offset), at(0, offset)), d,
                       reinterpret_cast<float*>(to + offset));
        }
    }
}

HWY_INLINE uint64_t coverageOf(uint32_t sampleMask, int samples) {
    uint64_t coverage = 0;
    for (int sample = 0; sample < samples; sample++)
        coverage |= uint64_t{sampleMask >> sample & 1} * kAllLanes << sample * vm::kLanes;
    return coverage;
}

template <int kEdges, int kSamples, bool kBoxCuts>
int coverEach(const CoverRequest& request, int index, int end, TileMemory& memory, ListSize& size) {
    const uint64_t keptSamples = coverageOf(request.sampleMask, kSamples);
    const std::byte* varyings = request.vertices + request.layout.varyingOffset;
    const int varyingBytes = request.layout.varyingBytes;
    const int recordBytes = static_cast<int>(sizeof(Interpolants)) + 3 * varyingBytes;
    const Fragments* lastStart = &memory.fragments[TileMemory::kMaxFragments - kBlocksPerTile];
    Fragments* out = &memory.fragments[size.fragments];
    int record = size.primitiveBytes;
    for (; index < end && out <= lastStart && record + recordBytes <= TileMemory::kPrimitiveBytes; index++) {
        const SetupItem& item = memory.setup[static_cast<unsigned>(index) / vm::kLanes];
        const unsigned lane = static_cast<unsigned>(index) % vm::kLanes;
        std::memcpy(&memory.primitives[record], &item.interpolants[lane], sizeof(Interpolants));
        copyVaryings({varyings + memory.corners[0][index], varyings + memory.corners[1][index],
                      varyings + memory.corners[2][index]},
                     varyingBytes, &memory.primitives[record + sizeof(Interpolants)]);

        Walker<kEdges, kSamples> walker(item.edges[lane].data(), record, keptSamples);
        Fragments* const start = std::exchange(out, walker.template walk<kBoxCuts>(item.boxes[lane], out));
        record += out != start ? recordBytes : 0;
    }
    size = {static_cast<int>(out - memory.fragments.data()), record};
    return index;
}

int cover(const CoverRequest& request, int first, int end, TileMemory& memory, ListSize& size) {
    const auto pick = [&] {
        const int edges = edgeCount(request.shape);
        if (request.shape.samples > 1)
            return edges == 3 ? coverEach<3, kMultisampleCount, true> : coverEach<4, kMultisampleCount, true>;
        if (edges == 3) return request.boxesCut ? coverEach<3, 1, true> : coverEach<3, 1, false>;
        return edges == 2 ? coverEach<2, 1, true> : coverEach<0, 1, true>;
    };
    return pick()(request, first, end, memory, size);
}

int coverBox(PixelBox box, Fragments* out) {
    return static_cast<int>(Walker<0, kMultisampleCount>(nullptr, 0, ~uint64_t{0}).walk<true>(box, out) -
                            out);
}

}  // namespace tessera::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::raster {

int cover(const CoverRequest& request, int first, int end, TileMemory& memory, ListSize& size) {
    return TESSERA_SIMD_FUNCTION(settings().isa, cover)(request, first, end, memory, size);
}

int coverBox(PixelBox box, Fragments* out) {
    return TESSERA_SIMD_FUNCTION(settings().isa, coverBox)(box, out);
}

}  // namespace tessera::raster
#endif
