// What the JIT needs from a processor.
#pragma once

#include "base/settings.h"
#include "shader_vm/jit/register_allocator.h"
#include "shader_vm/jit/schedule.h"

namespace tessera::vm::jit::x86 {

constexpr int vectorsPerItem(Isa isa) { return isa == Isa::Avx512 ? 1 : 2; }

// `width` vectors run side by side, instruction by instruction.
MachineProgram selectInstructions(const Schedule& schedule, int localWords, Isa isa, int width);

RegisterFile registerFile(Isa isa);

// Position-independent, given an address that is a multiple of 64.
struct MachineCode {
    // Needs at least one item, and a frame pointer that is a multiple of 64. Returns false on an abort.
    using Function = bool(const void* const* arguments, size_t items, void* frame);

    std::vector<uint8_t> bytes;
    size_t entry = 0;
};

MachineCode encode(const MachineProgram& program, const Allocation& allocation, Isa isa);

}  // namespace tessera::vm::jit::x86
