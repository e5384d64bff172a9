#include "raster/memory/block.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <new>

#include "base/immortal.h"
#include "base/sanitized.h"

namespace tessera::raster {
namespace {

constexpr size_t kSmallestRecycled = 4096;
constexpr size_t kMaxSpareBytes = size_t{64} << 20;
constexpr std::align_val_t kAlignment{kCacheLine};

// Recycled sizes come in four steps to each doubling.
size_t sizeStep(size_t size) { return std::bit_floor(size) / 4; }
size_t classOf(size_t size) { return std::countr_zero(sizeStep(size)) * 4 + size / sizeStep(size) % 4; }
bool isRecycled(size_t size) { return !kSanitized && size >= kSmallestRecycled && size <= kMaxSpareBytes; }

// A stack of unused blocks for each size, linked through their first bytes.
class Spares {
public:
    Spares() {
        const auto unlock = [] { immortal<Spares>().mutex_.unlock(); };
        pthread_atfork([] { immortal<Spares>().mutex_.lock(); }, unlock, unlock);
    }

    void* take(size_t size) {
        const std::lock_guard lock(mutex_);
        return pop(stacks_[classOf(size)]);
    }

    void give(void* memory, size_t size) {
        const std::lock_guard lock(mutex_);
        // What has piled up is mostly sizes that the program no longer uses.
        if (bytes_ + size > kMaxSpareBytes) freeAll();
        Spare*& stack = stacks_[classOf(size)];
        stack = new (memory) Spare{stack, size};
        bytes_ += size;
    }

    void release() {
        const std::lock_guard lock(mutex_);
        freeAll();
    }

private:
    struct Spare {
        Spare* next;
        size_t size;
    };

    Spare* pop(Spare*& stack) {
        if (!stack) return nullptr;
        bytes_ -= stack->size;
        return std::exchange(stack, stack->next);
    }

    void freeAll() {
        for (Spare*& stack : stacks_)
            while (Spare* spare = pop(stack)) operator delete(spare, kAlignment);
    }

    std::mutex mutex_;
    std::array<Spare*, 4 * std::bit_width(kMaxSpareBytes)> stacks_{};
    size_t bytes_ = 0;
};

// Made at load time, so that its fork handler is the first registered and hence the last to lock:
// the scheduler's handler finishes work that still allocates.
[[maybe_unused]] const Spares& kEagerSpares = immortal<Spares>();

}  // namespace

Block::Block(size_t size) : size_(isRecycled(size) ? roundUp(size, sizeStep(size)) : size) {
    void* spare = isRecycled(size_) ? immortal<Spares>().take(size_) : nullptr;
    data_ = static_cast<std::byte*>(spare ? spare : operator new(size_, kAlignment));
}

Block::~Block() {
    if (isRecycled(size_))
        immortal<Spares>().give(data_, size_);
    else
        operator delete(data_, kAlignment);
}

void Block::grow(size_t size, size_t keep) {
    Block larger(std::max(size, 2 * keep));
    if (keep != 0) std::memcpy(larger.data_, data_, keep);
    swap(larger);
}

void Block::releaseSpares() { immortal<Spares>().release(); }

}  // namespace tessera::raster
