// What the JIT needs from a processor.
#pragma once

#include "base/settings.h"
#include "shader_vm/jit/register_allocator.h"
#include "shader_vm/jit/schedule.h"

namespace tessera::vm::jit::x86 {

constexpr int vectorBytes(Isa isa) { return isa == Isa::Avx512 ? 64 : 32; }
constexpr int vectorsPerItem(Isa isa) { return kLanes * 4 / vectorBytes(isa); }

// Each bank has one more, its scratch register. For masks that is k0, which cannot be a write mask anyway.
constexpr int vectorRegisters(Isa isa) { return isa == Isa::Avx512 ? 31 : 15; }
constexpr int kMaskRegisters = 7;
constexpr int kGeneralRegisters = 13;

inline RegisterFile registerFile(Isa isa) {
    RegisterFile file;
    file[Bank::Vector] = {vectorRegisters(isa), vectorBytes(isa)};
    file[Bank::Mask] = {kMaskRegisters, 2};
    file[Bank::General] = {kGeneralRegisters, 8};
    return file;
}

// How many values to keep in flight for the sake of interleaving. Beyond this, spills cost more than waits.
constexpr int liveValueLimit(Isa isa) { return isa == Isa::Avx512 ? 28 : 14; }

// How many vectors should run side by side: 1, 2 or 4.
int chooseWidth(const Schedule& schedule, int localWords, Isa isa);

// `width` vectors run side by side, instruction by instruction.
MachineProgram selectInstructions(const Schedule& schedule, int localWords, Isa isa, int width);

// Position-independent, given an address that is a multiple of 64.
struct MachineCode {
    // Needs at least one item, and a frame pointer that is a multiple of 64. Returns false on an abort.
    using Function = bool(const void* const* arguments, size_t items, void* frame);

    std::vector<uint8_t> bytes;
    size_t entry = 0;
};

MachineCode encode(const MachineProgram& program, const Allocation& allocation, Isa isa);

}  // namespace tessera::vm::jit::x86
