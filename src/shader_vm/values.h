// Typed values whose operators emit IR into the current Builder, so that code which emits code reads
// like its formula: `F32 lit = max(x * 2.f + 1.f, 0.f)`. ops.h defines each operation.
#pragma once

#include <array>
#include <bit>
#include <concepts>

#include "shader_vm/builder.h"

namespace tessera::vm {

template <Type kValueType, typename Literal>
struct Value {
    static constexpr Type kType = kValueType;
    Id id = kNoId;

    Value() = default;
    // Takes its own literal type only, so that `x * 2` on an F32 is a compile error and not a guess.
    Value(std::same_as<Literal> auto literal)
        : id(Builder::current().emit(Op::Const, kType, {}, bitsOf(literal))) {}

    static Value fromId(Id id) {
        Value value;
        value.id = id;
        return value;
    }
    // False for a default-constructed value, which must not be used in an operation.
    bool exists() const { return id != kNoId; }

private:
    static int32_t bitsOf(float literal) { return std::bit_cast<int32_t>(literal); }
    static int32_t bitsOf(int32_t literal) { return literal; }
    static int32_t bitsOf(bool literal) { return literal ? -1 : 0; }
    static int32_t bitsOf(int64_t literal) { return static_cast<int32_t>(literal); }
};

using F32 = Value<Type::F32, float>;
using I32 = Value<Type::I32, int32_t>;
using Mask = Value<Type::Mask, bool>;
using Scalar = Value<Type::Scalar, int64_t>;

template <typename T>
concept Word = std::same_as<T, F32> || std::same_as<T, I32>;

template <typename T, typename... Args>
T emit(Op op, Args... args) {
    return T::fromId(Builder::current().emit(op, T::kType, {args.id...}));
}

template <typename T, typename... Args>
T emitWithImmediate(Op op, int32_t imm, Args... args) {
    return T::fromId(Builder::current().emit(op, T::kType, {args.id...}, imm));
}

// An I32 constant given as a bit pattern.
inline I32 bits(uint32_t pattern) { return static_cast<int32_t>(pattern); }
inline I32 laneIndex() { return emit<I32>(Op::LaneIndex); }

inline F32 operator+(F32 a, F32 b) { return emit<F32>(Op::FAdd, a, b); }
inline F32 operator-(F32 a, F32 b) { return emit<F32>(Op::FSub, a, b); }
inline F32 operator*(F32 a, F32 b) { return emit<F32>(Op::FMul, a, b); }
inline F32 operator/(F32 a, F32 b) { return emit<F32>(Op::FDiv, a, b); }
inline F32 operator-(F32 a) { return emit<F32>(Op::FNeg, a); }
inline F32 mulAdd(F32 a, F32 b, F32 c) { return emit<F32>(Op::FMulAdd, a, b, c); }
inline F32 mulSub(F32 a, F32 b, F32 c) { return emit<F32>(Op::FMulSub, a, b, c); }
inline F32 negMulAdd(F32 a, F32 b, F32 c) { return emit<F32>(Op::FNegMulAdd, a, b, c); }
inline F32 sqrt(F32 a) { return emit<F32>(Op::FSqrt, a); }
inline F32 abs(F32 a) { return emit<F32>(Op::FAbs, a); }
inline F32 min(F32 a, F32 b) { return emit<F32>(Op::FMin, a, b); }
inline F32 max(F32 a, F32 b) { return emit<F32>(Op::FMax, a, b); }
// NaN gives `low`.
inline F32 clamp(F32 a, F32 low, F32 high) { return min(max(a, low), high); }
inline F32 floor(F32 a) { return emit<F32>(Op::FFloor, a); }
inline F32 ceil(F32 a) { return emit<F32>(Op::FCeil, a); }
inline F32 round(F32 a) { return emit<F32>(Op::FRound, a); }
inline Mask operator==(F32 a, F32 b) { return emit<Mask>(Op::FEq, a, b); }
inline Mask operator!=(F32 a, F32 b) { return emit<Mask>(Op::FNe, a, b); }
inline Mask operator<(F32 a, F32 b) { return emit<Mask>(Op::FLt, a, b); }
inline Mask operator<=(F32 a, F32 b) { return emit<Mask>(Op::FLe, a, b); }
inline Mask operator>(F32 a, F32 b) { return b < a; }
inline Mask operator>=(F32 a, F32 b) { return b <= a; }

inline Mask operator&(Mask a, Mask b) { return emit<Mask>(Op::MaskAnd, a, b); }
inline Mask operator|(Mask a, Mask b) { return emit<Mask>(Op::MaskOr, a, b); }
inline Mask operator^(Mask a, Mask b) { return emit<Mask>(Op::MaskXor, a, b); }
inline Mask operator!(Mask a) { return emit<Mask>(Op::MaskNot, a); }
inline Mask andNot(Mask a, Mask b) { return emit<Mask>(Op::MaskAndNot, a, b); }
inline F32 select(Mask m, F32 yes, F32 no) { return emit<F32>(Op::Select, m, yes, no); }
inline I32 select(Mask m, I32 yes, I32 no) { return emit<I32>(Op::Select, m, yes, no); }
inline Mask select(Mask m, Mask yes, Mask no) { return (m & yes) | andNot(no, m); }

inline I32 operator+(I32 a, I32 b) { return emit<I32>(Op::IAdd, a, b); }
inline I32 operator-(I32 a, I32 b) { return emit<I32>(Op::ISub, a, b); }
inline I32 operator*(I32 a, I32 b) { return emit<I32>(Op::IMul, a, b); }
inline I32 operator-(I32 a) { return 0 - a; }
inline I32 operator&(I32 a, I32 b) { return emit<I32>(Op::And, a, b); }
inline I32 operator|(I32 a, I32 b) { return emit<I32>(Op::Or, a, b); }
inline I32 operator^(I32 a, I32 b) { return emit<I32>(Op::Xor, a, b); }
inline I32 operator~(I32 a) { return a ^ -1; }
inline I32 andNot(I32 a, I32 b) { return emit<I32>(Op::AndNot, a, b); }
inline I32 operator<<(I32 a, I32 b) { return emit<I32>(Op::Shl, a, b); }
inline I32 operator>>(I32 a, I32 b) { return emit<I32>(Op::Sar, a, b); }
inline I32 shiftRightUnsigned(I32 a, I32 b) { return emit<I32>(Op::Shr, a, b); }
inline I32 min(I32 a, I32 b) { return emit<I32>(Op::IMin, a, b); }
inline I32 max(I32 a, I32 b) { return emit<I32>(Op::IMax, a, b); }
inline I32 minUnsigned(I32 a, I32 b) { return emit<I32>(Op::UMin, a, b); }
inline I32 clamp(I32 a, I32 low, I32 high) { return min(max(a, low), high); }
inline Mask operator==(I32 a, I32 b) { return emit<Mask>(Op::IEq, a, b); }
inline Mask operator!=(I32 a, I32 b) { return !(a == b); }
inline Mask operator<(I32 a, I32 b) { return emit<Mask>(Op::ILt, a, b); }
inline Mask operator>(I32 a, I32 b) { return b < a; }
inline Mask operator<=(I32 a, I32 b) { return !(b < a); }
inline Mask operator>=(I32 a, I32 b) { return !(a < b); }
inline Mask lessUnsigned(I32 a, I32 b) { return emit<Mask>(Op::ULt, a, b); }

inline I32 truncate(F32 a) { return emit<I32>(Op::Truncate, a); }
inline I32 roundToInt(F32 a) { return emit<I32>(Op::RoundToInt, a); }
inline F32 toFloat(I32 a) { return emit<F32>(Op::ToFloat, a); }
inline F32 fromBits(I32 a) { return emit<F32>(Op::Bitcast, a); }
// The bits as they stand. Those of a NaN or a denormal vary by machine and must not reach a result.
inline I32 rawBits(F32 a) { return emit<I32>(Op::Bitcast, a); }
// The same bits on every machine: one NaN, and no denormals.
inline I32 floatBits(F32 a) {
    const I32 flushed = select(a == 0.f, rawBits(a) & bits(0x80000000), rawBits(a));
    return select(a != a, 0x7fc00000, flushed);
}

inline I32 add16(I32 a, I32 b) { return emit<I32>(Op::Add16, a, b); }
inline I32 sub16(I32 a, I32 b) { return emit<I32>(Op::Sub16, a, b); }
inline I32 mul16(I32 a, I32 b) { return emit<I32>(Op::Mul16, a, b); }
inline I32 mulHighU16(I32 a, I32 b) { return emit<I32>(Op::MulHighU16, a, b); }
inline I32 mulRound16(I32 a, I32 b) { return emit<I32>(Op::MulRound16, a, b); }
inline I32 min16(I32 a, I32 b) { return emit<I32>(Op::Min16, a, b); }
inline I32 max16(I32 a, I32 b) { return emit<I32>(Op::Max16, a, b); }
inline I32 shl16(I32 a, int count) { return emitWithImmediate<I32>(Op::Shl16, count, a); }
inline I32 shr16(I32 a, int count) { return emitWithImmediate<I32>(Op::Shr16, count, a); }
inline I32 subSatU16(I32 a, I32 b) { return emit<I32>(Op::SubSatU16, a, b); }
inline I32 addSatU8(I32 a, I32 b) { return emit<I32>(Op::AddSatU8, a, b); }
inline I32 dot16(I32 a, I32 b) { return emit<I32>(Op::Dot16, a, b); }
inline I32 dotU8S8(I32 a, I32 b) { return emit<I32>(Op::DotU8S8, a, b); }

constexpr int kZeroByte = 0x80;
// Each argument is the number of one of a's bytes, or kZeroByte; the lowest byte comes first.
inline I32 shuffleBytes(I32 a, uint32_t b0, uint32_t b1, uint32_t b2, uint32_t b3) {
    return emitWithImmediate<I32>(Op::ShuffleBytes, static_cast<int32_t>(b0 | b1 << 8 | b2 << 16 | b3 << 24),
                                  a);
}

template <Word T>
T quadShuffle(T a, int l0, int l1, int l2, int l3) {
    return emitWithImmediate<T>(Op::QuadShuffle, l0 | l1 << 2 | l2 << 4 | l3 << 6, a);
}
// A group of four lanes read as a 2x2 grid, lanes 0 and 1 in its first row.
inline F32 differenceX(F32 a) { return quadShuffle(a, 1, 1, 3, 3) - quadShuffle(a, 0, 0, 2, 2); }
inline F32 differenceY(F32 a) { return quadShuffle(a, 2, 3, 2, 3) - quadShuffle(a, 0, 1, 0, 1); }

}  // namespace tessera::vm
