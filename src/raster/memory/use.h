// Tells whether recorded work still needs an image or a buffer, so that a write to it can go ahead at once.
#pragma once

#include <atomic>
#include <memory>

namespace tessera::raster {

class UseCount {
public:
    bool any() const { return count_.load(std::memory_order_acquire) != 0; }
    void add() { count_.fetch_add(1, std::memory_order_relaxed); }
    void remove() { count_.fetch_sub(1, std::memory_order_release); }

private:
    std::atomic<int> count_ = 0;
};

// Keeps a resource alive and counted as in use.
template <typename Resource>
class Use {
public:
    explicit Use(std::shared_ptr<Resource> resource) : resource_(std::move(resource)) {
        resource_->uses().add();
    }
    ~Use() {
        if (resource_) resource_->uses().remove();
    }
    Use(Use&&) noexcept = default;
    Use& operator=(Use&&) = delete;

    Resource* get() const { return resource_.get(); }
    Resource* operator->() const { return get(); }
    Resource& operator*() const { return *get(); }

private:
    std::shared_ptr<Resource> resource_;
};

}  // namespace tessera::raster
