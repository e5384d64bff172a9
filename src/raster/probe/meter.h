// Measures a draw as the pipeline runs it. A draw without a meter pays one branch for each run of primitives.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "raster/probe/census.h"

namespace tessera::raster {

struct Fragments;

using Counter = std::atomic<uint64_t>;

// Any number of workers add to it. Read it once the draw is done.
struct DrawMeter {
    void countGeometry(const ShadedChunk& shaded);
    void countShaded(std::span<const Fragments> fragments);

    Counter primitives = 0;
    Counter culled = 0;   // Dropped whole: out of sight, facing away, or with no sample in their box.
    Counter clipped = 0;  // Sent to the clipper.
    Counter fragmentsShaded = 0;
    Counter nanoseconds = 0;              // On all threads together.
    std::unique_ptr<CensusTaker> census;  // Only if someone wants one.
};

using DrawMeterRef = std::shared_ptr<DrawMeter>;

// The time that this process has spent on making kernels.
inline constinit Counter kernelNanoseconds = 0;

// Adds the CPU time that its thread uses while it lives to a counter, less that of any stopwatches made
// within it.
class Stopwatch {
public:
    explicit Stopwatch(Counter* nanoseconds) : total_(nanoseconds) {
        if (total_) [[unlikely]]
            start();
    }
    explicit Stopwatch(DrawMeter* meter) : Stopwatch(meter ? &meter->nanoseconds : nullptr) {}
    ~Stopwatch() {
        if (total_) [[unlikely]]
            stop();
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;

private:
    void start();
    void stop();

    Counter* total_;
    Counter* outer_ = nullptr;
};

}  // namespace tessera::raster
