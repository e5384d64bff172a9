// Functions built from the primitive operations, so that they give the same bits everywhere.
#pragma once

#include "shader_vm/values.h"

namespace tessera::vm {

// The coefficients run from the constant term up.
F32 polynomial(F32 x, std::initializer_list<float> coefficients);
// In [0, 1) for every finite x.
F32 fract(F32 x);
// a + (b - a) * t
F32 lerp(F32 a, F32 b, F32 t);
F32 inverseSqrt(F32 x);

F32 exp2(F32 x);
F32 log2(F32 x);
F32 exp(F32 x);
F32 log(F32 x);
F32 pow(F32 x, F32 y);

// Within [-1, 1] for every finite x.
F32 sin(F32 x);
F32 cos(F32 x);
F32 tan(F32 x);
F32 asin(F32 x);
F32 acos(F32 x);
F32 atan(F32 x);
F32 atan2(F32 y, F32 x);

// Rounds toward zero. Dividing by zero gives zero.
I32 divide(I32 a, I32 b);

// From IEEE half precision in a word's low half, or with `half` 1 in its high half.
F32 halfToFloat(I32 word, int half = 0);
// To the low half. The high half is zero.
I32 floatToHalf(F32 x);

}  // namespace tessera::vm
