// The built-in functions: one table that gives each its signatures and its IR.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "glsl/extensions.h"
#include "glsl/lowering/layout.h"
#include "glsl/lowering/words.h"

namespace tessera::glsl {

struct BuiltinCall {
    const Expression& expression;
    std::span<const Words> arguments;
    const StageLayout& layout;

    const Words& operator[](size_t index) const { return arguments[index]; }
    // Words in the result.
    size_t size() const { return expression.type.words(); }
};

struct BuiltinFunction {
    std::string_view name;
    // Overloads, with spaces between. Each has a letter for the result and one for each parameter:
    //   f, 2, 3, 4   float, vec2, vec3, vec4        B   bool
    //   g            any of those four              v, i, b, m   any vec, ivec, bvec, mat
    //   S, C, V, H, E   sampler2D, samplerCube, sampler3D, sampler2DShadow, samplerExternalOES
    // All of an overload's g, v, i, b and m have the same size.
    std::string_view signatures;
    Words (*emit)(const BuiltinCall&) = nullptr;
    int cost = 1;  // Roughly, in instructions for each component.
    bool isConstantExpression = true;
    Availability availability;
};

struct BuiltinMatch {
    const BuiltinFunction* function = nullptr;
    Type result;
};

// Does not ask whether the function's extension is on.
std::optional<BuiltinMatch> matchBuiltinFunction(std::string_view name, std::span<const Type> arguments,
                                                 Stage stage);

std::span<const BuiltinFunction> mathFunctions();
std::span<const BuiltinFunction> textureFunctions();

}  // namespace tessera::glsl
