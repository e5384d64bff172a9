// How validation refuses a call. These throw, and enter() turns what they throw into the GL error, so
// code after a check can trust it. All checks come before the first change of state.
#pragma once

#include <array>
#include <cstdint>

#include "gl/entry_points.h"

namespace tessera::gl {

struct ApiError {
    GLenum code;
    std::array<char, 160> cause;  // A clause that names the argument and what is wrong with it.
};

[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void fail(GLenum code, const char* format, ...);

[[noreturn, gnu::cold]] void failEnum(const char* argument, GLenum value);

inline void requireNotNegative(const char* argument, int64_t value) {
    if (value < 0) fail(GL_INVALID_VALUE, "%s is negative (%lld)", argument, static_cast<long long>(value));
}

inline void requireInRange(const char* argument, int64_t value, int lowest, int highest) {
    if (value < lowest || value > highest) {
        fail(GL_INVALID_VALUE, "%s is %lld, outside the range %d to %d", argument,
             static_cast<long long>(value), lowest, highest);
    }
}

inline void requirePointer(const char* argument, const void* pointer) {
    if (!pointer) fail(GL_INVALID_VALUE, "%s is a null pointer", argument);
}

}  // namespace tessera::gl
