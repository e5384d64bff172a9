#include "raster/fence.h"

#include "base/process_cache.h"
#include "raster/jobs/scheduler.h"

namespace tessera::raster {

bool Fence::passed() const { return serial_ == 0 || Scheduler::get().isDone(serial_); }

void Fence::wait() const {
    if (!passed()) Scheduler::get().workUntilDone(serial_);
}

bool Fence::waitFor(std::chrono::nanoseconds timeout) const {
    return passed() || Scheduler::get().sleepUntilDone(serial_, timeout);
}

void releaseWorkers() {
    Scheduler::get().release();
    releaseProcessCaches();
    Block::releaseSpares();
}

}  // namespace tessera::raster
