// The polynomials are minimax fits, with the leading terms fixed so that the obvious cases come out exact.
// Taking a NaN's or a denormal's bits is harmless wherever it happens here: the result ignores them.
#include "shader_vm/math.h"

#include <limits>
#include <numbers>

namespace tessera::vm {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kHalfPi = kPi / 2;
// Adding this rounds a small float to a whole number, which then stands in the low bits of the sum.
constexpr float kRounder = 0x1.8p23F;

F32 wholePower(F32 x, unsigned exponent) {
    F32 power = x;
    for (int bit = static_cast<int>(std::bit_width(exponent)) - 2; bit >= 0; --bit) {
        power = power * power;
        if ((exponent >> bit & 1) != 0) power = power * x;
    }
    return power;
}

// An angle as a rest in [-pi/2, pi/2] and a number of half turns, each of which flips sine and cosine.
struct ReducedAngle {
    F32 rest;
    I32 flip;  // The sign bit, if the number is odd.

    explicit ReducedAngle(F32 x) {
        constexpr auto kRestOfPi = static_cast<float>(std::numbers::pi - kPi);
        const F32 rounded = mulAdd(x, std::numbers::inv_pi_v<float>, kRounder);
        const F32 halfTurns = rounded - kRounder;
        rest = negMulAdd(halfTurns, kRestOfPi, negMulAdd(halfTurns, kPi, x));
        flip = rawBits(rounded) << 31;
    }

    F32 sineOfRest() const {
        return rest * polynomial(rest * rest,
                                 {1.F, -0.166666596F, 0.00833306625F, -0.000198096029F, 2.60578064e-6F});
    }
    F32 cosineOfRest() const {
        return polynomial(rest * rest, {1.F, -0.499999323F, 0.0416639895F, -0.00138559273F, 2.31943898e-5F});
    }
    // The clamp is for angles too large to reduce.
    F32 flipped(F32 value) const { return clamp(fromBits(rawBits(value) ^ flip), -1.F, 1.F); }
};

// For x in [0, 1].
F32 smallArcTangent(F32 x) {
    return x * polynomial(x * x, {1.F, -0.333284919F, 0.198978723F, -0.135445711F, 0.0848409321F,
                                  -0.0377966188F, 0.00810633252F});
}

// Arguments that stray beyond 1, as dot products of unit vectors do, count as 1.
F32 arcCosineOfMagnitude(F32 x) {
    const F32 a = min(abs(x), 1.F);
    return sqrt(1.F - a) * polynomial(a, {kHalfPi, -0.214559451F, 0.0882839685F, -0.0462289211F, 0.020964634F,
                                          -0.00505192354F});
}

I32 magnitude(I32 a) { return max(a, -a); }

}  // namespace

F32 polynomial(F32 x, std::initializer_list<float> coefficients) {
    auto coefficient = std::rbegin(coefficients);
    F32 sum = *coefficient;
    while (++coefficient != std::rend(coefficients)) sum = mulAdd(sum, x, *coefficient);
    return sum;
}

F32 fract(F32 x) { return min(x - floor(x), 0x1.fffffep-1F); }

F32 lerp(F32 a, F32 b, F32 t) { return mulAdd(b - a, t, a); }

F32 inverseSqrt(F32 x) { return 1.F / sqrt(x); }

F32 exp2(F32 x) {
    // At the ends of this range the scale becomes zero and infinity.
    const F32 bounded = clamp(x, -127.F, 128.F);
    const F32 whole = floor(bounded);
    const F32 scale = fromBits(rawBits(whole + (kRounder + 127)) << 23);
    return scale * polynomial(bounded - whole, {1.F, 0.693151312F, 0.24016445F, 0.0557999141F, 0.00901702933F,
                                                0.00186713042F});
}

F32 log2(F32 x) {
    // Splits x into 2^exponent * (1 + f), with 1 + f between the square roots of 1/2 and 2.
    constexpr auto kRootOfHalf = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
    const I32 shifted = rawBits(x) - kRootOfHalf;
    const F32 f = fromBits((shifted & 0x7fffff) + kRootOfHalf) - 1.F;
    const F32 slope = polynomial(f, {1.44269645F, -0.721363574F, 0.480626758F, -0.359371734F, 0.295699806F,
                                     -0.269319416F, 0.171622387F});
    return select(x > 0.F, mulAdd(f, slope, toFloat(shifted >> 23)), -std::numeric_limits<float>::infinity());
}

F32 exp(F32 x) { return exp2(x * std::numbers::log2e_v<float>); }

F32 log(F32 x) { return log2(x) * std::numbers::ln2_v<float>; }

// A negative base counts as zero, which suits highlights. Shaders also square negative numbers with pow,
// though, so the smallest whole powers keep it.
F32 pow(F32 x, F32 y) {
    if (const auto bits = Builder::current().constantBits(y.id)) {
        const auto exponent = std::bit_cast<float>(*bits);
        if (exponent == 0.5F) return sqrt(max(x, 0.F));
        if (exponent >= 1 && exponent <= 256 &&
            exponent == static_cast<float>(static_cast<unsigned>(exponent))) {
            return wholePower(exponent <= 4 ? x : max(x, 0.F), static_cast<unsigned>(exponent));
        }
    }
    return exp2(y * log2(x));
}

F32 sin(F32 x) {
    const ReducedAngle angle(x);
    return angle.flipped(angle.sineOfRest());
}

F32 cos(F32 x) {
    const ReducedAngle angle(x);
    return angle.flipped(angle.cosineOfRest());
}

F32 tan(F32 x) {
    const ReducedAngle angle(x);
    return angle.sineOfRest() / angle.cosineOfRest();
}

F32 asin(F32 x) {
    // Near zero the subtraction would lose the digits that x itself has.
    const F32 angle = kHalfPi - arcCosineOfMagnitude(x);
    return select(abs(x) < 0x1p-6F, x, select(x < 0.F, -angle, angle));
}

F32 acos(F32 x) {
    const F32 angle = arcCosineOfMagnitude(x);
    return select(x < 0.F, kPi - angle, angle);
}

F32 atan(F32 x) { return atan2(x, 1.F); }

F32 atan2(F32 y, F32 x) {
    const F32 larger = max(abs(y), max(abs(x), std::numeric_limits<float>::min()));
    F32 angle = smallArcTangent(min(abs(y), abs(x)) / larger);
    angle = select(abs(y) > abs(x), kHalfPi - angle, angle);
    angle = select(x < 0.F, kPi - angle, angle);
    return select(y < 0.F, -angle, angle);
}

// Two estimates in float, each a little short, leave a quotient that is right or one too near zero.
I32 divide(I32 a, I32 b) {
    const F32 reciprocal = (1 - 0x1p-21F) / toFloat(b);
    const I32 first = truncate(toFloat(a) * reciprocal);
    const I32 quotient = first + truncate(toFloat(a - first * b) * reciprocal);
    const Mask isRight = lessUnsigned(magnitude(a - quotient * b), magnitude(b));
    return select(b == 0, I32(0), select(isRight, quotient, quotient + ((a ^ b) >> 31 | 1)));
}

F32 halfToFloat(I32 word, int half) {
    // The product moves either half to where a float has its fields, and extends its sign.
    const I32 fields = dot16(word, 1 << (13 + 16 * half));
    // Filling the exponent with ones makes infinities and NaNs right, and all else 2^112 times too large.
    const F32 large = fromBits((fields & 0x0fffe000) | 0x70000000);
    // A denormal has no leading one. Taking that away gives the lesser value for denormals only.
    const F32 size = min(large * 0x1p-112F, mulAdd(large, 0x1p-111F, -0x1p-14F));
    return fromBits(rawBits(size) | (fields & bits(0x80000000)));
}

I32 floatToHalf(F32 x) {
    const F32 size = abs(x);
    const I32 tiesToEven = rawBits(size) >> 13 & 1;
    const I32 normal = (rawBits(size) + (0xfff - ((127 - 15) << 23)) + tiesToEven) >> 13;
    const I32 positive = select(size < 0x1p-14F, roundToInt(size * 0x1p24F), min(normal, 0x7c00));
    return select(x != x, I32(0x7e00), positive | (shiftRightUnsigned(rawBits(x), 16) & 0x8000));
}

}  // namespace tessera::vm
