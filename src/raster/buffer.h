#pragma once

#include <cstddef>
#include <memory>

namespace tessera::raster {

// Bytes that draws read as vertices or indices. They start as zero. Anyone may read them at any time;
// ask a Queue before writing to a buffer that has been drawn from.
class Buffer {
public:
    static constexpr size_t kMaxSize = size_t{1} << 30;

    // Throws std::bad_alloc, also for a size over kMaxSize.
    explicit Buffer(size_t size);
    // The same, with a copy of `size` bytes.
    Buffer(size_t size, const void* contents);

    size_t size() const { return size_; }
    std::byte* data() const { return data_; }

private:
    size_t size_;
    std::byte* data_;
};

using BufferRef = std::shared_ptr<Buffer>;

}  // namespace tessera::raster
