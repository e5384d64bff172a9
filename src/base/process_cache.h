// What all contexts share only because it is dear to make, such as compiled kernels.
#pragma once

#include <atomic>
#include <memory>

namespace tessera {

// While one of these exists, the caches are not released.
class ProcessCacheUser {
public:
    ProcessCacheUser();
    ~ProcessCacheUser();
    ProcessCacheUser(const ProcessCacheUser&) = delete;
    ProcessCacheUser& operator=(const ProcessCacheUser&) = delete;
};

// Destroys every cache, unless there is a user.
void releaseProcessCaches();

// Puts `cache` into `slot` unless another thread has been quicker, and returns what is there.
void* installProcessCache(std::atomic<void*>& slot, std::shared_ptr<void> cache);

// The process's one T, made when it is needed. The child of a fork makes its own, since the parent's may be
// locked by a thread that the child does not have.
template <typename T>
T& processCache() {
    static constinit std::atomic<void*> slot = nullptr;
    void* cache = slot.load(std::memory_order_acquire);
    return *static_cast<T*>(cache ? cache : installProcessCache(slot, std::make_shared<T>()));
}

}  // namespace tessera
