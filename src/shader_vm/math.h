// Functions built from the primitive operations, so that they give the same bits everywhere.
#pragma once

#include "shader_vm/values.h"

namespace tessera::vm {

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

// IEEE half precision in the low 16 bits. halfToFloat ignores the high 16; floatToHalf clears them.
F32 halfToFloat(I32 half);
I32 floatToHalf(F32 x);

}  // namespace tessera::vm
