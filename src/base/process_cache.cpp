#include "base/process_cache.h"

#include <pthread.h>

#include <mutex>
#include <utility>
#include <vector>

#include "base/immortal.h"

namespace tessera {
namespace {

struct Entry {
    std::atomic<void*>* slot;  // Null if the cache is the parent's, which must not even be destroyed.
    std::shared_ptr<void> cache;
};

struct Registry {
    Registry() {
        pthread_atfork([] { immortal<Registry>().mutex.lock(); }, [] { immortal<Registry>().mutex.unlock(); },
                       [] { immortal<Registry>().resetInChild(); });
    }

    void resetInChild() {
        for (Entry& entry : entries)
            if (entry.slot) *std::exchange(entry.slot, nullptr) = nullptr;
        mutex.unlock();
    }

    std::mutex mutex;
    std::vector<Entry> entries;
    int users = 0;
};

// Made at load time, so that it locks for a fork only after the scheduler has finished its work.
[[maybe_unused]] const Registry& kEagerRegistry = immortal<Registry>();

void countUser(int change) {
    auto& registry = immortal<Registry>();
    const std::lock_guard lock(registry.mutex);
    registry.users += change;
}

}  // namespace

ProcessCacheUser::ProcessCacheUser() { countUser(1); }

ProcessCacheUser::~ProcessCacheUser() { countUser(-1); }

void releaseProcessCaches() {
    auto& registry = immortal<Registry>();
    const std::lock_guard lock(registry.mutex);
    if (registry.users != 0) return;
    std::erase_if(registry.entries, [](const Entry& entry) {
        if (entry.slot) *entry.slot = nullptr;
        return entry.slot != nullptr;
    });
    registry.entries.shrink_to_fit();
}

void* installProcessCache(std::atomic<void*>& slot, std::shared_ptr<void> cache) {
    auto& registry = immortal<Registry>();
    const std::lock_guard lock(registry.mutex);
    if (!slot) slot = registry.entries.emplace_back(Entry{&slot, std::move(cache)}).cache.get();
    return slot;
}

}  // namespace tessera
