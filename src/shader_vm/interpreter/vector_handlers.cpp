#include <algorithm>
#include <utility>

#include "base/simd_targets.h"
#include "shader_vm/interpreter/step.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shader_vm/interpreter/vector_handlers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway's fallbacks have no fused multiply-add, and may have a single lane.
#undef TESSERA_HAS_VECTORS
#define TESSERA_HAS_VECTORS (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

#if TESSERA_HAS_VECTORS
#include "shader_vm/interpreter/gather-inl.h"
#include "shader_vm/interpreter/lanewise-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

#if TESSERA_HAS_VECTORS

HWY_INLINE bool anyLane(Operand mask, size_t items) {
    Words any = hn::Zero(kWords);
#pragma GCC unroll 8
    for (size_t vector = 0; vector < kBatchVectors; ++vector) {
        if (vector == items * kItemVectors) break;
        any |= hn::Load(kWords, mask.words(vector / kItemVectors) + vector % kItemVectors * kVectorLanes);
    }
    return !hn::AllFalse(kWords, hn::MaskFromVec(any));
}

const Step* jumpIfEmpty(const Step* step, std::byte* registers, size_t items,
                        TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    if (anyLane(step->operand(registers, 0), items)) return goOn(step + 1, registers, items);
    return step + step->imm;
}

const Step* abortIf(const Step* step, std::byte* registers, size_t items, TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    if (!anyLane(step->operand(registers, 0), items)) return goOn(step + 1, registers, items);
    runState(registers).aborted = true;
    return nullptr;
}

const Step* jump(const Step* step, std::byte* /*registers*/, size_t /*items*/,
                 TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    return step + step->imm;
}

const Step* stop(const Step* /*step*/, std::byte* /*registers*/, size_t /*items*/,
                 TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    return nullptr;
}

void execute(const Step* step, std::byte* registers, size_t items) {
    while (step != nullptr) step = goOn(step, registers, items);
}

Machine makeMachine() {
    Machine machine{.batchItems = kBatchVectors / kItemVectors, .execute = execute};
    defineLanewiseOperations(machine);
    defineMemoryOperations(machine);
    defineGatherOperations(machine);
    machine.define<stop>(kStop);
    machine.define<jump>(kJump);
    machine.define<jumpIfEmpty>(kJumpIfEmpty);
    machine.define<abortIf>(Op::AbortIf);
    return machine;
}

#else

Machine makeMachine() { return portableMachine(); }

#endif

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::vm::interpreter {

Machine machineFor(Isa isa) { return TESSERA_SIMD_FUNCTION(isa, makeMachine)(); }

}  // namespace tessera::vm::interpreter
#endif
