// What is known of a value before the program runs.
#pragma once

#include <cstdint>

#include "shader_vm/program.h"

namespace tessera::vm {

// Numbers floats in their order, with -0 just below +0 and the NaNs beyond the infinities. Its own inverse.
constexpr int32_t floatRank(int32_t bits) { return bits < 0 ? bits ^ INT32_MAX : bits; }

constexpr int32_t kPlusZeroRank = 0;
constexpr int32_t kMinusZeroRank = -1;
constexpr int32_t kInfinityRank = 0x7f800000;

// These hold in every lane, active or not. A denormal counts as the zero of its sign.
struct Facts {
    int32_t low = INT32_MIN;  // Inclusive bounds on an I32, or on the rank of an F32.
    int32_t high = INT32_MAX;
    uint32_t possibleBits = ~0U;  // Of an I32: the others are zero.
    bool uniform = false;         // All lanes of an item agree.

    bool isNumber() const { return low >= ~kInfinityRank && high <= kInfinityRank; }
    bool isFinite() const { return low > ~kInfinityRank && high < kInfinityRank; }
    bool mayBe(int32_t value) const { return low <= value && value <= high; }
};

// The facts about an instruction's value, from `known`, which is indexed by Id.
Facts deduceFacts(const Instruction& instruction, const Facts* known);

}  // namespace tessera::vm
