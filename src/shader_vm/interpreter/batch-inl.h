// How vector handlers pass control and the accumulator along. Compiled once for each of Highway's targets.
//
// A batch is eight vectors, because that many fit in the registers that pass a function's arguments. Each
// handler ends by calling the next, which the compiler makes a jump, so a value that only the next step needs
// never touches memory. A batch that is short of items computes garbage in the rest, but stores none of it.
#if defined(TESSERA_VM_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_VM_BATCH_INL_H
#undef TESSERA_VM_BATCH_INL_H
#else
#define TESSERA_VM_BATCH_INL_H
#endif

#include <hwy/highway.h>

#include "shader_vm/interpreter/step.h"

// Where x86 has one instruction with just our meaning, and Highway would work around it or lacks it.
#undef TESSERA_X86
#if HWY_TARGET == HWY_AVX3
#define TESSERA_X86(name) _mm512_##name
#elif HWY_TARGET == HWY_AVX2
#define TESSERA_X86(name) _mm256_##name
#endif

#define TESSERA_VM_EACH_VECTOR(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define TESSERA_VM_ACCUMULATOR v0, v1, v2, v3, v4, v5, v6, v7
#define TESSERA_VM_ACCUMULATOR_PARAMETERS                                                   \
    [[maybe_unused]] Native v0, [[maybe_unused]] Native v1, [[maybe_unused]] Native v2,     \
        [[maybe_unused]] Native v3, [[maybe_unused]] Native v4, [[maybe_unused]] Native v5, \
        [[maybe_unused]] Native v6, [[maybe_unused]] Native v7

HWY_BEFORE_NAMESPACE();
namespace tessera::vm::interpreter::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;
using Words = Vector<uint32_t>;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr size_t kVectorLanes = hn::MaxLanes(kWords);

template <typename T, typename From>
HWY_INLINE Vector<T> as(From vector) {
    return hn::BitCast(hn::ScalableTag<T>(), vector);
}

template <typename M>
HWY_INLINE Words wordsOfMask(M mask) {
    return hn::VecFromMask(kWords, hn::RebindMask(kWords, mask));
}

using Native = decltype(Words::raw);
constexpr size_t kItemVectors = kLanes / kVectorLanes;
constexpr size_t kBatchVectors = 8;

// Returns the step at which execute() goes on, or null.
using VectorHandler = const Step* (*)(const Step* step, std::byte* registers, size_t items,
                                      TESSERA_VM_ACCUMULATOR_PARAMETERS);

HWY_INLINE const Step* goOn(const Step* next, std::byte* registers, size_t items,
                            TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    return reinterpret_cast<VectorHandler>(next->handler)(next, registers, items, TESSERA_VM_ACCUMULATOR);
}

// With nothing in the accumulator.
HWY_INLINE const Step* goOn(const Step* next, std::byte* registers, size_t items) {
    const Native zero = hn::Zero(kWords).raw;
    return goOn(next, registers, items, zero, zero, zero, zero, zero, zero, zero, zero);
}

// Copies the accumulator to the step's result, if it has one.
template <bool kMayBeInvariant>
HWY_INLINE const Step* keepAndGoOn(const Step* step, int length, std::byte* registers, size_t items,
                                   TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    auto* result = reinterpret_cast<uint32_t*>(registers + step->offsets[0]);
    if (step->offsets[0] != 0) {
        const size_t count = kMayBeInvariant && step->strides[0] == 0 ? kItemVectors : kBatchVectors;
#define TESSERA_VM_KEEP(k) \
    if ((k) < count) hn::Store(Words{v##k}, kWords, result + (k)*kVectorLanes);
        TESSERA_VM_EACH_VECTOR(TESSERA_VM_KEEP)
    }
    return goOn(step + length, registers, items, TESSERA_VM_ACCUMULATOR);
}

// One vector of one step.
struct Part {
    const Step* step;
    std::byte* registers;
    size_t item;
    size_t lane;  // The first.

    uint32_t* words(int operand) const { return step->operand(registers, operand).words(item) + lane; }
    std::byte* address(int operand) const {
        return step->operand(registers, operand).address(item, step->imm);
    }
    Words get(int operand) const { return hn::Load(kWords, words(operand)); }
    void set(int operand, Words value) const { hn::Store(value, kWords, words(operand)); }
};

// For an operation that only Scalars decide. Those are valid for spare items too.
template <Op kOp, Words (*kValueOf)(const Part&)>
HWY_FLATTEN const Step* accumulate(const Step* step, std::byte* registers, size_t items,
                                   TESSERA_VM_ACCUMULATOR_PARAMETERS) {
#define TESSERA_VM_ACCUMULATE(k) \
    v##k = kValueOf({step, registers, (k) / kItemVectors, (k) % kItemVectors * kVectorLanes}).raw;
    TESSERA_VM_EACH_VECTOR(TESSERA_VM_ACCUMULATE)
    return keepAndGoOn<true>(step, lengthOf(kOp), registers, items, TESSERA_VM_ACCUMULATOR);
}

template <Op kOp, void (*kDoPart)(const Part&)>
HWY_FLATTEN HWY_NOINLINE void doEachPart(const Step* step, std::byte* registers, size_t items) {
    // No store can touch a copy, so its fields stay in registers.
    std::array<Step, lengthOf(kOp)> copy;
    std::memcpy(copy.data(), step, sizeof copy);
    for (size_t item = 0; item < items; ++item) {
        for (size_t lane = 0; lane < kLanes; lane += kVectorLanes)
            kDoPart({copy.data(), registers, item, lane});
    }
}

// For an operation that must leave spare items alone.
template <Op kOp, void (*kDoPart)(const Part&)>
const Step* eachPart(const Step* step, std::byte* registers, size_t items,
                     TESSERA_VM_ACCUMULATOR_PARAMETERS) {
    doEachPart<kOp, kDoPart>(step, registers, items);
    return goOn(step + lengthOf(kOp), registers, items);
}

}  // namespace tessera::vm::interpreter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
