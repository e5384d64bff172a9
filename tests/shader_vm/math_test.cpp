#include "shader_vm/math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "machines.h"
#include "shader_vm/memory.h"

namespace tessera::vm {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// `function` of each element, as the words of `Result`.
template <typename Result, typename Element>
std::vector<Result> map(const std::function<Id(Address a, Address b)>& function, std::vector<Element> a,
                        std::vector<Element> b = {}) {
    Builder builder;
    builder.emit(Op::Store, Type::None,
                 {argument(2, 4 * kLanes).base.id, function(argument(0, 4 * kLanes), argument(1, 4 * kLanes)),
                  Mask(true).id});
    const size_t count = a.size();
    const size_t items = count / kLanes + 1;
    a.resize(items * kLanes);
    b.resize(items * kLanes);
    std::vector<Result> results(items * kLanes);
    run(builder.finish(), allMachines().back(), {a.data(), b.data(), results.data()}, items);
    results.resize(count);
    return results;
}

using Unary = std::function<F32(F32)>;

std::vector<float> mapFloats(const Unary& function, const std::vector<float>& x) {
    return map<float>([&](Address a, Address) { return function(load<F32>(a)).id; }, x);
}

float at(F32 (*function)(F32), float x) { return mapFloats(function, {x})[0]; }

float at(F32 (*function)(F32, F32), float x, float y) {
    return map<float, float>([&](Address a, Address b) { return function(load<F32>(a), load<F32>(b)).id; },
                             {x}, {y})[0];
}

// The largest error over a range: relative, but absolute for results below `floor`.
double worstError(const Unary& function, double (*exact)(double), double low, double high,
                  double floor = 1e-30) {
    constexpr int kSteps = 20000;
    std::vector<float> x;
    for (int step = 0; step <= kSteps; ++step)
        x.push_back(static_cast<float>(low + (high - low) * step / kSteps));
    const std::vector<float> y = mapFloats(function, x);
    double worst = 0;
    for (size_t i = 0; i < x.size(); ++i) {
        const double error = std::abs(y[i] - exact(x[i])) / std::max(std::abs(exact(x[i])), floor);
        if (std::isnan(error)) return kInfinity;
        worst = std::max(worst, error);
    }
    return worst;
}

TEST(Math, ExponentialsAndLogarithmsAreAccurate) {
    EXPECT_LT(worstError(exp2, std::exp2, -99, 127.9), 2e-7);
    EXPECT_LT(worstError(exp2, std::exp2, -1, 1), 2e-7);
    EXPECT_LT(worstError(exp, std::exp, -10, 10), 1e-6);
    EXPECT_LT(worstError(log2, std::log2, 0.01, 4), 1.5e-6);
    EXPECT_LT(worstError(log, std::log, 1e-30, 1e30), 1e-6);
    EXPECT_LT(worstError(
                  inverseSqrt, [](double x) { return 1 / std::sqrt(x); }, 1e-3, 100),
              1.5e-7);
    EXPECT_LT(worstError([](F32 x) { return pow(x, 2.2F); }, [](double x) { return std::pow(x, 2.2); }, 0, 4),
              3e-6);
    EXPECT_LT(
        worstError([](F32 x) { return pow(x, 100.F); }, [](double x) { return std::pow(x, 100); }, 0, 1),
        1e-5);
    EXPECT_LT(
        worstError([](F32 x) { return pow(x, 500.F); }, [](double x) { return std::pow(x, 500); }, 0, 1, 1),
        1e-6);
}

TEST(Math, TrigonometryIsAccurate) {
    EXPECT_LT(worstError(sin, std::sin, -1.5, 1.5), 3e-7);
    EXPECT_LT(worstError(sin, std::sin, -1e5, 1e5, 1), 3e-7);
    EXPECT_LT(worstError(cos, std::cos, -1e5, 1e5, 1), 3e-7);
    EXPECT_LT(worstError(tan, std::tan, -1.5, 1.5), 3e-6);
    EXPECT_LT(worstError(asin, std::asin, -1, 1), 6e-5);
    EXPECT_LT(worstError(asin, std::asin, -1, 1, 1), 1.5e-6);
    EXPECT_LT(worstError(acos, std::acos, -1, 1, 1), 1.5e-6);
    EXPECT_LT(worstError(atan, std::atan, -30, 30), 1.5e-6);
    EXPECT_LT(
        worstError([](F32 y) { return atan2(y, -2.F); }, [](double y) { return std::atan2(y, -2); }, -9, 9),
        1e-6);
}

TEST(Math, PowersOfTwoAreExact) {
    std::vector<float> exponents;
    std::vector<float> powers;
    for (int exponent = -126; exponent <= 127; ++exponent) {
        exponents.push_back(static_cast<float>(exponent));
        powers.push_back(std::ldexp(1.F, exponent));
    }
    EXPECT_EQ(mapFloats(exp2, exponents), powers);
    EXPECT_EQ(mapFloats(log2, powers), exponents);
}

TEST(Math, EdgeCasesAreSensible) {
    EXPECT_EQ(at(pow, 0, 1e-3F), 0);
    EXPECT_EQ(at(pow, 1, 1e30F), 1);
    EXPECT_EQ(at(pow, 7, 0), 1);
    EXPECT_EQ(at(pow, -0.5F, 16), 0);
    EXPECT_EQ(at([](F32 x) { return pow(x, 2.F); }, -3), 9);
    EXPECT_EQ(at(exp2, -1e30F), 0);
    EXPECT_EQ(at(exp2, 128), kInfinity);
    EXPECT_EQ(at(log2, 0), -kInfinity);
    EXPECT_LT(at(fract, -1e-10F), 1);
    EXPECT_EQ(at(fract, -2.25F), 0.75F);
    EXPECT_EQ(at(sin, 0), 0);
    EXPECT_EQ(at(cos, 0), 1);
    EXPECT_EQ(at(acos, 1.0001F), 0);
    EXPECT_EQ(at(atan2, 0, 0), 0);
    EXPECT_EQ(at(atan, kInfinity), std::numbers::pi_v<float> / 2);
    for (const float huge : {1e8F, -1e30F, 3e38F}) {
        EXPECT_LE(std::abs(at(sin, huge)), 1);
        EXPECT_LE(std::abs(at(cos, huge)), 1);
    }
}

TEST(Math, IntegerDivisionIsExact) {
    std::mt19937 random(1);
    std::vector<int32_t> a{INT32_MIN, INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX, 5};
    std::vector<int32_t> b{-1, 1, INT32_MIN, INT32_MIN, 1, 0};
    const auto anySize = [&] {
        const auto bits = static_cast<int32_t>(random());
        return bits >> random() % 32;
    };
    while (a.size() < 100000) {
        b.push_back(anySize());
        a.push_back(a.size() % 2 == 0 || b.back() == -1 || b.back() == 0 ? anySize()
                                                                         : anySize() / b.back() * b.back());
    }
    const auto quotients =
        map<int32_t>([](Address x, Address y) { return divide(load<I32>(x), load<I32>(y)).id; }, a, b);
    for (size_t i = 0; i < a.size(); ++i) {
        ASSERT_EQ(quotients[i], b[i] == 0 ? 0 : static_cast<int32_t>(int64_t{a[i]} / b[i]))
            << a[i] << " / " << b[i];
    }
}

std::vector<int32_t> toHalves(const std::vector<float>& floats) {
    return map<int32_t>([](Address x, Address) { return floatToHalf(load<F32>(x)).id; }, floats);
}

TEST(Math, EveryHalfConvertsExactlyAndTiesRoundToEven) {
    std::vector<int32_t> halves;
    std::vector<float> values;
    for (int32_t half = 0; half < 0x7c00; ++half) {
        const int exponent = half >> 10;
        halves.push_back(half);
        values.push_back(std::ldexp(static_cast<float>((half & 0x3ff) + (exponent > 0 ? 0x400 : 0)),
                                    std::max(exponent, 1) - 25));
    }
    const auto toFloats = [](Address x, Address) { return halfToFloat(load<I32>(x)).id; };
    EXPECT_EQ(map<float>(toFloats, halves), values);
    EXPECT_EQ(toHalves(values), halves);

    std::vector<float> ties;
    std::vector<int32_t> evens;
    for (int32_t half = 1; half < 0x7c00; ++half) {
        ties.push_back(-(values[half - 1] + values[half]) / 2);
        evens.push_back(0x8000 | (half & ~1));
    }
    EXPECT_EQ(toHalves(ties), evens);
    EXPECT_EQ(toHalves({65520, -kInfinity, -kNan, 1e-40F}), (std::vector{0x7c00, 0xfc00, 0x7e00, 0}));
    EXPECT_EQ(map<float>(toFloats, std::vector{0xfc00, 0x1234c000}), (std::vector{-kInfinity, -2.F}));
    const auto fromHigh = [](Address x, Address) { return halfToFloat(load<I32>(x), 1).id; };
    EXPECT_EQ(map<float>(fromHigh, std::vector{0x7c00ffff, ~0x7ffe0000}),
              (std::vector{kInfinity, -0x1p-24F}));
    EXPECT_EQ(toHalves(map<float>(toFloats, std::vector{0x7c01, 0xffff, 0x8000})),
              (std::vector{0x7e00, 0x7e00, 0x8000}));
}

}  // namespace
}  // namespace tessera::vm
