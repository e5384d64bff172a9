#pragma once

#include <algorithm>
#include <cstring>
#include <new>
#include <type_traits>
#include <vector>

#include "base/sanitized.h"
#include "raster/memory/block.h"

namespace tessera::raster {

// Memory for records that all die together. Kernels may read a whole vector past the end of any of them.
class Arena {
public:
    std::byte* allocate(size_t size) {
        size = roundUp(size, kAlignment);
        if (size > left_ || !next_) addBlock(size);
        left_ -= size;
        for (size_t line = 0; line < std::min(size, kAhead); line += kCacheLine)
            claimLine(next_ + std::min(size + kAhead - line, size + left_));
        return std::exchange(next_, next_ + size);
    }

    std::byte* copy(const void* data, size_t size) {
        std::byte* place = allocate(size);
        if (size != 0) std::memcpy(place, data, size);
        return place;
    }

    template <typename T, typename... Args>
    T* make(Args&&... args) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
        return new (allocate(sizeof(T))) T{std::forward<Args>(args)...};
    }

    template <typename T>
    T* makeArray(size_t count) {
        return reinterpret_cast<T*>(allocate(count * sizeof(T)));
    }

    size_t bytes() const { return bytes_; }

private:
    static constexpr size_t kAlignment = 16;
    static constexpr size_t kAhead = 1024;
    static constexpr size_t kBlockSize = kSanitized ? 0 : 64 * 1024;

    void addBlock(size_t size) {
        const Block& block = blocks_.emplace_back(std::max(size + kCacheLine, kBlockSize));
        next_ = block.data();
        left_ = block.size() - kCacheLine;
        bytes_ += block.size();
    }

    std::vector<Block> blocks_;
    std::byte* next_ = nullptr;
    size_t left_ = 0;
    size_t bytes_ = 0;
};

}  // namespace tessera::raster
