#include "raster/tile/coverage.h"

#include <bit>
#include <cstring>
#include <span>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/tile/coverage.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::raster::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A tile is 4x4 regions, a region 4x4 blocks and a block 4x4 pixels, all in the same order of lanes. So one
// vector sorts a primitive's regions, one more the blocks of each region on its edge, and one more each
// block's pixels.
constexpr int kRegionSize = 4 * kBlockSize;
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

// The lanes in which `value(firstLane, edge)` is negative for no edge.
template <int kEdges, typename Value>
HWY_INLINE uint32_t insideAll(Value value) {
    uint32_t outside = 0;
    HWY_UNROLL(4)
    for (int part = 0; part < (kEdges == 0 ? 0 : kParts); part++) {
        auto signs = value(part * kWidth, 0);
        HWY_UNROLL(4)
        for (int edge = 1; edge < kEdges; edge++) signs = hn::Or(signs, value(part * kWidth, edge));
        std::array<uint8_t, 8> bytes{};
        hn::StoreMaskBits(Ints(), hn::Lt(signs, hn::Zero(Ints())), bytes.data());
        uint16_t bits = 0;
        std::memcpy(&bits, bytes.data(), (kWidth + 7) / 8);
        outside |= uint32_t{bits} << part * kWidth;
    }
    return outside ^ kAllLanes;
}

HWY_INLINE hn::Vec<Ints> stepsOf(const TileEdge& edge, int firstLane) {
    const Ints d;
    return hn::Add(hn::Mul(hn::Set(d, edge.a), hn::Load(d, &kLaneX[firstLane])),
                   hn::Mul(hn::Set(d, edge.b), hn::Load(d, &kLaneY[firstLane])));
}

// From a bit for each pixel across a tile, a bit for each region that has all of its own.
HWY_INLINE uint32_t wholeRegions(uint64_t pixels) {
    uint32_t regions = 0;
    HWY_UNROLL(4)
    for (int i = 0; i < 4; i++)
        regions |= static_cast<uint16_t>(pixels >> i * kRegionSize) == 0xffff ? 1 << i : 0;
    return regions;
}

// For each byte, the numbers of its set bits, one to a byte.
constexpr auto kSetBits = [] {
    std::array<uint64_t, 256> table{};
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 7; bit >= 0; bit--)
            if ((byte >> bit & 1) != 0) table[byte] = table[byte] << 8 | bit;
    return table;
}();

// How many blocks a primitive touches cannot be predicted, so a loop over them would mispredict once for each
// primitive. Instead the blocks of many regions queue up with no branch, and one loop then covers them all.
template <int kEdges, int kSamples, bool kBoxCuts>
class Walker {
public:
    HWY_INLINE Walker(uint64_t keptSamples, Fragments* out) : keptSamples_(keptSamples), out_(out) {}

    // No fragment so far lies at or beyond this.
    HWY_INLINE const Fragments* limit() const { return out_ + queued_; }

    HWY_INLINE void walk(const TileEdge* edges, PixelBox box, uint32_t primitive) {
        const unsigned left = box.left & -kBlockSize;
        const unsigned bottom = box.bottom & -kBlockSize;
        const unsigned width = box.right - left;
        const unsigned height = box.top - bottom;
        const Place corner{bottom / kBlockSize * kBlockRowBytes + left / kBlockSize * kBlockBytes, primitive,
                           kBoxCuts ? span(box.left, box.right) >> left : 0,
                           kBoxCuts ? span(box.bottom, box.top) >> bottom : 0};
        if (HWY_LIKELY(((width - 1) | (height - 1)) < kRegionSize))
            queue(open(edges, corner, 0, 0) & lanesWithin<kBlockSize>(width, height));
        else
            walkLarge(edges, corner, width, height);
    }

    HWY_INLINE Fragments* finish() {
        Fragments* out = out_;
        for (const uint8_t entry : std::span(queue_).first(queued_)) {
            const Region& region = regions_[entry / vm::kLanes];
            const int block = entry % vm::kLanes;
            const uint64_t coverage = coverBlock(region, block);
            *out = {coverage, region.place.offset + kBlockOffset[block], region.place.primitive};
            out += coverage != 0 ? 1 : 0;
        }
        queued_ = regionCount_ = 0;
        return out_ = out;
    }

private:
    static constexpr int kStored = std::max(kEdges, 1);
    static constexpr unsigned kMaxRegions = 16;

    struct Place {
        uint32_t offset;
        uint32_t primitive;
        uint64_t columns;  // A bit for each pixel from here on that is inside the box.
        uint64_t rows;
    };

    struct alignas(kCacheLine) Region {
        int32_t atBlocks[kStored][vm::kLanes];  // Each edge's value at each block's first pixel.
        int32_t steps[kStored][vm::kLanes];     // From there to each of the block's pixels.
        Place place;
        const TileEdge* edges;
    };

    // The lanes whose squares of `kSize` pixels start within a box.
    template <unsigned kSize>
    static HWY_INLINE uint32_t lanesWithin(unsigned width, unsigned height) {
        const auto squares = [](unsigned pixels) { return (1U << (pixels + kSize - 1) / kSize) - 1; };
        return lanesIn(squares(width), squares(height));
    }

    static HWY_INLINE uint32_t lanesInBox(const Place& place, int block) {
        return lanesIn(place.columns >> kLaneX[block] * kBlockSize, place.rows >> kLaneY[block] * kBlockSize);
    }

    static HWY_INLINE Place moved(const Place& place, int x, int y) {
        return {place.offset + y * (kBlockRowBytes / kBlockSize) + x * (kBlockBytes / kBlockSize),
                place.primitive, place.columns >> x, place.rows >> y};
    }

    // Fills in the next region, x and y pixels from `corner`. Returns the blocks that no edge rules out.
    HWY_INLINE uint32_t open(const TileEdge* edges, const Place& corner, int x, int y) {
        Region& region = regions_[regionCount_];
        const Place place = moved(corner, x, y);
        region.place.offset = place.offset;
        region.place.primitive = place.primitive;
        if (kBoxCuts) region.place = place;
        if (kSamples > 1) region.edges = edges;
        return insideAll<kEdges>([&](int lane, int i) HWY_ATTR {
            const Ints d;
            const TileEdge& edge = edges[i];
            const auto steps = stepsOf(edge, lane);
            const auto atBlocks =
                hn::Add(hn::Set(d, edge.c + edge.a * x + edge.b * y), hn::ShiftLeft<2>(steps));
            hn::Store(steps, d, &region.steps[i][lane]);
            hn::Store(atBlocks, d, &region.atBlocks[i][lane]);
            return hn::Add(atBlocks, hn::Set(d, edge.rise));
        });
    }

    HWY_INLINE void queue(uint32_t blocks) {
        for (uint32_t half = 0; half < 2; half++) {
            const uint32_t byte = blocks >> 8 * half & 0xff;
            const uint64_t entries =
                kSetBits[byte] + (regionCount_ * vm::kLanes + 8 * half) * 0x0101010101010101U;
            std::memcpy(&queue_[queued_], &entries, sizeof entries);
            queued_ += std::popcount(byte);
        }
        regionCount_ += blocks != 0 ? 1 : 0;
        if (regionCount_ == kMaxRegions) finish();
    }

    HWY_INLINE void walkLarge(const TileEdge* edges, const Place& corner, unsigned width, unsigned height) {
        // A region spans 15 steps to a block's 3.
        const auto regionsWhere = [&](auto change) HWY_ATTR {
            return insideAll<kEdges>([&](int lane, int i) HWY_ATTR {
                const auto atRegions =
                    hn::Add(hn::Set(Ints(), edges[i].c), hn::ShiftLeft<4>(stepsOf(edges[i], lane)));
                return hn::Add(atRegions, hn::Set(Ints(), 5 * change(edges[i])));
            });
        };
        const uint32_t touched = lanesWithin<kRegionSize>(width, height) &
                                 regionsWhere([](const TileEdge& edge) { return edge.rise; });
        uint32_t interior =
            touched & regionsWhere([](const TileEdge& edge) { return 3 * (edge.a + edge.b) - edge.rise; });
        interior &= kBoxCuts ? lanesIn(wholeRegions(corner.columns), wholeRegions(corner.rows))
                             : lanesIn((1U << width / kRegionSize) - 1, (1U << height / kRegionSize) - 1);

        // Interior regions jump the queue, which is harmless only among the fragments of one primitive.
        if (interior != 0) finish();
        for (uint32_t regions = interior; regions != 0; regions &= regions - 1) {
            const int region = std::countr_zero(regions);
            fill(moved(corner, kLaneX[region] * kRegionSize, kLaneY[region] * kRegionSize));
        }
        for (uint32_t regions = touched & ~interior; regions != 0; regions &= regions - 1) {
            const int x = kLaneX[std::countr_zero(regions)] * kRegionSize;
            const int y = kLaneY[std::countr_zero(regions)] * kRegionSize;
            queue(open(edges, corner, x, y) & lanesWithin<kBlockSize>(width - x, height - y));
        }
    }

    HWY_INLINE void fill(Place place) {
        Fragments* out = std::exchange(out_, out_ + vm::kLanes);
        const uint64_t coverage = keptSamples_;
        HWY_UNROLL(16)
        for (int block = 0; block < vm::kLanes; block++)
            out[block] = {coverage, place.offset + kBlockOffset[block], place.primitive};
    }

    HWY_INLINE uint64_t coverBlock(const Region& region, int block) const {
        const uint32_t lanes = kBoxCuts ? lanesInBox(region.place, block) : kAllLanes;
        uint64_t coverage = 0;
        HWY_UNROLL(4)
        for (int sample = 0; sample < kSamples; sample++) {
            const uint64_t inside = insideAll<kEdges>([&](int lane, int i) HWY_ATTR {
                const Ints d;
                const auto atPixels =
                    hn::Add(hn::Set(d, region.atBlocks[i][block]), hn::Load(d, &region.steps[i][lane]));
                return kSamples == 1 ? atPixels
                                     : hn::Add(atPixels, hn::Set(d, region.edges[i].samples[sample]));
            });
            coverage |= (inside & lanes) << sample * vm::kLanes;
        }
        return kSamples == 1 ? coverage : coverage & keptSamples_;
    }

    std::array<Region, kMaxRegions> regions_;
    std::array<uint8_t, kMaxRegions * vm::kLanes + 8>
        queue_;  // A region's number, then a block's, 4 bits each.
    size_t regionCount_ = 0;
    size_t queued_ = 0;
    uint64_t keptSamples_;
    Fragments* out_;
};

HWY_INLINE void copyVaryings(const std::array<const std::byte*, 3>& corners, size_t bytes, std::byte* to) {
    using Row = float __attribute__((vector_size(kRowBytes), may_alias));
    for (size_t offset = 0; offset < bytes; offset += kRowBytes, to += sizeof(VaryingRows)) {
        const auto at = [&](int corner) { return *reinterpret_cast<const Row*>(corners[corner] + offset); };
        const Row first = at(0);
        const Row second = at(1) - first;
        const Row third = at(2) - first;
        auto* rows = reinterpret_cast<Row*>(to);
        rows[0] = first, rows[1] = second, rows[2] = third;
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
    Walker<kEdges, kSamples, kBoxCuts> walker(keptSamples, &memory.fragments[size.fragments]);
    int record = size.primitiveBytes;
    end = std::min(end, index + (TileMemory::kPrimitiveBytes - record) / recordBytes);
    for (; index < end && walker.limit() <= lastStart; index++, record += recordBytes) {
        const SetupItem& item = memory.setup[static_cast<unsigned>(index) / vm::kLanes];
        const unsigned lane = static_cast<unsigned>(index) % vm::kLanes;
        std::memcpy(&memory.primitives[record], &item.interpolants[lane], sizeof(Interpolants));
        copyVaryings({varyings + memory.corners[0][index], varyings + memory.corners[1][index],
                      varyings + memory.corners[2][index]},
                     varyingBytes, &memory.primitives[record + sizeof(Interpolants)]);
        walker.walk(item.edges[lane].data(), item.boxes[lane], record);
    }
    size = {static_cast<int>(walker.finish() - memory.fragments.data()), record};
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
    Walker<0, kMultisampleCount, true> walker(~uint64_t{0}, out);
    walker.walk(nullptr, box, 0);
    return static_cast<int>(walker.finish() - out);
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
