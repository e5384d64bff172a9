// The operations of evaluate.h on whole vectors. Compiled once for each of Highway's targets.
#if defined(TESSERA_VM_LANEWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_LANEWISE_INL_H
#undef TESSERA_VM_LANEWISE_INL_H
#else
#define TESSERA_VM_LANEWISE_INL_H
#endif

#include <hwy/highway.h>

#include "shader_vm/interpreter/step.h"

// Where x86 has one instruction with just our meaning, and Highway would work around it or lacks it.
#undef TESSERA_X86
#if HWY_TARGET == HWY_AVX3
#define TESSERA_X86(name) _mm512_##name
#elif HWY_TARGET == HWY_AVX2
#define TESSERA_X86(name) _mm256_##name
#endif

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
using Words = Vector<uint32_t>;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr size_t kVectorLanes = hn::MaxLanes(kWords);

template <typename T, typename From>
HWY_INLINE Vector<T> as(From vector) {
    return hn::BitCast(hn::ScalableTag<T>(), vector);
}

template <typename M>
HWY_INLINE Words wordsOfMask(M mask) {
    return hn::VecFromMask(kWords, hn::RebindMask(kWords, mask));
}

using Floats = Vector<float>;
using Ints = Vector<int32_t>;
using Halves = Vector<uint16_t>;
using SignedHalves = Vector<int16_t>;

#ifdef TESSERA_X86

HWY_INLINE Floats minimum(Floats a, Floats b) { return hn::Min(a, b); }
HWY_INLINE Floats maximum(Floats a, Floats b) { return hn::Max(a, b); }
HWY_INLINE Ints truncate(Floats a) { return Ints{TESSERA_X86(cvttps_epi32)(a.raw)}; }
HWY_INLINE Ints roundToInt(Floats a) { return Ints{TESSERA_X86(cvtps_epi32)(a.raw)}; }
HWY_INLINE Words shiftCount(Words count) { return count; }
HWY_INLINE SignedHalves mulRound16(SignedHalves a, SignedHalves b) { return hn::MulFixedPoint15(a, b); }
HWY_INLINE Ints dot16(Ints a, Ints b) { return Ints{TESSERA_X86(madd_epi16)(a.raw, b.raw)}; }
HWY_INLINE SignedHalves dotU8S8(Halves a, SignedHalves b) {
    return SignedHalves{TESSERA_X86(maddubs_epi16)(a.raw, b.raw)};
}

#else

HWY_INLINE Floats minimum(Floats a, Floats b) { return hn::IfThenElse(hn::Lt(a, b), a, b); }
HWY_INLINE Floats maximum(Floats a, Floats b) { return hn::IfThenElse(hn::Gt(a, b), a, b); }

HWY_INLINE Ints truncate(Floats a) {
    const hn::ScalableTag<int32_t> ints;
    const auto fits = hn::Lt(hn::Abs(a), hn::Set(hn::ScalableTag<float>(), 0x1p31F));
    return hn::IfThenElse(hn::RebindMask(ints, fits), hn::ConvertTo(ints, a), hn::Set(ints, INT32_MIN));
}

HWY_INLINE Ints roundToInt(Floats a) { return truncate(hn::Round(a)); }
HWY_INLINE Words shiftCount(Words count) { return hn::Min(count, hn::Set(kWords, 32)); }

// Highway saturates -1 * -1, which must wrap.
HWY_INLINE SignedHalves mulRound16(SignedHalves a, SignedHalves b) {
    const auto lowest = hn::Set(hn::ScalableTag<int16_t>(), INT16_MIN);
    return hn::IfThenElse(hn::Eq(hn::Max(a, b), lowest), lowest, hn::MulFixedPoint15(a, b));
}

template <int kBits, typename V>
HWY_INLINE V lowPart(V a) {
    return hn::ShiftRight<kBits>(hn::ShiftLeft<kBits>(a));
}

HWY_INLINE Ints dot16(Ints a, Ints b) {
    return lowPart<16>(a) * lowPart<16>(b) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
}

HWY_INLINE SignedHalves dotU8S8(Halves a, SignedHalves b) {
    return hn::SaturatedAdd(as<int16_t>(lowPart<8>(a)) * lowPart<8>(b),
                            as<int16_t>(hn::ShiftRight<8>(a)) * hn::ShiftRight<8>(b));
}

#endif

// For hn::TableLookupBytesOr0, which picks from each group of four words.
HWY_INLINE Words shuffleTable(Op op, int32_t imm) {
    const Words lane = hn::Iota(kWords, 0) & hn::Set(kWords, 3);
    const Words pattern = hn::Set(kWords, static_cast<uint32_t>(imm));
    const Words nextWord = hn::Set(kWords, 0x04040404);
    if (op == Op::ShuffleBytes) return pattern + lane * nextWord;
    return hn::Set(kWords, 0x03020100) + ((pattern >> (lane + lane)) & hn::Set(kWords, 3)) * nextWord;
}

// X(op, result)
// clang-format off
#undef TESSERA_VM_VECTOR_OPS
#define TESSERA_VM_VECTOR_OPS(X)                                                \
    X(FAdd, as<float>(a) + as<float>(b))                                        \
    X(FSub, as<float>(a) - as<float>(b))                                        \
    X(FMul, as<float>(a) * as<float>(b))                                        \
    X(FDiv, as<float>(a) / as<float>(b))                                        \
    X(FSqrt, hn::Sqrt(as<float>(a)))                                            \
    X(FMulAdd, hn::MulAdd(as<float>(a), as<float>(b), as<float>(c)))            \
    X(FMulSub, hn::MulAdd(as<float>(a), as<float>(b), hn::Neg(as<float>(c))))   \
    X(FNegMulAdd, hn::NegMulAdd(as<float>(a), as<float>(b), as<float>(c)))      \
    X(FMin, minimum(as<float>(a), as<float>(b)))                                \
    X(FMax, maximum(as<float>(a), as<float>(b)))                                \
    X(FAbs, hn::Abs(as<float>(a)))                                              \
    X(FNeg, hn::Neg(as<float>(a)))                                              \
    X(FFloor, hn::Floor(as<float>(a)))                                          \
    X(FCeil, hn::Ceil(as<float>(a)))                                            \
    X(FRound, hn::Round(as<float>(a)))                                          \
    X(FEq, wordsOfMask(hn::Eq(as<float>(a), as<float>(b))))                     \
    X(FLt, wordsOfMask(hn::Lt(as<float>(a), as<float>(b))))                     \
    X(FLe, wordsOfMask(hn::Le(as<float>(a), as<float>(b))))                     \
    X(FNe, wordsOfMask(hn::Not(hn::Eq(as<float>(a), as<float>(b)))))            \
    X(Truncate, truncate(as<float>(a)))                                         \
    X(RoundToInt, roundToInt(as<float>(a)))                                     \
    X(ToFloat, hn::ConvertTo(hn::ScalableTag<float>(), as<int32_t>(a)))         \
    X(Bitcast, a)                                                               \
    X(IAdd, a + b)                                                              \
    X(ISub, a - b)                                                              \
    X(IMul, a * b)                                                              \
    X(IMin, hn::Min(as<int32_t>(a), as<int32_t>(b)))                            \
    X(IMax, hn::Max(as<int32_t>(a), as<int32_t>(b)))                            \
    X(UMin, hn::Min(a, b))                                                      \
    X(And, a & b)                                                               \
    X(Or, a | b)                                                                \
    X(Xor, a ^ b)                                                               \
    X(AndNot, hn::AndNot(b, a))                                                 \
    X(Shl, a << shiftCount(b))                                                  \
    X(Shr, a >> shiftCount(b))                                                  \
    X(Sar, as<int32_t>(a) >> as<int32_t>(shiftCount(b)))                        \
    X(IEq, wordsOfMask(hn::Eq(a, b)))                                           \
    X(ILt, wordsOfMask(hn::Lt(as<int32_t>(a), as<int32_t>(b))))                 \
    X(ULt, wordsOfMask(hn::Lt(a, b)))                                           \
    X(Add16, as<uint16_t>(a) + as<uint16_t>(b))                                 \
    X(Sub16, as<uint16_t>(a) - as<uint16_t>(b))                                 \
    X(Mul16, as<uint16_t>(a) * as<uint16_t>(b))                                 \
    X(MulHighU16, hn::MulHigh(as<uint16_t>(a), as<uint16_t>(b)))                \
    X(MulRound16, mulRound16(as<int16_t>(a), as<int16_t>(b)))                   \
    X(Min16, hn::Min(as<int16_t>(a), as<int16_t>(b)))                           \
    X(Max16, hn::Max(as<int16_t>(a), as<int16_t>(b)))                           \
    X(Shl16, hn::ShiftLeftSame(as<uint16_t>(a), imm))                           \
    X(Shr16, hn::ShiftRightSame(as<uint16_t>(a), imm))                          \
    X(Sar16, hn::ShiftRightSame(as<int16_t>(a), imm))                           \
    X(AddSatU16, hn::SaturatedAdd(as<uint16_t>(a), as<uint16_t>(b)))            \
    X(SubSatU16, hn::SaturatedSub(as<uint16_t>(a), as<uint16_t>(b)))            \
    X(AddSatU8, hn::SaturatedAdd(as<uint8_t>(a), as<uint8_t>(b)))               \
    X(SubSatU8, hn::SaturatedSub(as<uint8_t>(a), as<uint8_t>(b)))               \
    X(Dot16, dot16(as<int32_t>(a), as<int32_t>(b)))                             \
    X(DotU8S8, dotU8S8(as<uint16_t>(a), as<int16_t>(b)))                        \
    X(ShuffleBytes, hn::TableLookupBytesOr0(a, shuffleTable(Op::ShuffleBytes, imm))) \
    X(QuadShuffle, hn::TableLookupBytes(a, shuffleTable(Op::QuadShuffle, imm))) \
    X(MaskNot, hn::Not(a))                                                      \
    X(Select, hn::IfVecThenElse(a, b, c))
// clang-format on

#undef TESSERA_VM_VECTOR_FUNCTION
#define TESSERA_VM_VECTOR_FUNCTION(op, result)                                            \
    HWY_INLINE Words vector##op([[maybe_unused]] Words a, [[maybe_unused]] Words b,       \
                                [[maybe_unused]] Words c, [[maybe_unused]] int32_t imm) { \
        return as<uint32_t>(result);                                                      \
    }
TESSERA_VM_VECTOR_OPS(TESSERA_VM_VECTOR_FUNCTION)

// An absent operand names the start of the registers, and its load is dropped as unused.
template <Words (*kFunction)(Words, Words, Words, int32_t)>
const Step* lanewise(const Step* step, std::byte* registers, size_t items) {
    uint32_t* result = step->operand(registers, 0).words(0);
    const Operand a = step->operand(registers, 1);
    const Operand b = step->operand(registers, 2);
    const Operand c = step->operand(registers, 3);
    const int32_t imm = step->imm;
    const auto doItem = [&](size_t item) HWY_ATTR {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < kLanes; lane += kVectorLanes) {
            const Words value =
                kFunction(hn::Load(kWords, a.words(item) + lane), hn::Load(kWords, b.words(item) + lane),
                          hn::Load(kWords, c.words(item) + lane), imm);
            hn::Store(value, kWords, result + item * kLanes + lane);
        }
    };
    size_t item = 0;
    do {
        doItem(item);
    } while (++item < items);
    return step + 1;
}

inline void addLanewiseHandlers(Handlers& handlers) {
#undef TESSERA_VM_VECTOR_HANDLER
#define TESSERA_VM_VECTOR_HANDLER(op, result) handlers[Op::op] = lanewise<vector##op>;
    TESSERA_VM_VECTOR_OPS(TESSERA_VM_VECTOR_HANDLER)
    handlers[Op::MaskAnd] = handlers[Op::And];
    handlers[Op::MaskOr] = handlers[Op::Or];
    handlers[Op::MaskXor] = handlers[Op::Xor];
    handlers[Op::MaskAndNot] = handlers[Op::AndNot];
    handlers[kCopy] = handlers[Op::Bitcast];
}

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
