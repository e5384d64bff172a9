// Include before <hwy/foreach_target.h>: it limits Highway to one target for each Isa.
// Highway's own dispatch needs libhwy.so, so TESSERA_SIMD_FUNCTION picks the target instead.
#pragma once

#include "base/settings.h"

#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

// The address of `function` as compiled for `isa`. Use it inside `#if HWY_ONCE`.
#if defined(__x86_64__)
#define TESSERA_SIMD_FUNCTION(isa, function)             \
    ((isa) == ::tessera::Isa::Avx512 ? &N_AVX3::function \
     : (isa) == ::tessera::Isa::Avx2 ? &N_AVX2::function \
                                     : &HWY_STATIC_DISPATCH(function))
#else
#define TESSERA_SIMD_FUNCTION(isa, function) (static_cast<void>(isa), &HWY_STATIC_DISPATCH(function))
#endif
