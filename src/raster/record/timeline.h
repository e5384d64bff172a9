#pragma once

#include <deque>
#include <memory>

#include "base/process_cache.h"
#include "raster/fence.h"
#include "raster/record/pass.h"

namespace tessera::raster {

// One queue's work in flight. It holds the caller back when too much is, which bounds memory and latency.
class Timeline {
public:
    // A pass should be submitted once it weighs this much.
    static constexpr size_t kFullWeight = size_t{24} << 20;

    Timeline() = default;
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline() { last().wait(); }

    void submit(std::unique_ptr<Pass> pass);
    void submit(std::unique_ptr<Job> job, size_t weight = 0);
    // Returns when the job is done.
    void run(std::unique_ptr<Job> job);
    // Works until no geometry that has been handed over is left.
    static void finishGeometry();

    Fence last() const { return Fence(lastSerial_); }
    uint64_t lastSerial() const { return lastSerial_; }
    FaultLog& faults() { return faults_; }

private:
    struct InFlight {
        Fence fence;
        size_t weight;
    };

    void track(uint64_t serial, size_t weight);

    ProcessCacheUser cacheUser_;
    FaultLog faults_;
    uint64_t lastSerial_ = 0;
    std::deque<InFlight> inFlight_;
    size_t weight_ = 0;
};

}  // namespace tessera::raster
