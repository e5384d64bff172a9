#include "glsl/lowering/words.h"

namespace tessera::glsl {
namespace {

vm::Type irTypeOf(BasicType basic) {
    if (basic == BasicType::Float) return vm::Type::F32;
    return basic == BasicType::Bool ? vm::Type::Mask : vm::Type::I32;
}

}  // namespace

Words constantWords(const Type& type, const int32_t* bits) {
    return generate(type.words(), [&](size_t i) {
        const vm::Type irType = irTypeOf(basicTypeOfWord(type, static_cast<int>(i)));
        return AnyWord{vm::Builder::current().emit(vm::Op::Const, irType, {}, bits ? bits[i] : 0)};
    });
}

AnyWord selectWord(Mask condition, vm::Id yes, vm::Id no) {
    const vm::Type type = AnyWord{yes}.type();
    if (type == vm::Type::Mask) return {vm::select(condition, Mask::fromId(yes), Mask::fromId(no)).id};
    return {vm::Builder::current().emit(vm::Op::Select, type, {condition.id, yes, no})};
}

}  // namespace tessera::glsl
