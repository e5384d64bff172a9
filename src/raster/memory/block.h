#pragma once

#include <cstddef>
#include <utility>

namespace tessera::raster {

constexpr size_t kCacheLine = 64;

constexpr size_t roundUp(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

// Recycled memory was last read by other cores, and a store to it has to take the line from them first. The
// next locked instruction would wait for that, so a writer asks for its lines well ahead.
inline void claimLine(const void* address) {
#if defined(__x86_64__)
    asm("prefetchw (%0)" : : "r"(address));  // Where a CPU lacks it, it does nothing.
#else
    __builtin_prefetch(address, 1);
#endif
}

// Uninitialized memory, aligned to a cache line. Large blocks are recycled, because a frame asks for much
// the same as the one before, and fresh pages cost more than the rendering that fills them.
class Block {
public:
    Block() = default;
    // Throws std::bad_alloc.
    explicit Block(size_t size);
    ~Block();
    Block(Block&& other) noexcept { swap(other); }
    Block& operator=(Block&& other) noexcept {
        swap(other);
        return *this;
    }

    std::byte* data() const { return data_; }
    template <typename T>
    T* as() const {
        return reinterpret_cast<T*>(data_);
    }
    // At least what was asked for.
    size_t size() const { return size_; }

    // Grows to at least `size`, keeping the first `keep` bytes.
    void reserve(size_t size, size_t keep = 0) {
        if (size > size_) grow(size, keep);
    }

    // Gives the recycled blocks back to the system.
    static void releaseSpares();

private:
    void grow(size_t size, size_t keep);
    void swap(Block& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
    }

    std::byte* data_ = nullptr;
    size_t size_ = 0;
};

}  // namespace tessera::raster
