#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "base/sanitized.h"

namespace tessera::glsl {

// Memory that is handed out in order and freed all at once. Nothing in it is ever destroyed.
class Arena {
public:
    template <typename T>
    T* make(const T& value) {
        return copy(std::span(&value, 1)).data();
    }

    template <typename T>
    std::span<T> copy(std::span<const T> values) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
        T* first = static_cast<T*>(allocate(values.size_bytes()));
        std::uninitialized_copy(values.begin(), values.end(), first);
        return {first, values.size()};
    }

    template <typename T>
    std::span<T> copy(const std::vector<T>& values) {
        return copy(std::span(values));
    }

private:
    static constexpr size_t kAlignment = alignof(void*);
    static constexpr size_t kBlockBytes = kSanitized ? 0 : size_t{16} << 10;

    void* allocate(size_t bytes) {
        bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
        if (bytes > free_.size()) {
            const size_t size = std::max(bytes, kBlockBytes);
            blocks_.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
            free_ = {blocks_.back().get(), size};
        }
        void* memory = free_.data();
        free_ = free_.subspan(bytes);
        return memory;
    }

    std::vector<std::unique_ptr<std::byte[]>> blocks_;
    std::span<std::byte> free_;
};

}  // namespace tessera::glsl
