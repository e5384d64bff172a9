#include "base/float_mode.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace tessera {
namespace {

#if defined(__x86_64__)

// MXCSR: flush to zero, denormals are zero, all traps masked.
constexpr uint64_t kRenderingMode = 0x9fc0;

uint64_t readMode() { return _mm_getcsr(); }
void writeMode(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }

#elif defined(__aarch64__)

// FPCR in the low half (only flush to zero is set), FPSR in the high half.
constexpr uint64_t kRenderingMode = 1U << 24;

uint64_t readMode() {
    uint64_t control = 0;
    uint64_t status = 0;
    asm volatile("mrs %0, fpcr\n mrs %1, fpsr" : "=r"(control), "=r"(status));
    return control | status << 32;
}

void writeMode(uint64_t mode) {
    asm volatile("msr fpcr, %0\n msr fpsr, %1" : : "r"(mode & 0xffffffff), "r"(mode >> 32));
}

#else
#error "Tessera runs on x86-64 and AArch64"
#endif

}  // namespace

ScopedFloatMode::ScopedFloatMode() : saved_(readMode()) { writeMode(kRenderingMode); }

ScopedFloatMode::~ScopedFloatMode() { writeMode(saved_); }

}  // namespace tessera
