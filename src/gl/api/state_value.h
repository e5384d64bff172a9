#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "gl/entry_points.h"

namespace tessera::gl::api {

// The answer to a query, in its own type, and the conversions to the type that was asked for.
// Everything here needs a ScopedFloatMode.
class StateValue {
public:
    StateValue() = default;

    // Integers, tokens, booleans or floats. Implicit, so that a query is a list of returns.
    template <typename... Values>
    requires(std::is_arithmetic_v<Values>&&...) StateValue(Values... values) { (append(values), ...); }

    // Colours and depths: as an integer, 1.0 is the largest there is.
    template <size_t N>
    static StateValue normalized(const std::array<float, N>& values) {
        StateValue result;
        for (const float value : values) result.append(value);
        result.normalized_ = true;
        return result;
    }

    template <typename Value>
    void append(Value value) {
        values_[count_++] = static_cast<double>(value);
        isMask_ = std::is_same_v<Value, GLuint>;
    }

    size_t size() const { return count_; }

    void store(GLboolean* results) const;
    void store(GLint* results) const;
    void store(GLfloat* results) const;

private:
    std::array<double, 16> values_{};  // A double holds each of the types exactly.
    size_t count_ = 0;
    bool normalized_ = false;
    bool isMask_ = false;  // As an integer it keeps its bits, where others would stop at the largest.
};

}  // namespace tessera::gl::api
