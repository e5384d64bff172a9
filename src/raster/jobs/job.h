// The two kinds of work that the scheduler runs.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "raster/memory/block.h"

namespace tessera::raster {

// Scratch memory that stays with one thread from job to job, and so stays in its cache.
using Workspace = Block;

// Hands out the tasks of a Job, each to one thread.
class Tasks {
public:
    void reset(int count) {
        count_ = count;
        next_ = 0;
    }
    bool anyLeft() const { return next_.load(std::memory_order_relaxed) < count_; }
    std::optional<int> take() {
        const int task = next_.fetch_add(1, std::memory_order_relaxed);
        return task < count_ ? std::optional(task) : std::nullopt;
    }
    void dropRest() { next_ = count_; }

private:
    int count_ = 0;
    alignas(kCacheLine) std::atomic<int> next_ = 0;
};

// Work on pixels. Jobs run one after another in the order of submission, each on all threads.
class Job {
public:
    virtual ~Job() = default;

    // Whether the Errands that it builds on are done.
    virtual bool ready() const noexcept { return true; }
    // Runs on one thread, once every earlier job is done. Returns the number of tasks.
    virtual int start() noexcept = 0;
    // Runs on any number of threads at once, each until no task is left.
    virtual void work(Tasks& tasks, Workspace& workspace) noexcept = 0;
};

// Work that writes no pixels, and so runs on one thread as soon as any is free.
class Errand {
public:
    virtual ~Errand() = default;

    virtual void run(Workspace& workspace) noexcept = 0;

    // The serial of the Job that has to be done first, if any.
    uint64_t after = 0;
    // Once this is set the scheduler no longer touches the errand.
    std::atomic<bool> done = false;
};

}  // namespace tessera::raster
