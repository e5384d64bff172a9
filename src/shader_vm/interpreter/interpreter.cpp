#include "shader_vm/interpreter/interpreter.h"

#include <algorithm>
#include <new>

#include "shader_vm/interpreter/assembler.h"

namespace tessera::vm::interpreter {
namespace {

// Registers belong to one run, so that a thread keeps no memory between runs. A program whose registers
// do not fit in this much stack runs long enough not to notice an allocation.
constexpr size_t kStackRegisterBytes = 32 << 10;

class Interpreter final : public Kernel {
public:
    Interpreter(const Program& program, const Machine& machine)
        : assembly_(assemble(program, machine)), batchItems_(machine.batchItems), execute_(machine.execute) {}

    bool run(const Arguments& arguments, size_t items) const override {
        if (items == 0) return true;
        if (assembly_.registerBytes <= kStackRegisterBytes) {
            alignas(RunState) std::array<std::byte, kStackRegisterBytes> registers;
            return runIn(registers.data(), arguments, items);
        }
        // Steps hold 32-bit offsets.
        if (assembly_.registerBytes > UINT32_MAX) throw std::bad_alloc();
        constexpr std::align_val_t kAlignment{alignof(RunState)};
        void* registers = operator new(assembly_.registerBytes, kAlignment);
        const bool finished = runIn(static_cast<std::byte*>(registers), arguments, items);
        operator delete(registers, kAlignment);
        return finished;
    }

    bool overlapsItems() const override { return true; }

private:
    bool runIn(std::byte* registers, const Arguments& arguments, size_t items) const noexcept {
        const RunState& state = *new (registers) RunState;
        const auto runBatch = [&](const Routine& routine, size_t first, size_t count) {
            computeScalars(routine.scalars, registers, arguments, first, count);
            execute_(routine.steps.data(), registers, count);
        };
        runBatch(assembly_.prologue, 0, 1);
        for (size_t first = 0; first < items && !state.aborted; first += batchItems_) {
            runBatch(assembly_.body, first, std::min(batchItems_, items - first));
        }
        return !state.aborted;
    }

    Assembly assembly_;
    size_t batchItems_;
    decltype(Machine::execute) execute_;
};

}  // namespace

std::unique_ptr<Kernel> compile(const Program& program, Isa isa) {
    return std::make_unique<Interpreter>(program, machineFor(isa));
}

}  // namespace tessera::vm::interpreter
