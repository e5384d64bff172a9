#pragma once

#include "shader_vm/interpreter/step.h"

namespace tessera::vm::interpreter {

// A Scalar's register. A batch that is short of items repeats its last, so that every address is valid.
using ScalarBatch = std::array<uint64_t, kMaxBatchItems>;

// A Scalar instruction, with the offsets of its registers.
struct ScalarStep {
    Op op;
    int32_t imm;
    int32_t imm2;
    uint32_t result;
    std::array<uint32_t, 2> arguments{};
};

void computeScalars(std::span<const ScalarStep> steps, std::byte* registers, const Arguments& arguments,
                    size_t firstItem, size_t items);

}  // namespace tessera::vm::interpreter
