// Recognises floats that were computed from packed channels, by reading the Builder's instructions.
#pragma once

#include <optional>
#include <vector>

#include "shader_vm/values.h"

namespace tessera::raster {

// A byte of a word, or a half that holds a fixed value. Either stands for a number from 0 to 1.
struct Field {
    vm::I32 word;
    int firstByte = 0;
    int size = 1;

    bool operator==(const Field& other) const {
        return word.id == other.word.id && firstByte == other.firstByte && size == other.size;
    }
};

vm::F32 unpack(const Field& field);
// The inverse of unpack().
std::optional<Field> sourceField(vm::F32 value);

std::optional<float> constantValue(vm::F32 value);

// Some fields, perhaps none, times one float.
struct Product {
    std::vector<Field> fields;
    vm::F32 factor = 1.f;
};
Product asProduct(vm::F32 value);

// A constant plus fields with constant weights, as in a blur.
struct WeightedSum {
    struct Term {
        Field field;
        float weight;
    };

    std::vector<Term> terms;
    float offset = 0;
};
std::optional<WeightedSum> asWeightedSum(vm::F32 value);

}  // namespace tessera::raster
