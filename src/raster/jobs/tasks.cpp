#include "raster/jobs/tasks.h"

#include <algorithm>

namespace tessera::raster {

void TaskShares::deal(int tasks, int threads) {
    shareCount_ = std::min({tasks, threads, kMaxShares});
    for (int i = 0; i < shareCount_; i++)
        shares_[i].left.store({tasks * i / shareCount_, tasks * (i + 1) / shareCount_},
                              std::memory_order_relaxed);
    open_.store(tasks > 0, std::memory_order_relaxed);
}

std::optional<int> TaskShares::take(int thread) {
    for (int i = 0; i < shareCount_ && mayHaveMore(); i++)
        if (const std::optional<int> task = shares_[(thread + i) % shareCount_].take(i == 0)) return task;
    close();
    return std::nullopt;
}

std::optional<int> TaskShares::Share::take(bool fromFront) {
    for (Range range = left.load(std::memory_order_relaxed); range.begin < range.end;) {
        const Range rest = fromFront ? Range{range.begin + 1, range.end} : Range{range.begin, range.end - 1};
        if (left.compare_exchange_weak(range, rest, std::memory_order_relaxed))
            return fromFront ? range.begin : rest.end;
    }
    return std::nullopt;
}

}  // namespace tessera::raster
