#include "shader_vm/interpreter/interpreter.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "shader_vm/interpreter/assembler.h"

namespace tessera::vm::interpreter {
namespace {

// Registers belong to one run, so that a thread keeps no memory between runs. A program whose registers
// do not fit in this much stack runs long enough not to notice an allocation.
constexpr size_t kStackRegisterBytes = 32 << 10;

void execute(const Step* step, std::byte* registers, size_t items) {
    do {
        step = step->handler(step, registers, items);
    } while (step != nullptr);
}

class Interpreter final : public Kernel {
public:
    explicit Interpreter(Assembly assembly) : assembly_(std::move(assembly)) {}

    bool run(const Arguments& arguments, size_t items) const noexcept override {
        if (items == 0) return true;
        if (assembly_.registerBytes <= kStackRegisterBytes) {
            alignas(RunState) std::array<std::byte, kStackRegisterBytes> registers;
            return runIn(registers.data(), arguments, items);
        }
        // Steps hold 32-bit offsets.
        if (assembly_.registerBytes > UINT32_MAX) return false;
        const std::unique_ptr<void, void (*)(void*)> registers(
            std::aligned_alloc(alignof(RunState), assembly_.registerBytes), std::free);
        return registers != nullptr && runIn(static_cast<std::byte*>(registers.get()), arguments, items);
    }

    bool overlapsItems() const override { return true; }

private:
    bool runIn(std::byte* registers, const Arguments& arguments, size_t items) const {
        RunState& state = *new (registers) RunState{&arguments};
        execute(assembly_.prologue.data(), registers, 1);
        for (; state.firstItem < items && !state.aborted; state.firstItem += kBatchItems) {
            execute(assembly_.body.data(), registers, std::min(kBatchItems, items - state.firstItem));
        }
        return !state.aborted;
    }

    Assembly assembly_;
};

}  // namespace

std::unique_ptr<Kernel> compile(const Program& program, Isa isa) {
    Handlers handlers = portableHandlers();
    addVectorHandlers(handlers, isa);
    return std::make_unique<Interpreter>(assemble(program, handlers));
}

}  // namespace tessera::vm::interpreter
