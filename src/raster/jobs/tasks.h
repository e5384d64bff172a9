// Hands out the tasks of a job, each to one thread.
#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "raster/memory/block.h"

namespace tessera::raster {

// Tasks are numbered from the bottom of an image to its top, and each thread has a share of consecutive ones.
// So a thread meets the same pixels in job after job and finds them in its own cache, which matters most
// where cores share none. A thread that has finished its share takes from the far end of another's.
class TaskShares {
public:
    void deal(int tasks, int threads);
    std::optional<int> take(int thread);
    // False once a thread has looked for a task in vain.
    bool mayHaveMore() const { return open_.load(std::memory_order_relaxed); }
    void close() { open_.store(false, std::memory_order_relaxed); }

private:
    static constexpr int kMaxShares = 64;

    struct alignas(8) Range {
        int begin;
        int end;
    };
    struct alignas(kCacheLine) Share {
        std::optional<int> take(bool fromFront);

        std::atomic<Range> left;
    };

    std::array<Share, kMaxShares> shares_{};
    int shareCount_ = 0;
    std::atomic<bool> open_ = false;
};

// One thread's view of them.
class Tasks {
public:
    Tasks(TaskShares& shares, int thread) : shares_(shares), thread_(thread) {}

    std::optional<int> take() { return shares_.take(thread_); }
    void dropRest() { shares_.close(); }

private:
    TaskShares& shares_;
    int thread_;
};

}  // namespace tessera::raster
