// A sanitizer cannot see what generated code reads and writes. All that kernels work on is over-aligned, so
// this puts each such allocation between two pages that fault, against the first or the second by turns.
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace {

const size_t kPage = sysconf(_SC_PAGESIZE);

size_t roundUp(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

}  // namespace

// A mapping is a page that holds its length, a guard, the pages that are handed out, and a guard.
void* operator new(size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    static std::atomic<unsigned> count;
    size = roundUp(size, static_cast<size_t>(alignment));
    const size_t usable = roundUp(size, kPage);
    const size_t length = usable + 3 * kPage;
    auto* start = static_cast<char*>(mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (start == MAP_FAILED) return nullptr;
    if (mprotect(start, kPage, PROT_READ | PROT_WRITE) != 0 ||
        mprotect(start + 2 * kPage, usable, PROT_READ | PROT_WRITE) != 0) {
        munmap(start, length);
        return nullptr;
    }
    *reinterpret_cast<size_t*>(start) = length;
    return start + 2 * kPage + (++count % 5 == 0 ? 0 : usable - size);
}

void* operator new(size_t size, std::align_val_t alignment) {
    void* memory = operator new(size, alignment, std::nothrow);
    return memory ? memory : throw std::bad_alloc();
}

void operator delete(void* memory, std::align_val_t) noexcept {
    if (!memory) return;
    auto* start = reinterpret_cast<size_t*>(reinterpret_cast<uintptr_t>(memory) / kPage * kPage - 2 * kPage);
    munmap(start, *start);
}

void operator delete(void* memory, size_t, std::align_val_t alignment) noexcept {
    operator delete(memory, alignment);
}
