// The operations of evaluate.h on whole vectors. Compiled once for each of Highway's targets.
#if defined(TESSERA_VM_LANEWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_LANEWISE_INL_H
#undef TESSERA_VM_LANEWISE_INL_H
#else
#define TESSERA_VM_LANEWISE_INL_H
#endif

#include "shader_vm/evaluate.h"
#include "shader_vm/interpreter/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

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

// X(op, number of arguments, result)
// clang-format off
#define TESSERA_VM_VECTOR_OPS(X)                                                         \
    X(FAdd, 2, as<float>(a) + as<float>(b))                                              \
    X(FSub, 2, as<float>(a) - as<float>(b))                                              \
    X(FMul, 2, as<float>(a) * as<float>(b))                                              \
    X(FDiv, 2, as<float>(a) / as<float>(b))                                              \
    X(FSqrt, 1, hn::Sqrt(as<float>(a)))                                                  \
    X(FMulAdd, 3, hn::MulAdd(as<float>(a), as<float>(b), as<float>(c)))                  \
    X(FMulSub, 3, hn::MulAdd(as<float>(a), as<float>(b), hn::Neg(as<float>(c))))         \
    X(FNegMulAdd, 3, hn::NegMulAdd(as<float>(a), as<float>(b), as<float>(c)))            \
    X(FMin, 2, minimum(as<float>(a), as<float>(b)))                                      \
    X(FMax, 2, maximum(as<float>(a), as<float>(b)))                                      \
    X(FAbs, 1, hn::Abs(as<float>(a)))                                                    \
    X(FNeg, 1, hn::Neg(as<float>(a)))                                                    \
    X(FFloor, 1, hn::Floor(as<float>(a)))                                                \
    X(FCeil, 1, hn::Ceil(as<float>(a)))                                                  \
    X(FRound, 1, hn::Round(as<float>(a)))                                                \
    X(FEq, 2, wordsOfMask(hn::Eq(as<float>(a), as<float>(b))))                           \
    X(FLt, 2, wordsOfMask(hn::Lt(as<float>(a), as<float>(b))))                           \
    X(FLe, 2, wordsOfMask(hn::Le(as<float>(a), as<float>(b))))                           \
    X(FNe, 2, wordsOfMask(hn::Not(hn::Eq(as<float>(a), as<float>(b)))))                  \
    X(Truncate, 1, truncate(as<float>(a)))                                               \
    X(RoundToInt, 1, roundToInt(as<float>(a)))                                           \
    X(ToFloat, 1, hn::ConvertTo(hn::ScalableTag<float>(), as<int32_t>(a)))               \
    X(Bitcast, 1, a)                                                                     \
    X(IAdd, 2, a + b)                                                                    \
    X(ISub, 2, a - b)                                                                    \
    X(IMul, 2, a * b)                                                                    \
    X(IMin, 2, hn::Min(as<int32_t>(a), as<int32_t>(b)))                                  \
    X(IMax, 2, hn::Max(as<int32_t>(a), as<int32_t>(b)))                                  \
    X(UMin, 2, hn::Min(a, b))                                                            \
    X(And, 2, a & b)                                                                     \
    X(Or, 2, a | b)                                                                      \
    X(Xor, 2, a ^ b)                                                                     \
    X(AndNot, 2, hn::AndNot(b, a))                                                       \
    X(Shl, 2, a << shiftCount(b))                                                        \
    X(Shr, 2, a >> shiftCount(b))                                                        \
    X(Sar, 2, as<int32_t>(a) >> as<int32_t>(shiftCount(b)))                              \
    X(IEq, 2, wordsOfMask(hn::Eq(a, b)))                                                 \
    X(ILt, 2, wordsOfMask(hn::Lt(as<int32_t>(a), as<int32_t>(b))))                       \
    X(ULt, 2, wordsOfMask(hn::Lt(a, b)))                                                 \
    X(Add16, 2, as<uint16_t>(a) + as<uint16_t>(b))                                       \
    X(Sub16, 2, as<uint16_t>(a) - as<uint16_t>(b))                                       \
    X(Mul16, 2, as<uint16_t>(a) * as<uint16_t>(b))                                       \
    X(MulHighU16, 2, hn::MulHigh(as<uint16_t>(a), as<uint16_t>(b)))                      \
    X(MulRound16, 2, mulRound16(as<int16_t>(a), as<int16_t>(b)))                         \
    X(Min16, 2, hn::Min(as<int16_t>(a), as<int16_t>(b)))                                 \
    X(Max16, 2, hn::Max(as<int16_t>(a), as<int16_t>(b)))                                 \
    X(Shl16, 1, hn::ShiftLeftSame(as<uint16_t>(a), imm))                                 \
    X(Shr16, 1, hn::ShiftRightSame(as<uint16_t>(a), imm))                                \
    X(SubSatU16, 2, hn::SaturatedSub(as<uint16_t>(a), as<uint16_t>(b)))                  \
    X(AddSatU8, 2, hn::SaturatedAdd(as<uint8_t>(a), as<uint8_t>(b)))                     \
    X(Dot16, 2, dot16(as<int32_t>(a), as<int32_t>(b)))                                   \
    X(DotU8S8, 2, dotU8S8(as<uint16_t>(a), as<int16_t>(b)))                              \
    X(ShuffleBytes, 1, hn::TableLookupBytesOr0(a, shuffleTable(Op::ShuffleBytes, imm)))  \
    X(QuadShuffle, 1, hn::TableLookupBytes(a, shuffleTable(Op::QuadShuffle, imm)))       \
    X(MaskNot, 1, hn::Not(a))                                                            \
    X(Select, 3, hn::IfVecThenElse(a, b, c))
// clang-format on

#define TESSERA_VM_VECTOR_FUNCTION(op, count, result)                                     \
    HWY_INLINE Words vector##op([[maybe_unused]] Words a, [[maybe_unused]] Words b,       \
                                [[maybe_unused]] Words c, [[maybe_unused]] int32_t imm) { \
        return as<uint32_t>(result);                                                      \
    }
TESSERA_VM_VECTOR_OPS(TESSERA_VM_VECTOR_FUNCTION)

constexpr Source sourceOf(int variant, int argument) {
    while (argument-- > 0) variant /= kSourceCount;
    return static_cast<Source>(variant % kSourceCount);
}

constexpr int variantCount(int arguments) {
    return arguments == 0 ? 1 : kSourceCount * variantCount(arguments - 1);
}

template <Source kSource>
HWY_INLINE Words fetch(const std::byte* from, Native accumulated, size_t vector) {
    if (kSource == Source::Accumulator) return Words{accumulated};
    const size_t index = kSource == Source::Varying ? vector : vector % kItemVectors;
    return hn::Load(kWords, reinterpret_cast<const uint32_t*>(from) + index * kVectorLanes);
}

using LanewiseFunction = Words (*)(Words, Words, Words, int32_t);

// An absent argument counts as coming from the accumulator, and goes unused.
template <Op kOp, LanewiseFunction kFunction, int kArguments, int kVariant>
const Step* lanewise(const Step* step, std::byte* registers, size_t items,
                     TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    constexpr bool kIsInvariant = kVariant == variantCount(kArguments) - 1;
    // The divider is slow enough that a spare item is worth a branch.
    constexpr bool kIsSlow = kOp == Op::FDiv || kOp == Op::FSqrt;

    const std::byte* a = registers + step->offsets[1];
    const std::byte* b = registers + step->offsets[2];
    const std::byte* c = registers + step->offsets[3];
#define TESSERA_VM_COMPUTE(k)                                                                                \
    if (!kIsSlow || (k) < items * kItemVectors) {                                                            \
        v##k = kFunction(fetch<sourceOf(kVariant, 0)>(a, v##k, k), fetch<sourceOf(kVariant, 1)>(b, v##k, k), \
                         fetch<sourceOf(kVariant, 2)>(c, v##k, k), step->imm)                                \
                   .raw;                                                                                     \
    }
    TESSERA_VM_EACH_VECTOR(TESSERA_VM_COMPUTE)
    return keepAndGoOn<kIsInvariant>(step, 1, registers, items, TESSERA_VM_ACCUMULATOR);
}

template <Op kOp, LanewiseFunction kFunction, int kArguments, int kVariant>
Handler lanewiseVariant() {
    if constexpr (firstTwoCommute(kOp) && sourceOf(kVariant, 0) > sourceOf(kVariant, 1)) {
        return nullptr;
    } else {
        return reinterpret_cast<Handler>(lanewise<kOp, kFunction, kArguments, kVariant>);
    }
}

template <Op kOp, LanewiseFunction kFunction, int kArguments, int... kVariants>
void defineLanewise(Machine& machine, std::integer_sequence<int, kVariants...> /*variants*/) {
    static const std::array kHandlers{lanewiseVariant<kOp, kFunction, kArguments, kVariants>()...};
    machine[kOp] = {kHandlers, true};
}

inline void defineLanewiseOperations(Machine& machine) {
#define TESSERA_VM_DEFINE(op, count, result)           \
    defineLanewise<Op::op, vector##op, count>(machine, \
                                              std::make_integer_sequence<int, variantCount(count)>());
    TESSERA_VM_VECTOR_OPS(TESSERA_VM_DEFINE)
    machine[Op::MaskAnd] = machine[Op::And];
    machine[Op::MaskOr] = machine[Op::Or];
    machine[Op::MaskXor] = machine[Op::Xor];
    machine[Op::MaskAndNot] = machine[Op::AndNot];
}

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
