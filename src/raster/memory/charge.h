#pragma once

#include <atomic>
#include <cstddef>

namespace tessera::raster {

// The memory of something that the program has made. The first work to use the thing is charged with it,
// since that work may come to be all that keeps it alive. What is used again and again costs nothing more.
class Charge {
public:
    explicit Charge(size_t bytes) : bytes_(bytes) {}

    size_t take() const { return bytes_.load(std::memory_order_relaxed) == 0 ? 0 : bytes_.exchange(0); }

private:
    mutable std::atomic<size_t> bytes_;
};

}  // namespace tessera::raster
