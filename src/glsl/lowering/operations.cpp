#include "glsl/lowering/operations.h"

#include <bit>

#include "shader_vm/math.h"

namespace tessera::glsl {
namespace {

// The sum of a(i) * b(i), as one multiply and a chain of fused ones.
template <typename A, typename B>
F32 sumOfProducts(size_t count, A a, B b) {
    F32 sum = a(0) * b(0);
    for (size_t i = 1; i < count; ++i) sum = mulAdd(a(i), b(i), sum);
    return sum;
}

// A vector is a row on the left and a column on the right. `inner` is the size that the two share.
Words matrixProduct(const Words& left, const Words& right, size_t inner) {
    const size_t rows = left.size() / inner;
    const size_t columns = right.size() / inner;
    return generate(rows * columns, [&](size_t word) {
        const size_t row = word % rows;
        const size_t column = word / rows;
        return sumOfProducts(
            inner, [&](size_t k) { return component(left, k * rows + row); },
            [&](size_t k) { return component(right, column * inner + k); });
    });
}

Words floatSum(bool subtracts, Term left, Term right, size_t count) {
    if (right.isProduct()) {
        const Words a = std::move(left).settle();
        const auto fused = subtracts ? vm::negMulAdd : vm::mulAdd;
        return generate(count, [&](size_t i) {
            return fused(component(right.value, i), component(right.factor, i), component(a, i));
        });
    }
    return generate(count, [&](size_t i) {
        const F32 a = component(left.value, i);
        const F32 b = component(right.value, i);
        if (!left.isProduct()) return subtracts ? a - b : a + b;
        return (subtracts ? vm::mulSub : vm::mulAdd)(a, component(left.factor, i), b);
    });
}

I32 integerArithmetic(Operator op, I32 a, I32 b) {
    switch (op) {
        case Operator::Add: return a + b;
        case Operator::Subtract: return a - b;
        case Operator::Multiply: return a * b;
        default: return vm::divide(a, b);
    }
}

template <typename T>
Mask compareNumbers(Operator op, T a, T b) {
    switch (op) {
        case Operator::Less: return a < b;
        case Operator::Greater: return a > b;
        case Operator::LessEqual: return a <= b;
        case Operator::GreaterEqual: return a >= b;
        case Operator::Equal: return a == b;
        default: return a != b;
    }
}

// Two values are equal if all their words are, and differ if any does.
Mask compareAll(Operator op, const Words& a, const Words& b) {
    Mask result = compare(op, a[0], b[0]);
    for (size_t i = 1; i < a.size(); ++i) {
        const Mask next = compare(op, a[i], b[i]);
        result = op == Operator::Equal ? result & next : result | next;
    }
    return result;
}

vm::Id convert(vm::Id word, BasicType to) {
    switch (AnyWord{word}.type()) {
        case vm::Type::F32:
            if (to == BasicType::Float) return word;
            return to == BasicType::Int ? truncate(F32::fromId(word)).id : (F32::fromId(word) != 0.f).id;
        case vm::Type::I32:
            if (to == BasicType::Int) return word;
            return to == BasicType::Float ? toFloat(I32::fromId(word)).id : (I32::fromId(word) != 0).id;
        default:
            if (to == BasicType::Bool) return word;
            return to == BasicType::Float ? select(Mask::fromId(word), 1.f, 0.f).id
                                          : select(Mask::fromId(word), 1, 0).id;
    }
}

// Takes what it can from the top left of `source`, and has `diagonal` on the rest of its diagonal.
Words resizedMatrix(size_t size, const Words& source, size_t sourceSize, F32 diagonal) {
    return generate(size * size, [&](size_t word) {
        const size_t row = word % size;
        const size_t column = word / size;
        if (row < sourceSize && column < sourceSize) return component(source, column * sourceSize + row);
        return row == column ? diagonal : F32(0.f);
    });
}

}  // namespace

Words Term::settle() && {
    if (!isProduct()) return std::move(value);
    return generate(std::max(value.size(), factor.size()),
                    [&](size_t i) { return component(value, i) * component(factor, i); });
}

void Term::dropZeroProducts() {
    if (!isProduct()) return;
    const size_t count = std::max(value.size(), factor.size());
    const auto zeroWhereZero = [count](Words& target, const Words& other) {
        target = generate(count, [&](size_t i) {
            const F32 word = component(target, i);
            return constantBits(component(other, i).id) == 0 && !constantBits(word.id) ? F32(0.f) : word;
        });
    };
    zeroWhereZero(value, factor);
    zeroWhereZero(factor, value);
}

Term applyBinary(Operator op, const Type& leftType, Term left, const Type& rightType, Term right) {
    if (op == Operator::Comma) return right;
    const size_t count = std::max(leftType.words(), rightType.words());
    const bool isFloat = leftType.basic == BasicType::Float;
    if (isFloat && (op == Operator::Add || op == Operator::Subtract)) {
        return {floatSum(op == Operator::Subtract, std::move(left), std::move(right), count)};
    }
    Words a = std::move(left).settle();
    Words b = std::move(right).settle();
    if (!isArithmetic(op)) return {{compareAll(op, a, b).id}};
    if (!isFloat) {
        return {generate(count, [&](size_t i) {
            return integerArithmetic(op, component<I32>(a, i), component<I32>(b, i));
        })};
    }
    if (op == Operator::Divide) {
        return {generate(count, [&](size_t i) { return quotient(component(a, i), component(b, i)); })};
    }
    const bool hasScalar = leftType.isScalar() || rightType.isScalar();
    if (!hasScalar && (leftType.isMatrix() || rightType.isMatrix()))
        return {matrixProduct(a, b, leftType.rows)};
    return {std::move(a), std::move(b)};
}

Mask compare(Operator op, vm::Id a, vm::Id b) {
    switch (AnyWord{a}.type()) {
        case vm::Type::F32: return compareNumbers(op, F32::fromId(a), F32::fromId(b));
        case vm::Type::I32: return compareNumbers(op, I32::fromId(a), I32::fromId(b));
        default: {
            const Mask differ = Mask::fromId(a) ^ Mask::fromId(b);
            return op == Operator::Equal ? !differ : differ;
        }
    }
}

Words negate(const Words& value) {
    if (AnyWord{value[0]}.type() == vm::Type::I32) {
        return generate(value.size(), [&](size_t i) { return -component<I32>(value, i); });
    }
    return generate(value.size(), [&](size_t i) { return -component(value, i); });
}

Words logicalNot(const Words& value) {
    return generate(value.size(), [&](size_t i) { return !component<Mask>(value, i); });
}

// Division is slow, so a constant with few significant bits, such as 255 or 289, becomes a reciprocal in two
// floats. Their error is below 2^-45, and a quotient by so short a number is never within 2^-41 of a tie, so
// the bits are still those of true division, unless the result is so small that the low product underflows.
F32 quotient(F32 a, F32 b) {
    constexpr int32_t kLowSignificandBits = 0xff;
    constexpr uint64_t kBitsBeyondFloat = (uint64_t{1} << 29) - 1;
    const int32_t bits = constantBits(b.id).value_or(0);
    const auto divisor = std::bit_cast<float>(bits);
    const float size = divisor < 0 ? -divisor : divisor;
    if ((bits & kLowSignificandBits) != 0 || !(size >= 0x1p-40f && size <= 0x1p40f)) return a / b;

    // Cut toward zero, so that both parts have one sign and infinities and zeros come out right.
    const double reciprocal = 1.0 / divisor;
    const auto high = std::bit_cast<double>(std::bit_cast<uint64_t>(reciprocal) & ~kBitsBeyondFloat);
    if (high == reciprocal) return a * static_cast<float>(high);
    return mulAdd(a, static_cast<float>(high), a * static_cast<float>(reciprocal - high));
}

F32 dot(const Words& a, const Words& b) {
    return sumOfProducts(
        a.size(), [&](size_t i) { return component(a, i); }, [&](size_t i) { return component(b, i); });
}

Words construct(const Expression& constructor, Words words) {
    const Type& type = constructor.type;
    if (type.structure) return words;
    const Type& first = constructor.operand(0).type;
    if (type.isMatrix() && first.isMatrix()) return resizedMatrix(type.rows, words, first.rows, 1.f);
    for (vm::Id& word : words) word = convert(word, type.basic);
    if (type.isMatrix() && words.size() == 1) return resizedMatrix(type.rows, {}, 0, component(words, 0));
    const vm::Id fill = words[0];
    words.resize(type.words(), fill);
    return words;
}

}  // namespace tessera::glsl
