#pragma once

#include <cstddef>
#include <new>

namespace tessera {

// The process's one T, made at first use and never destroyed, since programs still draw from exit
// handlers and from threads that outlive main().
template <typename T>
T& immortal() {
    alignas(T) static std::byte storage[sizeof(T)];
    static T* const instance = new (storage) T();
    return *instance;
}

}  // namespace tessera
