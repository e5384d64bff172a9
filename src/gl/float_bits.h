// Checks of float arguments, made on their bits. The caller may have unmasked floating-point traps, and
// even a comparison can raise one; these cost less than a change of mode.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace tessera::gl {

// False for NaN.
inline bool isPositive(float value) {
    const auto bits = std::bit_cast<int32_t>(value);
    return bits > 0 && bits <= 0x7f800000;
}

// Into the range from 0 to `highest`. NaN becomes 0.
inline float clampUpTo(float value, float highest) {
    if (!isPositive(value)) return 0;
    return std::bit_cast<float>(std::min(std::bit_cast<int32_t>(value), std::bit_cast<int32_t>(highest)));
}

// Stores `value`, which has no padding, and tells whether any bit changed.
template <typename T>
bool assignIfDifferent(T& place, const T& value) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): comparing floats by their bits is the point.
    if (std::memcmp(&place, &value, sizeof(T)) == 0) return false;
    place = value;
    return true;
}

}  // namespace tessera::gl
