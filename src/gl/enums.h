// GL's tokens and the typed values that they stand for.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>

#include "gl/error.h"
#include "raster/state.h"

namespace tessera::gl {

// GL_HALF_FLOAT of ES 3.0, which programs also pass to ES 2.0 contexts.
constexpr GLenum kEs3HalfFloat = 0x140B;

template <typename T>
struct Token {
    GLenum token;
    T value;
};

template <typename T, size_t N>
constexpr std::optional<T> findValue(const Token<T> (&table)[N], GLenum token) {
    for (const Token<T>& entry : table) {
        if (entry.token == token) return entry.value;
    }
    return std::nullopt;
}

// Fails with GL_INVALID_ENUM for a token that the table lacks.
template <typename T, size_t N>
T parse(const Token<T> (&table)[N], GLenum token, const char* argument) {
    const std::optional<T> value = findValue(table, token);
    if (!value) failEnum(argument, token);
    return *value;
}

template <typename T, size_t N>
constexpr GLenum tokenOf(const Token<T> (&table)[N], const T& value) {
    for (const Token<T>& entry : table) {
        if (entry.value == value) return entry.token;
    }
    return GL_NONE;
}

// For a token that is only stored, or only chooses a branch.
inline GLenum requireOneOf(const char* argument, GLenum token, std::initializer_list<GLenum> accepted) {
    for (const GLenum candidate : accepted) {
        if (candidate == token) return token;
    }
    failEnum(argument, token);
}

inline constexpr Token<raster::Compare> kCompares[] = {
    {GL_NEVER, raster::Compare::Never},         {GL_LESS, raster::Compare::Less},
    {GL_EQUAL, raster::Compare::Equal},         {GL_LEQUAL, raster::Compare::LessEqual},
    {GL_GREATER, raster::Compare::Greater},     {GL_NOTEQUAL, raster::Compare::NotEqual},
    {GL_GEQUAL, raster::Compare::GreaterEqual}, {GL_ALWAYS, raster::Compare::Always},
};

inline constexpr Token<raster::StencilOp> kStencilOps[] = {
    {GL_KEEP, raster::StencilOp::Keep},
    {GL_ZERO, raster::StencilOp::Zero},
    {GL_REPLACE, raster::StencilOp::Replace},
    {GL_INCR, raster::StencilOp::Increment},
    {GL_DECR, raster::StencilOp::Decrement},
    {GL_INVERT, raster::StencilOp::Invert},
    {GL_INCR_WRAP, raster::StencilOp::IncrementWrap},
    {GL_DECR_WRAP, raster::StencilOp::DecrementWrap},
};

inline constexpr Token<raster::BlendFactor> kBlendFactors[] = {
    {GL_ZERO, raster::BlendFactor::Zero},
    {GL_ONE, raster::BlendFactor::One},
    {GL_SRC_ALPHA, raster::BlendFactor::SrcAlpha},
    {GL_ONE_MINUS_SRC_ALPHA, raster::BlendFactor::OneMinusSrcAlpha},
    {GL_SRC_COLOR, raster::BlendFactor::SrcColor},
    {GL_ONE_MINUS_SRC_COLOR, raster::BlendFactor::OneMinusSrcColor},
    {GL_DST_COLOR, raster::BlendFactor::DstColor},
    {GL_ONE_MINUS_DST_COLOR, raster::BlendFactor::OneMinusDstColor},
    {GL_DST_ALPHA, raster::BlendFactor::DstAlpha},
    {GL_ONE_MINUS_DST_ALPHA, raster::BlendFactor::OneMinusDstAlpha},
    {GL_CONSTANT_COLOR, raster::BlendFactor::ConstantColor},
    {GL_ONE_MINUS_CONSTANT_COLOR, raster::BlendFactor::OneMinusConstantColor},
    {GL_CONSTANT_ALPHA, raster::BlendFactor::ConstantAlpha},
    {GL_ONE_MINUS_CONSTANT_ALPHA, raster::BlendFactor::OneMinusConstantAlpha},
    {GL_SRC_ALPHA_SATURATE, raster::BlendFactor::SrcAlphaSaturate},
};

inline constexpr Token<raster::BlendOp> kBlendOps[] = {
    {GL_FUNC_ADD, raster::BlendOp::Add},
    {GL_FUNC_SUBTRACT, raster::BlendOp::Subtract},
    {GL_FUNC_REVERSE_SUBTRACT, raster::BlendOp::ReverseSubtract},
    {GL_MIN_EXT, raster::BlendOp::Min},
    {GL_MAX_EXT, raster::BlendOp::Max},
};

}  // namespace tessera::gl
