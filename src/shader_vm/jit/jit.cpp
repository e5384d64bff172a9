#include "shader_vm/jit/jit.h"

#if defined(__x86_64__)

#include <new>

#include "shader_vm/jit/code_memory.h"
#include "shader_vm/jit/liveness.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit {
namespace {

constexpr size_t kFrameAlignment = 64;
constexpr size_t kMaxStackFrame = 16 << 10;

class CompiledKernel final : public Kernel {
public:
    CompiledKernel(const x86::MachineCode& code, size_t bytesBelowFrame, size_t slotBytes, bool pairsItems)
        : memory_(code.bytes),
          entry_(code.entry),
          bytesBelowFrame_(bytesBelowFrame),
          frameBytes_(bytesBelowFrame + slotBytes),
          pairsItems_(pairsItems) {}

    bool isExecutable() const { return memory_.start() != nullptr; }
    bool overlapsItems() const override { return pairsItems_; }

    bool run(const Arguments& arguments, size_t items) const noexcept override {
        if (items == 0) return true;
        if (frameBytes_ <= kMaxStackFrame) {
            alignas(kFrameAlignment) std::byte frame[kMaxStackFrame];
            return call(arguments, items, frame);
        }
        void* frame = operator new (frameBytes_, std::align_val_t{kFrameAlignment}, std::nothrow);
        const bool finished = frame && call(arguments, items, static_cast<std::byte*>(frame));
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
    bool pairsItems_;
};

}  // namespace

std::unique_ptr<Kernel> compile(const Program& program, Isa isa, Pairing pairing) {
    if (isa == Isa::Portable) return nullptr;
    const bool paired = pairing == Pairing::Always;
    MachineProgram machine = x86::selectInstructions(schedule(program), program.localWords, isa, paired);
    removeDeadInstructions(machine);
    const Allocation allocation = allocateRegisters(machine, x86::registerFile(isa));
    auto kernel =
        std::make_unique<CompiledKernel>(x86::encode(machine, allocation, isa), machine.bytesBelowFrame,
                                         allocation.slotBytes, paired && isa == Isa::Avx512);
    if (!kernel->isExecutable()) return nullptr;
    return kernel;
}

}  // namespace tessera::vm::jit

#else

namespace tessera::vm::jit {

std::unique_ptr<Kernel> compile(const Program&, Isa, Pairing) { return nullptr; }

}  // namespace tessera::vm::jit

#endif
