#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "raster/memory/block.h"
#include "raster/memory/charge.h"
#include "raster/memory/use.h"

namespace tessera::raster {

// Bytes that draws read as vertices or indices. They start as zero. Anyone may read them at any time;
// ask a Queue before writing to a buffer that has been drawn from.
class Buffer {
public:
    static constexpr size_t kMaxSize = size_t{1} << 30;

    // Throws std::bad_alloc, also for a size over kMaxSize.
    explicit Buffer(size_t size) : Buffer(size, nullptr) {}
    // The same, with a copy of `size` bytes if there are `contents`.
    Buffer(size_t size, const void* contents);

    size_t size() const { return size_; }
    std::byte* data() const { return memory_.data(); }

    // The rest is for the Queue.

    UseCount& uses() { return uses_; }
    size_t takeWeight() const { return weight_.take(); }
    // Widens the range of bytes in flight. Call it before taking the Use that reads them.
    void noteRead(size_t begin, size_t end);
    bool isBeingRead(size_t begin, size_t end) const;
    // All bytes from here on are zero.
    size_t& writtenEnd() { return writtenEnd_; }

private:
    size_t size_;
    size_t writtenEnd_;
    Block memory_;
    UseCount uses_;
    Charge weight_{size_};
    std::atomic<size_t> readBegin_ = 0;
    std::atomic<size_t> readEnd_ = 0;
};

using BufferRef = std::shared_ptr<Buffer>;

}  // namespace tessera::raster
