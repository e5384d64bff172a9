#include "raster/buffer.h"

#include <cstring>
#include <new>

namespace tessera::raster {
namespace {

// Vertex fetch reads four words from the start of an attribute, however short it is.
constexpr size_t kPadding = 16;

size_t checkedSize(size_t size) {
    if (size > Buffer::kMaxSize) throw std::bad_alloc();
    return size;
}

}  // namespace

Buffer::Buffer(size_t size, const void* contents)
    : size_(checkedSize(size)), writtenEnd_(contents ? size : 0), memory_(size + kPadding) {
    if (contents) std::memcpy(data(), contents, size);
    std::memset(data() + writtenEnd_, 0, size + kPadding - writtenEnd_);
}

void Buffer::noteRead(size_t begin, size_t end) {
    constexpr auto kRelaxed = std::memory_order_relaxed;
    const bool idle = !uses_.any();
    if (idle || begin < readBegin_.load(kRelaxed)) readBegin_.store(begin, kRelaxed);
    if (idle || end > readEnd_.load(kRelaxed)) readEnd_.store(end, kRelaxed);
}

bool Buffer::isBeingRead(size_t begin, size_t end) const {
    return uses_.any() && begin < readEnd_ && readBegin_ < end;
}

}  // namespace tessera::raster
