// Loads and stores on whole vectors. Compiled once for each of Highway's targets.
#if defined(TESSERA_VM_MEMORY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_MEMORY_INL_H
#undef TESSERA_VM_MEMORY_INL_H
#else
#define TESSERA_VM_MEMORY_INL_H
#endif

#include "shader_vm/interpreter/lanewise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

constexpr hn::Full128<uint32_t> kQuad;
constexpr size_t kVectorQuads = kVectorLanes / 4;

// One vector of one item of one step.
struct Part {
    const Step* step;
    std::byte* registers;
    size_t item;
    size_t lane;  // The first.

    uint32_t* words(int operand) const { return step->operand(registers, operand).words(item) + lane; }
    std::byte* address(int operand) const {
        return step->operand(registers, operand).address(item, step->imm);
    }
    Words get(int operand) const { return hn::Load(kWords, words(operand)); }
    void set(int operand, Words value) const { hn::Store(value, kWords, words(operand)); }
};

template <Op kOp, void (*kDoPart)(const Part&)>
HWY_FLATTEN const Step* eachPart(const Step* step, std::byte* registers, size_t items) {
    // No store can touch a copy, so its fields stay in registers.
    std::array<Step, lengthOf(kOp)> copy;
    std::memcpy(copy.data(), step, sizeof copy);
    for (size_t item = 0; item < items; ++item) {
#pragma GCC unroll 2
        for (size_t lane = 0; lane < kLanes; lane += kVectorLanes)
            kDoPart({copy.data(), registers, item, lane});
    }
    return step + copy.size();
}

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

inline void constant(const Part& part) {
    part.set(0, hn::Set(kWords, static_cast<uint32_t>(part.step->imm)));
}

inline void splat(const Part& part) {
    part.set(0, hn::Set(kWords, readUnaligned<uint32_t>(part.address(1))));
}

inline void load(const Part& part) {
    part.set(0, loadWords(kWords, part.address(1) + part.lane * sizeof(uint32_t)));
}

inline void loadQuads(const Part& part) {
    part.set(0, loadQuadsFrom(kWords, [&](size_t quad) {
                 return part.address(static_cast<int>(1 + part.lane / 4 + quad));
             }));
}

inline void gatherRow(const Part& part) {
    const std::byte* base = part.address(4);
    const uint32_t* offsets = part.words(5);
    const auto rowsOfLane = [&](size_t lane) HWY_ATTR {
        return loadQuadsFrom(kWords, [&](size_t quad) { return base + offsets[4 * quad + lane]; });
    };
    Words a = rowsOfLane(0);
    Words b = rowsOfLane(1);
    Words c = rowsOfLane(2);
    Words d = rowsOfLane(3);
    transpose(a, b, c, d);
    part.set(0, a);
    part.set(1, b);
    part.set(2, c);
    part.set(3, d);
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

inline void loadMask(const Part& part) {
    const Words bits =
        hn::Set(kWords, static_cast<uint32_t>(readUnaligned<uint16_t>(part.address(1)) >> part.lane));
    part.set(0, wordsOfMask(hn::TestBit(bits, hn::Set(kWords, 1) << hn::Iota(kWords, 0))));
}

#ifdef TESSERA_X86

// Only x86 has stores that leave the other lanes' words untouched.
template <typename D>
HWY_INLINE void storeWhere(D tag, const uint32_t* mask, const uint32_t* words, std::byte* place) {
    hn::BlendedStore(hn::Load(tag, words), hn::MaskFromVec(hn::Load(tag, mask)), tag,
                     reinterpret_cast<uint32_t*>(place));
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

inline void storeMask(const Part& part) {
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(kWords, hn::MaskFromVec(part.get(1)), bits.data());
    std::memcpy(part.address(0) + part.lane / 8, bits.data(), kVectorLanes / 8);
}

#endif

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

inline void addMemoryHandlers(Handlers& handlers) {
    handlers[Op::Const] = eachPart<Op::Const, constant>;
    handlers[Op::Splat] = eachPart<Op::Splat, splat>;
    handlers[Op::Load] = handlers[Op::Reload] = eachPart<Op::Load, load>;
    handlers[Op::LoadQuads] = handlers[Op::ReloadQuads] = eachPart<Op::LoadQuads, loadQuads>;
    handlers[Op::GatherRow] = eachPart<Op::GatherRow, gatherRow>;
    handlers[Op::StoreRows] = eachPart<Op::StoreRows, storeRows>;
    handlers[Op::LoadMask] = eachPart<Op::LoadMask, loadMask>;
    handlers[Op::LoadLocal] = eachPart<Op::LoadLocal, loadLocal>;
    handlers[Op::StoreLocal] = eachPart<Op::StoreLocal, storeLocal>;
#ifdef TESSERA_X86
    handlers[Op::Store] = eachPart<Op::Store, store>;
    handlers[Op::StoreQuads] = eachPart<Op::StoreQuads, storeQuads>;
    handlers[Op::StoreMask] = eachPart<Op::StoreMask, storeMask>;
#endif
}

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
