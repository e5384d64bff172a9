#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>

#include "egl/error.h"
#include "egl/state_lock.h"

namespace tessera::egl {

// Handles are serial numbers, not addresses, so a stale one never comes to name another object.
// They start far from the small integers that a confused program might pass.
inline void* newHandle() {
    static std::atomic<uintptr_t> next = 0x7e550001;
    return reinterpret_cast<void*>(next++);  // NOLINT(performance-no-int-to-ptr)
}

// The live objects of one kind. `kError` is what a handle that is not among them gives. For any thread.
template <typename Object, EGLint kError>
class HandleTable {
public:
    using Objects = std::map<void*, std::shared_ptr<Object>>;

    void* add(const std::shared_ptr<Object>& object) {
        const StateLock lock;
        return objects_.emplace(newHandle(), object).first->first;
    }

    std::shared_ptr<Object> find(void* handle) const {
        const StateLock lock;
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : found->second;
    }

    std::shared_ptr<Object> get(void* handle) const {
        auto object = find(handle);
        require(object != nullptr, kError);
        return object;
    }

    // The object lives on while it is current or in use.
    std::shared_ptr<Object> remove(void* handle) {
        const StateLock lock;
        auto node = objects_.extract(handle);
        require(!node.empty(), kError);
        return std::move(node.mapped());
    }

    Objects removeAll() {
        const StateLock lock;
        return std::move(objects_);
    }

    Objects snapshot() const {
        const StateLock lock;
        return objects_;
    }

private:
    Objects objects_;
};

}  // namespace tessera::egl
