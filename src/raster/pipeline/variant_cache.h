#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

namespace tessera::raster {

// The most recently used specialisations of something, each made from its Key. Safe for any thread.
// Programs move among a handful, so a short list in order of use beats hashing the keys.
template <typename Key, typename Variant>
class VariantCache {
public:
    template <typename... Context>
    std::shared_ptr<const Variant> get(const Key& key, const Context&... context) {
        const std::lock_guard lock(mutex_);
        auto found = std::find_if(entries_.rbegin(), entries_.rend(),
                                  [&](const auto& entry) { return entry->key == key; });
        if (found == entries_.rend()) {
            entries_.push_back(std::make_shared<const Variant>(key, context...));
            if (entries_.size() > kCapacity) entries_.erase(entries_.begin());
        } else {
            std::rotate(std::prev(found.base()), found.base(), entries_.end());
        }
        return entries_.back();
    }

private:
    static constexpr size_t kCapacity = 128;

    std::mutex mutex_;
    std::vector<std::shared_ptr<const Variant>> entries_;
};

}  // namespace tessera::raster
