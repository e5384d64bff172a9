#pragma once

#include <chrono>
#include <cstdint>

namespace tessera::raster {

// A point in the order in which all queues' flushed work takes effect. Any thread may use it.
class Fence {
public:
    // A fence that has already been passed.
    Fence() = default;
    explicit Fence(uint64_t serial) : serial_(serial) {}

    bool passed() const;
    // The caller renders while it waits.
    void wait() const;
    // Returns passed().
    bool waitFor(std::chrono::nanoseconds timeout) const;

private:
    uint64_t serial_ = 0;
};

// Finishes all flushed work, ends the worker threads and frees cached memory. Later work starts them again.
void releaseWorkers();

}  // namespace tessera::raster
