// The two kinds of work that the scheduler runs.
#pragma once

#include <atomic>
#include <cstdint>

#include "raster/jobs/tasks.h"
#include "raster/memory/block.h"

namespace tessera::raster {

// Scratch memory that stays with one thread from job to job, and so stays in its cache.
using Workspace = Block;

// Work on pixels. Jobs run one after another in the order of submission, each on all threads.
class Job {
public:
    virtual ~Job() = default;

    // Whether it is likely to take less time than moving it to another core would, some ten microseconds.
    // Asked once, at submission.
    virtual bool isSmall() const noexcept { return false; }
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
