// The definition of every operation that works on each lane alone. Constant folding and the portable
// interpreter both use it. The thread must be in ScopedFloatMode.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "shader_vm/ops.h"

namespace tessera::vm {

constexpr uint32_t kSignBit = 0x80000000;

// Whether evaluate() defines `op`.
constexpr bool isLanewise(Op op) { return op >= Op::FAdd && op <= Op::Select; }

constexpr bool firstTwoCommute(Op op) {
    switch (op) {
        case Op::FAdd:
        case Op::FMul:
        case Op::FMulAdd:
        case Op::FMulSub:
        case Op::FNegMulAdd:
        case Op::FEq:
        case Op::FNe:
        case Op::IAdd:
        case Op::IMul:
        case Op::IMin:
        case Op::IMax:
        case Op::UMin:
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::IEq:
        case Op::Add16:
        case Op::Mul16:
        case Op::MulHighU16:
        case Op::MulRound16:
        case Op::Min16:
        case Op::Max16:
        case Op::AddSatU8:
        case Op::Dot16:
        case Op::MaskAnd:
        case Op::MaskOr:
        case Op::MaskXor:
        case Op::SAdd: return true;
        default: return false;
    }
}

namespace lane {

inline float asFloat(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t asBits(float value) { return std::bit_cast<uint32_t>(value); }
inline uint32_t asMask(bool value) { return value ? ~0U : 0; }

inline float fusedMulAdd(float a, float b, float c) {
#if defined(__FP_FAST_FMAF) || defined(__ARM_FEATURE_FMA)
    return __builtin_fmaf(a, b, c);
#else
    // The product is exact in a double. Rounding twice errs only if the first rounding lands on a tie between
    // two floats, and then what it lost says which way to go.
    const double product = double{a} * b;
    const double sum = product + c;
    auto bits = std::bit_cast<uint64_t>(sum);
    if ((bits & 0x1fffffff) != 0x10000000) [[likely]]
        return static_cast<float>(sum);

    const double fromC = sum - product;
    const double lost = (product - (sum - fromC)) + (c - fromC);
    if (lost != 0) bits = (lost < 0) == (sum < 0) ? bits + 1 : bits - 1;
    return static_cast<float>(std::bit_cast<double>(bits));
#endif
}

inline float withSignOf(float magnitude, float sign) { return __builtin_copysignf(magnitude, sign); }

inline float round(float x) {
    constexpr float kAllWhole = 0x1p23F;
    const float magnitude = __builtin_fabsf(x);
    return magnitude < kAllWhole ? withSignOf(magnitude + kAllWhole - kAllWhole, x) : x;
}

inline float floor(float x) {
    const float nearest = round(x);
    return nearest > x ? nearest - 1 : nearest;
}

inline uint32_t truncate(float x) {
    return __builtin_fabsf(x) < 0x1p31F ? static_cast<uint32_t>(static_cast<int32_t>(x)) : kSignBit;
}

// Applies `function` to each pair of Parts that stand at the same place in `a` and `b`.
template <typename Part>
uint32_t eachPart(uint32_t a, uint32_t b, auto function) {
    constexpr int kBits = 8 * sizeof(Part);
    uint32_t result = 0;
#pragma GCC unroll 4
    for (int shift = 0; shift < 32; shift += kBits) {
        const auto part = function(static_cast<Part>(a >> shift), static_cast<Part>(b >> shift));
        result |= (static_cast<uint32_t>(part) & ((1U << kBits) - 1)) << shift;
    }
    return result;
}

inline uint32_t dot16(uint32_t a, uint32_t b) {
    const auto product = [=](int shift) {
        return static_cast<uint32_t>(static_cast<int16_t>(a >> shift) * static_cast<int16_t>(b >> shift));
    };
    return product(0) + product(16);
}

inline int dotU8S8(int a, int b) {
    const int sum = (a & 0xff) * static_cast<int8_t>(b) + (a >> 8) * static_cast<int8_t>(b >> 8);
    return std::clamp(sum, INT16_MIN, INT16_MAX);
}

// Byte k of the result is byte (pattern's byte k) of `a`, or `zero` where the pattern says 0x80.
inline uint32_t shuffleBytes(uint32_t a, uint32_t pattern, uint32_t zero = 0) {
    return eachPart<uint8_t>(pattern, 0, [=](int from, int) { return from < 4 ? a >> 8 * from : zero; });
}

}  // namespace lane

// One lane's result from that lane's arguments. A Mask is 0 or ~0. Inlined, a constant `op` costs no switch.
[[gnu::always_inline]] inline uint32_t evaluate(Op op, uint32_t a, uint32_t b, uint32_t c, int32_t imm) {
    using namespace lane;
    const float x = asFloat(a);
    const float y = asFloat(b);
    const float z = asFloat(c);
    const auto i = static_cast<int32_t>(a);
    const auto j = static_cast<int32_t>(b);

    switch (op) {
        case Op::FAdd: return asBits(x + y);
        case Op::FSub: return asBits(x - y);
        case Op::FMul: return asBits(x * y);
        case Op::FDiv: return asBits(x / y);
        case Op::FSqrt: return asBits(__builtin_sqrtf(x));
        case Op::FMulAdd: return asBits(fusedMulAdd(x, y, z));
        case Op::FMulSub: return asBits(fusedMulAdd(x, y, -z));
        case Op::FNegMulAdd: return asBits(fusedMulAdd(-x, y, z));
        case Op::FMin: return x < y ? a : b;
        case Op::FMax: return x > y ? a : b;
        case Op::FAbs: return a & ~kSignBit;
        case Op::FNeg: return a ^ kSignBit;
        case Op::FFloor: return asBits(lane::floor(x));
        case Op::FCeil: return asBits(-lane::floor(-x));
        case Op::FRound: return asBits(lane::round(x));
        case Op::FEq: return asMask(x == y);
        case Op::FLt: return asMask(x < y);
        case Op::FLe: return asMask(x <= y);
        case Op::FNe: return asMask(x != y);

        case Op::Truncate: return lane::truncate(x);
        case Op::RoundToInt: return lane::truncate(lane::round(x));
        case Op::ToFloat: return asBits(static_cast<float>(i));
        case Op::Bitcast: return a;

        case Op::IAdd: return a + b;
        case Op::ISub: return a - b;
        case Op::IMul: return a * b;
        case Op::IMin: return i < j ? a : b;
        case Op::IMax: return i > j ? a : b;
        case Op::UMin: return a < b ? a : b;
        case Op::And:
        case Op::MaskAnd: return a & b;
        case Op::Or:
        case Op::MaskOr: return a | b;
        case Op::Xor:
        case Op::MaskXor: return a ^ b;
        case Op::AndNot:
        case Op::MaskAndNot: return a & ~b;
        case Op::MaskNot: return ~a;
        case Op::Shl: return b < 32 ? a << b : 0;
        case Op::Shr: return b < 32 ? a >> b : 0;
        case Op::Sar: return static_cast<uint32_t>(i >> std::min(b, 31U));
        case Op::IEq: return asMask(a == b);
        case Op::ILt: return asMask(i < j);
        case Op::ULt: return asMask(a < b);
        case Op::Select: return (a & b) | (~a & c);

        case Op::Add16: return eachPart<uint16_t>(a, b, [](int p, int q) { return p + q; });
        case Op::Sub16: return eachPart<uint16_t>(a, b, [](int p, int q) { return p - q; });
        case Op::Mul16: return eachPart<int16_t>(a, b, [](int p, int q) { return p * q; });
        case Op::MulHighU16:
            return eachPart<uint16_t>(a, b, [](uint32_t p, uint32_t q) { return p * q >> 16; });
        case Op::MulRound16:
            return eachPart<int16_t>(a, b, [](int p, int q) { return (p * q + 0x4000) >> 15; });
        case Op::Min16: return eachPart<int16_t>(a, b, [](int p, int q) { return std::min(p, q); });
        case Op::Max16: return eachPart<int16_t>(a, b, [](int p, int q) { return std::max(p, q); });
        case Op::Shl16: return eachPart<uint16_t>(a, 0, [imm](int p, int) { return p << imm; });
        case Op::Shr16: return eachPart<uint16_t>(a, 0, [imm](int p, int) { return p >> imm; });
        case Op::SubSatU16: return eachPart<uint16_t>(a, b, [](int p, int q) { return std::max(p - q, 0); });
        case Op::AddSatU8: return eachPart<uint8_t>(a, b, [](int p, int q) { return std::min(p + q, 0xff); });
        case Op::Dot16: return lane::dot16(a, b);
        case Op::DotU8S8: return eachPart<uint16_t>(a, b, lane::dotU8S8);
        case Op::ShuffleBytes: return lane::shuffleBytes(a, static_cast<uint32_t>(imm));

        default: return 0;
    }
}

// evaluate(), out of line, for an `op` that is not known until run time.
uint32_t fold(Op op, uint32_t a, uint32_t b = 0, uint32_t c = 0, int32_t imm = 0);

}  // namespace tessera::vm
