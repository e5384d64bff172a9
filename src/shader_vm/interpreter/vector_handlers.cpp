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
#include "shader_vm/interpreter/memory-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

#if TESSERA_HAS_VECTORS

HWY_INLINE bool anyLane(Operand mask, size_t items) {
    Words any = hn::Zero(kWords);
    for (size_t item = 0; item < items; ++item) {
        for (size_t lane = 0; lane < kLanes; lane += kVectorLanes)
            any |= hn::Load(kWords, mask.words(item) + lane);
    }
    return !hn::AllFalse(kWords, hn::MaskFromVec(any));
}

const Step* jumpIfEmpty(const Step* step, std::byte* registers, size_t items) {
    if (anyLane(step->operand(registers, 0), items)) return step + 1;
    return step + step->imm;
}

const Step* abortIfAny(const Step* step, std::byte* registers, size_t items) {
    return abortIf(anyLane(step->operand(registers, 0), items), step, registers);
}

void addHandlers(Handlers& handlers) {
    addLanewiseHandlers(handlers);
    addMemoryHandlers(handlers);
    handlers[kJumpIfEmpty] = jumpIfEmpty;
    handlers[Op::AbortIf] = abortIfAny;
}

#else

void addHandlers(Handlers& /*handlers*/) {}

#endif

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::vm::interpreter {

void addVectorHandlers(Handlers& handlers, Isa isa) { TESSERA_SIMD_FUNCTION(isa, addHandlers)(handlers); }

}  // namespace tessera::vm::interpreter
#endif
