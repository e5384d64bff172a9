#pragma once

#include <cstdint>

namespace tessera {

// Puts this thread in the floating-point mode that every result is defined in (round to nearest,
// denormals flushed, traps masked) and gives the caller's mode and flags back afterwards.
class ScopedFloatMode {
public:
    ScopedFloatMode();
    ~ScopedFloatMode();
    ScopedFloatMode(const ScopedFloatMode&) = delete;
    ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

private:
    uint64_t saved_;
};

}  // namespace tessera
