// Loads and stores on whole vectors. Compiled once for each of Highway's targets.
#if defined(TESSERA_VM_MEMORY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_MEMORY_INL_H
#undef TESSERA_VM_MEMORY_INL_H
#else
#define TESSERA_VM_MEMORY_INL_H
#endif

#include "shader_vm/interpreter/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

constexpr hn::Full128<uint32_t> kQuad;
constexpr size_t kVectorQuads = kVectorLanes / 4;

template <typename D>
HWY_INLINE hn::Vec<D> loadWords(D tag, const void* address) {
    return hn::BitCast(tag, hn::LoadU(hn::Repartition<uint8_t, D>(), static_cast<const uint8_t*>(address)));
}

// A vector of the four words at placeOfQuad(0), the four at placeOfQuad(1), and so on.
template <typename D, typename Place>
HWY_INLINE hn::Vec<D> loadQuadsFrom(D tag, const Place& placeOfQuad, size_t first = 0) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        return loadWords(tag, placeOfQuad(first));
    } else {
        const hn::Half<D> half;
        return hn::Combine(tag, loadQuadsFrom(half, placeOfQuad, first + hn::MaxLanes(half) / 4),
                           loadQuadsFrom(half, placeOfQuad, first));
    }
}

// The reverse, to places `stride` bytes apart.
template <typename D>
HWY_INLINE void storeQuadsTo(D /*tag*/, hn::Vec<D> words, std::byte* place, ptrdiff_t stride) {
    if constexpr (hn::MaxLanes(D()) == 4) {
        const hn::Full128<uint8_t> bytes;
        hn::StoreU(hn::BitCast(bytes, words), bytes, reinterpret_cast<uint8_t*>(place));
    } else {
        const hn::Half<D> half;
        storeQuadsTo(half, hn::LowerHalf(half, words), place, stride);
        storeQuadsTo(half, hn::UpperHalf(half, words),
                     place + stride * static_cast<ptrdiff_t>(hn::MaxLanes(half) / 4), stride);
    }
}

// Transposes each 4x4 block of words.
HWY_INLINE void transpose(Words& a, Words& b, Words& c, Words& d) {
    const hn::ScalableTag<uint64_t> pairs;
    const auto lowAb = as<uint64_t>(hn::InterleaveLower(kWords, a, b));
    const auto highAb = as<uint64_t>(hn::InterleaveUpper(kWords, a, b));
    const auto lowCd = as<uint64_t>(hn::InterleaveLower(kWords, c, d));
    const auto highCd = as<uint64_t>(hn::InterleaveUpper(kWords, c, d));
    a = as<uint32_t>(hn::InterleaveLower(pairs, lowAb, lowCd));
    b = as<uint32_t>(hn::InterleaveUpper(pairs, lowAb, lowCd));
    c = as<uint32_t>(hn::InterleaveLower(pairs, highAb, highCd));
    d = as<uint32_t>(hn::InterleaveUpper(pairs, highAb, highCd));
}

inline Words constant(const Part& part) { return hn::Set(kWords, static_cast<uint32_t>(part.step->imm)); }

inline Words laneIndex(const Part& part) { return hn::Iota(kWords, static_cast<uint32_t>(part.lane)); }

inline Words splat(const Part& part) { return hn::Set(kWords, readUnaligned<uint32_t>(part.address(1))); }

inline Words load(const Part& part) {
    return loadWords(kWords, part.address(1) + part.lane * sizeof(uint32_t));
}

inline Words loadQuads(const Part& part) {
    return loadQuadsFrom(
        kWords, [&](size_t quad) { return part.address(static_cast<int>(1 + part.lane / 4 + quad)); });
}

inline void storeRows(const Part& part) {
    Words a = part.get(1);
    Words b = part.get(2);
    Words c = part.get(3);
    Words d = part.get(4);
    transpose(a, b, c, d);
    const ptrdiff_t stride = part.step->imm2();
    std::byte* first = part.address(0) + static_cast<ptrdiff_t>(part.lane) * stride;
    storeQuadsTo(kWords, a, first, 4 * stride);
    storeQuadsTo(kWords, b, first + stride, 4 * stride);
    storeQuadsTo(kWords, c, first + 2 * stride, 4 * stride);
    storeQuadsTo(kWords, d, first + 3 * stride, 4 * stride);
}

inline Words loadMask(const Part& part) {
    const Words bits = hn::Set(kWords, readUnaligned<uint16_t>(part.address(1)));
    return wordsOfMask(hn::TestBit(bits, hn::Set(kWords, 1) << laneIndex(part)));
}

// Leaves the other lanes' words untouched, which only x86 has an instruction for.
template <typename D>
HWY_INLINE void storeWhere(D tag, const uint32_t* mask, const uint32_t* words, std::byte* place) {
#ifdef TESSERA_X86
    hn::BlendedStore(hn::Load(tag, words), hn::MaskFromVec(hn::Load(tag, mask)), tag,
                     reinterpret_cast<uint32_t*>(place));
#else
    if (hn::AllTrue(tag, hn::MaskFromVec(hn::Load(tag, mask)))) {
        std::memcpy(place, words, hn::MaxLanes(tag) * sizeof(uint32_t));
        return;
    }
    for (size_t lane = 0; lane < hn::MaxLanes(tag); ++lane) {
        if (mask[lane] != 0) std::memcpy(place + lane * sizeof(uint32_t), words + lane, sizeof(uint32_t));
    }
#endif
}

inline void store(const Part& part) {
    storeWhere(kWords, part.words(2), part.words(1), part.address(0) + part.lane * sizeof(uint32_t));
}

inline void storeQuads(const Part& part) {
#pragma GCC unroll 4
    for (size_t quad = 0; quad < kVectorQuads; ++quad) {
        storeWhere(kQuad, part.words(5) + 4 * quad, part.words(4) + 4 * quad,
                   part.address(static_cast<int>(part.lane / 4 + quad)));
    }
}

// The item's first vector stores the bits of all.
inline void storeMask(const Part& part) {
    if (part.lane != 0) return;
    uint16_t bits = 0;
    for (size_t lane = 0; lane < kLanes; lane += kVectorLanes) {
        std::array<uint8_t, 8> bytes{};
        hn::StoreMaskBits(kWords, hn::MaskFromVec(hn::Load(kWords, part.words(1) + lane)), bytes.data());
        bits |= readUnaligned<uint16_t>(bytes.data()) << lane;
    }
    std::memcpy(part.address(0), &bits, sizeof bits);
}

HWY_INLINE bool allEqualFirst(const uint32_t* words) {
    return hn::AllTrue(kWords, hn::Eq(hn::Load(kWords, words), hn::Set(kWords, words[0])));
}

inline uint32_t* localOfLane(const Part& part, int indices, size_t lane) {
    return localWords(part.registers, part.step->imm + static_cast<int32_t>(part.words(indices)[lane]),
                      part.item) +
           part.lane;
}

// Arrays are mostly indexed by a loop counter, on which the lanes agree.
inline void loadLocal(const Part& part) {
    if (allEqualFirst(part.words(1))) {
        part.set(0, hn::Load(kWords, localOfLane(part, 1, 0)));
        return;
    }
    for (size_t lane = 0; lane < kVectorLanes; ++lane) part.words(0)[lane] = localOfLane(part, 1, lane)[lane];
}

inline void storeLocal(const Part& part) {
    if (allEqualFirst(part.words(0))) {
        uint32_t* place = localOfLane(part, 0, 0);
        hn::Store(hn::IfVecThenElse(part.get(2), part.get(1), hn::Load(kWords, place)), kWords, place);
        return;
    }
    for (size_t lane = 0; lane < kVectorLanes; ++lane) {
        if (part.words(2)[lane] != 0) localOfLane(part, 0, lane)[lane] = part.words(1)[lane];
    }
}

inline void defineMemoryOperations(Machine& machine) {
    machine.define<accumulate<Op::Const, constant>>(Op::Const, true);
    machine.define<accumulate<Op::LaneIndex, laneIndex>>(Op::LaneIndex, true);
    machine.define<accumulate<Op::Splat, splat>>(Op::Splat, true);
    machine.define<accumulate<Op::Load, load>>(Op::Load, true);
    machine.define<accumulate<Op::LoadQuads, loadQuads>>(Op::LoadQuads, true);
    machine.define<accumulate<Op::LoadMask, loadMask>>(Op::LoadMask, true);
    machine.define<eachPart<Op::Store, store>>(Op::Store);
    machine.define<eachPart<Op::StoreQuads, storeQuads>>(Op::StoreQuads);
    machine.define<eachPart<Op::StoreRows, storeRows>>(Op::StoreRows);
    machine.define<eachPart<Op::StoreMask, storeMask>>(Op::StoreMask);
    machine.define<eachPart<Op::LoadLocal, loadLocal>>(Op::LoadLocal);
    machine.define<eachPart<Op::StoreLocal, storeLocal>>(Op::StoreLocal);
    machine[Op::Reload] = machine[Op::Load];
    machine[Op::ReloadQuads] = machine[Op::LoadQuads];
}

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
