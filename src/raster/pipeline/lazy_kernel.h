#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "shader_vm/kernel.h"

namespace tessera::raster {

// A kernel that is emitted and compiled by the first thread to need it, which is usually a worker.
class LazyKernel {
public:
    // `emit` writes the kernel into the current vm::Builder.
    explicit LazyKernel(std::function<void()> emit) : emit_(std::move(emit)) {}

    // Throws std::bad_alloc.
    const vm::Kernel& get() const {
        const vm::Kernel* kernel = ready_.load(std::memory_order_acquire);
        return kernel ? *kernel : compile();
    }
    const vm::Kernel* operator->() const { return &get(); }

private:
    const vm::Kernel& compile() const;

    std::function<void()> emit_;
    mutable std::mutex mutex_;
    mutable std::unique_ptr<vm::Kernel> kernel_;
    mutable std::atomic<const vm::Kernel*> ready_ = nullptr;
};

}  // namespace tessera::raster
