// Values as the lowering sees them: one IR value for each word of a type.
#pragma once

#include <optional>
#include <vector>

#include "base/shader_interface.h"
#include "glsl/types.h"
#include "shader_vm/values.h"

namespace tessera::glsl {

using vm::F32;
using vm::I32;
using vm::Mask;

// A float is an F32, an int an I32 and a bool a Mask. A sampler is an I32: its place among the uniform words.
using Words = std::vector<vm::Id>;

// Word `index`, or a scalar's only word whatever the index, as when a scalar meets a vector.
template <typename T = F32>
T component(const Words& value, size_t index) {
    return T::fromId(value[value.size() == 1 ? 0 : index]);
}

// The words `make(0)`, `make(1)` and so on.
template <typename Make>
Words generate(size_t count, Make make) {
    Words words(count);
    for (size_t i = 0; i < count; ++i) words[i] = make(i).id;
    return words;
}

// A word of any of the three types.
struct AnyWord {
    vm::Id id;

    vm::Type type() const { return vm::Builder::current()[id].type; }
};

inline std::optional<int32_t> constantBits(vm::Id id) { return vm::Builder::current().constantBits(id); }
inline bool isNever(Mask mask) { return constantBits(mask.id) == 0; }
inline bool isAlways(Mask mask) { return constantBits(mask.id) == -1; }

template <typename T>
T importValue(shader::Input kind, int index = 0) {
    return vm::emitWithImmediate<T>(vm::Op::Import, shader::InputSlot{kind, index}.id());
}

// All zeros if `bits` is null.
Words constantWords(const Type& type, const int32_t* bits = nullptr);

AnyWord selectWord(Mask condition, vm::Id yes, vm::Id no);

}  // namespace tessera::glsl
