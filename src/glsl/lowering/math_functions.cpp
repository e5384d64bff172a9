// Sections 8.1 to 8.6 of the specification, and the derivatives.

#include <numbers>

#include "glsl/lowering/builtin_functions.h"
#include "glsl/lowering/operations.h"
#include "shader_vm/math.h"

namespace tessera::glsl {
namespace {

template <F32 (*kFunction)(F32)>
Words each(const BuiltinCall& call) {
    return generate(call.size(), [&](size_t i) { return kFunction(component(call[0], i)); });
}

template <F32 (*kFunction)(F32, F32)>
Words each2(const BuiltinCall& call) {
    return generate(call.size(),
                    [&](size_t i) { return kFunction(component(call[0], i), component(call[1], i)); });
}

template <F32 (*kFunction)(F32, F32, F32)>
Words each3(const BuiltinCall& call) {
    return generate(call.size(), [&](size_t i) {
        return kFunction(component(call[0], i), component(call[1], i), component(call[2], i));
    });
}

// The constant that an expression plainly is. Unlike a value that happens to fold in the IR, this does not
// depend on whether a loop was unrolled, so it may decide how a result is rounded.
const Expression* evidentConstant(const Expression& expression) {
    const Variable* variable = expression.variable;
    const Expression* value = variable && variable->writes == 0 ? variable->initializer : &expression;
    return value && value->isConstant() ? value : nullptr;
}

F32 radians(F32 x) { return x * static_cast<float>(std::numbers::pi / 180); }
F32 degrees(F32 x) { return x * static_cast<float>(180 / std::numbers::pi); }
F32 sign(F32 x) { return select(x > 0.f, 1.f, select(x < 0.f, -1.f, 0.f)); }
F32 mod(F32 x, F32 y) { return negMulAdd(y, floor(quotient(x, y)), x); }
F32 step(F32 edge, F32 x) { return select(x < edge, 0.f, 1.f); }
F32 product(F32 x, F32 y) { return x * y; }
F32 fwidth(F32 x) {
    const F32 across = abs(differenceX(x));
    return across + abs(differenceY(x));
}

// Exact at both ends.
F32 mix(F32 x, F32 y, F32 a) { return mulAdd(y, a, negMulAdd(x, a, x)); }

// The edges are nearly always the same for a whole draw, so the division is made on them alone.
F32 smoothstep(F32 low, F32 high, F32 x) {
    const F32 scale = 1.f / (high - low);
    const F32 t = clamp((x - low) * scale, 0.f, 1.f);
    const F32 square = t * t;
    return square * mulAdd(t, -2.f, 3.f);
}

// A constant goes second, where it wins against NaN: max(0.0, NaN) is 0, as on GPUs.
template <F32 (*kFunction)(F32, F32)>
Words extreme(const BuiltinCall& call) {
    const size_t first = evidentConstant(call.expression.operand(0)) ? 1 : 0;
    return generate(call.size(), [&](size_t i) {
        return kFunction(component(call[first], i), component(call[1 - first], i));
    });
}

F32 generalPower(F32 x, F32 y) { return exp2(y * log2(x)); }

// vm::pow multiplies if the exponent has folded to a small whole number, and that rounds differently.
Words pow(const BuiltinCall& call) {
    const bool mayMultiply =
        !call.layout.shader.needsInvariance || evidentConstant(call.expression.operand(1));
    return mayMultiply ? each2<vm::pow>(call) : each2<generalPower>(call);
}

F32 lengthOf(const Words& v) { return v.size() == 1 ? abs(component(v, 0)) : sqrt(dot(v, v)); }

Words length(const BuiltinCall& call) { return {lengthOf(call[0]).id}; }
Words dotProduct(const BuiltinCall& call) { return {dot(call[0], call[1]).id}; }

Words distance(const BuiltinCall& call) {
    const auto difference = [&](size_t i) { return component(call[0], i) - component(call[1], i); };
    return {lengthOf(generate(call[0].size(), difference)).id};
}

Words cross(const BuiltinCall& call) {
    return generate(3, [&](size_t i) {
        const size_t j = (i + 1) % 3;
        const size_t k = (i + 2) % 3;
        return mulSub(component(call[0], j), component(call[1], k),
                      component(call[0], k) * component(call[1], j));
    });
}

Words normalize(const BuiltinCall& call) {
    if (call.size() == 1) return each<sign>(call);
    const F32 scale = inverseSqrt(dot(call[0], call[0]));
    return generate(call.size(), [&](size_t i) { return component(call[0], i) * scale; });
}

Words faceforward(const BuiltinCall& call) {
    const Mask faces = dot(call[2], call[1]) < 0.f;
    return generate(call.size(),
                    [&](size_t i) { return select(faces, component(call[0], i), -component(call[0], i)); });
}

Words reflect(const BuiltinCall& call) {
    const F32 cosine = dot(call[1], call[0]);
    const F32 twice = cosine + cosine;
    return generate(call.size(),
                    [&](size_t i) { return negMulAdd(twice, component(call[1], i), component(call[0], i)); });
}

Words refract(const BuiltinCall& call) {
    const F32 eta = component(call[2], 0);
    const F32 cosine = dot(call[1], call[0]);
    const F32 sineSquared = negMulAdd(cosine, cosine, 1.f);
    const F32 k = negMulAdd(eta * eta, sineSquared, 1.f);
    const F32 bend = mulAdd(eta, cosine, sqrt(k));
    const Mask reflectsTotally = k < 0.f;
    return generate(call.size(), [&](size_t i) {
        return select(reflectsTotally, 0.f, mulSub(eta, component(call[0], i), bend * component(call[1], i)));
    });
}

template <Operator kOperator>
Words relation(const BuiltinCall& call) {
    return generate(call.size(), [&](size_t i) { return compare(kOperator, call[0][i], call[1][i]); });
}

template <bool kAll>
Words reduce(const BuiltinCall& call) {
    Mask result = kAll;
    for (vm::Id word : call[0]) result = kAll ? result & Mask::fromId(word) : result | Mask::fromId(word);
    return {result.id};
}

Words invert(const BuiltinCall& call) { return logicalNot(call[0]); }

constexpr Availability kDerivatives{Stage::Fragment, Extension::StandardDerivatives};

constexpr BuiltinFunction kFunctions[] = {
    {"radians", "gg", each<radians>},
    {"degrees", "gg", each<degrees>},
    {"sin", "gg", each<vm::sin>, 14},
    {"cos", "gg", each<vm::cos>, 14},
    {"tan", "gg", each<vm::tan>, 24},
    {"asin", "gg", each<vm::asin>, 20},
    {"acos", "gg", each<vm::acos>, 20},
    {"atan", "gg", each<vm::atan>, 20},
    {"atan", "ggg", each2<vm::atan2>, 28},

    {"pow", "ggg", pow, 24},
    {"exp", "gg", each<vm::exp>, 14},
    {"log", "gg", each<vm::log>, 16},
    {"exp2", "gg", each<vm::exp2>, 12},
    {"log2", "gg", each<vm::log2>, 16},
    {"sqrt", "gg", each<vm::sqrt>, 4},
    {"inversesqrt", "gg", each<vm::inverseSqrt>, 8},

    {"abs", "gg", each<vm::abs>},
    {"sign", "gg", each<sign>, 4},
    {"floor", "gg", each<vm::floor>},
    {"ceil", "gg", each<vm::ceil>},
    {"fract", "gg", each<vm::fract>, 3},
    {"mod", "ggg ggf", each2<mod>, 6},
    {"min", "ggg ggf", extreme<vm::min>},
    {"max", "ggg ggf", extreme<vm::max>},
    {"clamp", "gggg ggff", each3<vm::clamp>, 2},
    {"mix", "gggg gggf", each3<mix>, 2},
    {"step", "ggg gfg", each2<step>, 2},
    {"smoothstep", "gggg gffg", each3<smoothstep>, 8},

    {"length", "fg", length, 2},
    {"distance", "fgg", distance, 3},
    {"dot", "fgg", dotProduct},
    {"cross", "333", cross, 2},
    {"normalize", "gg", normalize, 4},
    {"faceforward", "gggg", faceforward, 3},
    {"reflect", "ggg", reflect, 2},
    {"refract", "gggf", refract, 7},

    {"matrixCompMult", "mmm", each2<product>},

    {"lessThan", "bvv bii", relation<Operator::Less>},
    {"lessThanEqual", "bvv bii", relation<Operator::LessEqual>},
    {"greaterThan", "bvv bii", relation<Operator::Greater>},
    {"greaterThanEqual", "bvv bii", relation<Operator::GreaterEqual>},
    {"equal", "bvv bii bbb", relation<Operator::Equal>},
    {"notEqual", "bvv bii bbb", relation<Operator::NotEqual>},
    {"any", "Bb", reduce<false>},
    {"all", "Bb", reduce<true>},
    {"not", "bb", invert},

    {"dFdx", "gg", each<vm::differenceX>, 3, false, kDerivatives},
    {"dFdy", "gg", each<vm::differenceY>, 3, false, kDerivatives},
    {"fwidth", "gg", each<fwidth>, 9, false, kDerivatives},
};

}  // namespace

std::span<const BuiltinFunction> mathFunctions() { return kFunctions; }

}  // namespace tessera::glsl
