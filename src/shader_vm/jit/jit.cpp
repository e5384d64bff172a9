#include "shader_vm/jit/jit.h"

#if defined(__x86_64__)

#include <atomic>
#include <new>

#include "shader_vm/jit/code_memory.h"
#include "shader_vm/jit/interleave.h"
#include "shader_vm/jit/liveness.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit {
namespace {

constexpr size_t kFrameAlignment = 64;
constexpr size_t kMaxStackFrame = 16 << 10;

class CompiledKernel final : public Kernel {
public:
    CompiledKernel(const x86::MachineCode& code, size_t bytesBelowFrame, size_t slotBytes, bool overlapsItems)
        : memory_(code.bytes),
          entry_(code.entry),
          bytesBelowFrame_(bytesBelowFrame),
          frameBytes_(bytesBelowFrame + slotBytes),
          overlapsItems_(overlapsItems) {}

    bool isExecutable() const { return memory_.start() != nullptr; }
    bool overlapsItems() const override { return overlapsItems_; }

    bool run(const Arguments& arguments, size_t items) const override {
        if (items == 0) return true;
        if (frameBytes_ <= kMaxStackFrame) {
            alignas(kFrameAlignment) std::byte frame[kMaxStackFrame];
            return call(arguments, items, frame);
        }
        void* frame = operator new (frameBytes_, std::align_val_t{kFrameAlignment});
        const bool finished = call(arguments, items, static_cast<std::byte*>(frame));
        operator delete (frame, std::align_val_t{kFrameAlignment});
        return finished;
    }

private:
    bool call(const Arguments& arguments, size_t items, std::byte* frame) const {
        auto* function = reinterpret_cast<x86::MachineCode::Function*>(memory_.start() + entry_);
        return function(arguments.data(), items, frame + bytesBelowFrame_);
    }

    CodeMemory memory_;
    size_t entry_;
    size_t bytesBelowFrame_;
    size_t frameBytes_;
    bool overlapsItems_;
};

std::unique_ptr<Kernel> generate(Schedule plan, int localWords, Isa isa, int width) {
    if (isa == Isa::Portable) return nullptr;
    interleaveChains(plan, width, x86::liveValueLimit(isa));
    MachineProgram machine = x86::selectInstructions(plan, localWords, isa, width);
    removeDeadInstructions(machine);
    const Allocation allocation = allocateRegisters(machine, x86::registerFile(isa));
    auto kernel =
        std::make_unique<CompiledKernel>(x86::encode(machine, allocation, isa), machine.bytesBelowFrame,
                                         allocation.slotBytes, width > x86::vectorsPerItem(isa));
    if (!kernel->isExecutable()) return nullptr;
    return kernel;
}

// Wide code takes several times as long to compile, and many kernels see only a few items in their life.
// This one starts narrow. The thread that runs its kItemsBeforeWidening-th item compiles it again.
class WideningKernel final : public Kernel {
public:
    WideningKernel(std::unique_ptr<Kernel> narrow, Schedule plan, int localWords, Isa isa, int width)
        : narrow_(std::move(narrow)),
          plan_(std::move(plan)),
          localWords_(localWords),
          isa_(isa),
          width_(width) {}

    bool overlapsItems() const override { return true; }

    bool run(const Arguments& arguments, size_t items) const override {
        if (const Kernel* kernel = settled_.load(std::memory_order_acquire))
            return kernel->run(arguments, items);
        const size_t before = itemsRun_.fetch_add(items, std::memory_order_relaxed);
        if (before < kItemsBeforeWidening && before + items >= kItemsBeforeWidening) widen();
        return narrow_->run(arguments, items);
    }

private:
    void widen() const {
        try {
            wide_ = generate(std::move(plan_), localWords_, isa_, width_);
        } catch (const std::bad_alloc&) {
            wide_ = nullptr;  // The narrow code gives the same bits.
        }
        settled_.store(wide_ ? wide_.get() : narrow_.get(), std::memory_order_release);
    }

    std::unique_ptr<Kernel> narrow_;  // Stays, since other threads may be running it.
    mutable std::unique_ptr<Kernel> wide_;
    mutable std::atomic<const Kernel*> settled_ = nullptr;
    mutable std::atomic<size_t> itemsRun_ = 0;
    mutable Schedule plan_;
    int localWords_;
    Isa isa_;
    int width_;
};

}  // namespace

std::unique_ptr<Kernel> compile(const Program& program, Isa isa) {
    Schedule plan = schedule(program);
    const int width = x86::chooseWidth(plan, program.localWords, isa);
    const int oneItem = x86::vectorsPerItem(isa);
    if (width <= oneItem) return generate(std::move(plan), program.localWords, isa, width);
    std::unique_ptr<Kernel> narrow = generate(plan, program.localWords, isa, oneItem);
    if (!narrow) return nullptr;
    return std::make_unique<WideningKernel>(std::move(narrow), std::move(plan), program.localWords, isa,
                                            width);
}

std::unique_ptr<Kernel> compile(const Program& program, Isa isa, int width) {
    return generate(schedule(program), program.localWords, isa, width);
}

}  // namespace tessera::vm::jit

#else

namespace tessera::vm::jit {

std::unique_ptr<Kernel> compile(const Program&, Isa) { return nullptr; }
std::unique_ptr<Kernel> compile(const Program&, Isa, int) { return nullptr; }

}  // namespace tessera::vm::jit

#endif
