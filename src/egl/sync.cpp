#include "egl/sync.h"

#include <algorithm>

namespace tessera::egl {
namespace {

// A century is forever, and can be added to the clock without overflow.
std::chrono::nanoseconds toDuration(EGLTime timeout) {
    constexpr std::chrono::nanoseconds kCentury = std::chrono::years(100);
    return std::chrono::nanoseconds(std::min<EGLTime>(timeout, kCentury.count()));
}

}  // namespace

bool FenceSync::wait(EGLTime timeout) {
    if (timeout != EGL_FOREVER) return fence_.waitFor(toDuration(timeout));
    fence_.wait();
    return true;
}

bool ReusableSync::wait(EGLTime timeout) {
    std::unique_lock lock(mutex_);
    const uint64_t countAtStart = signalCount_;
    return changed_.wait_for(lock, toDuration(timeout),
                             [&] { return signaled_ || signalCount_ != countAtStart; });
}

void ReusableSync::setSignaled(bool signaled) {
    const std::lock_guard guard(mutex_);
    signaled_ = signaled;
    if (!signaled) return;
    ++signalCount_;
    changed_.notify_all();
}

}  // namespace tessera::egl
