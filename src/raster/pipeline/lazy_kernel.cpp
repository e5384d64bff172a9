#include "raster/pipeline/lazy_kernel.h"

#include "raster/probe/meter.h"
#include "shader_vm/builder.h"

namespace tessera::raster {

const vm::Kernel& LazyKernel::compile() const {
    const std::lock_guard lock(mutex_);
    if (!kernel_) {
        const Stopwatch stopwatch(&kernelNanoseconds);
        vm::Builder builder;
        emit_();
        kernel_ = vm::compile(builder.finish(), settings().backend, settings().isa);
        ready_.store(kernel_.get(), std::memory_order_release);
    }
    return *kernel_;
}

}  // namespace tessera::raster
