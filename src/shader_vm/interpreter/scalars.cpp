#include "shader_vm/interpreter/scalars.h"

#include <algorithm>

namespace tessera::vm::interpreter {
namespace {

ScalarBatch& batchAt(std::byte* registers, uint32_t offset) {
    return *reinterpret_cast<ScalarBatch*>(registers + offset);
}

void fill(ScalarBatch& result, auto valueOfItem) {
#pragma GCC unroll 8
    for (size_t item = 0; item < kMaxBatchItems; ++item) result[item] = valueOfItem(item);
}

template <typename T>
void load(ScalarBatch& result, const ScalarBatch& bases, uint64_t offset) {
    fill(result,
         [&](size_t item) { return readUnaligned<T>(std::bit_cast<const void*>(bases[item] + offset)); });
}

void load(ScalarBatch& result, const ScalarBatch& bases, uint64_t offset, int bytes) {
    switch (bytes) {
        case 1: load<uint8_t>(result, bases, offset); break;
        case 2: load<uint16_t>(result, bases, offset); break;
        case 4: load<uint32_t>(result, bases, offset); break;
        default: load<uint64_t>(result, bases, offset); break;
    }
}

}  // namespace

void computeScalars(std::span<const ScalarStep> steps, std::byte* registers, const Arguments& arguments,
                    size_t firstItem, size_t items) {
    for (const ScalarStep& step : steps) {
        ScalarBatch& result = batchAt(registers, step.result);
        const ScalarBatch& a = batchAt(registers, step.arguments[0]);
        const ScalarBatch& b = batchAt(registers, step.arguments[1]);
        const auto imm = static_cast<uint64_t>(step.imm);
        switch (step.op) {
            case Op::Argument: {
                const auto stride = static_cast<uint64_t>(step.imm2);
                const uint64_t first = std::bit_cast<uint64_t>(arguments[imm]) + firstItem * stride;
                fill(result, [&](size_t item) { return first + std::min(item, items - 1) * stride; });
                break;
            }
            case Op::SAdd: fill(result, [&](size_t item) { return a[item] + b[item]; }); break;
            case Op::SAnd: fill(result, [&](size_t item) { return a[item] & imm; }); break;
            case Op::SShl: fill(result, [&](size_t item) { return a[item] << imm; }); break;
            case Op::SShr: fill(result, [&](size_t item) { return a[item] >> imm; }); break;
            case Op::SLoad: load(result, a, imm, step.imm2); break;
            default: result.fill(imm); break;
        }
    }
}

}  // namespace tessera::vm::interpreter
