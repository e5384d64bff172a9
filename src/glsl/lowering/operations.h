// The operators and constructors, as IR.
//
// The optimizer changes no result's bits, so every choice of rounding is made here. Where a shader needs
// invariance, each choice depends on the expression alone and never on the code around it.
#pragma once

#include "glsl/ast.h"
#include "glsl/lowering/words.h"

namespace tessera::glsl {

// `value`, times `factor` if there is one. A product is held back like this so that a sum can fuse with it.
struct Term {
    Words value;
    Words factor;

    bool isProduct() const { return !factor.empty(); }
    Words settle() &&;
    // Takes x * 0 as 0 even if x is infinite or NaN, so that x, often a texture lookup, need not be computed.
    void dropZeroProducts();
};

// Any binary operator but && and ||.
Term applyBinary(Operator op, const Type& leftType, Term left, const Type& rightType, Term right);

Mask compare(Operator op, vm::Id a, vm::Id b);
Words negate(const Words& value);
Words logicalNot(const Words& value);
F32 quotient(F32 a, F32 b);
F32 dot(const Words& a, const Words& b);

// `words` holds the words of all of the constructor's arguments.
Words construct(const Expression& constructor, Words words);

}  // namespace tessera::glsl
