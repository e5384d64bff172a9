#include "base/settings.h"

namespace tessera {

Isa bestIsa() {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw")) return Isa::Avx512;
    if (__builtin_cpu_supports("avx2")) return Isa::Avx2;
#endif
    return Isa::Portable;
}

}  // namespace tessera
