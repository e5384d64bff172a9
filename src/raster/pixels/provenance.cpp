#include "raster/pixels/provenance.h"

#include <algorithm>

#include "raster/pixels/packed_color.h"

namespace tessera::raster {
namespace {

using namespace vm;

// These bound the time and the stack that a search takes.
constexpr int kMaxProductDepth = 3;
constexpr int kMaxSumSteps = 160;

float scaleOf(const Field& field) { return field.size == 1 ? 1.f / 255 : 1.f / kFixedOne; }

// The field that an instruction moves to the bottom of an otherwise empty word.
std::optional<Field> extractedField(const Instruction& extraction) {
    const I32 word = I32::fromId(extraction.args[0]);
    if (extraction.op == Op::And) {
        const int32_t mask = Builder::current().constantBits(extraction.args[1]).value_or(0);
        if (mask == 0xff || mask == 0xffff) return Field{word, 0, mask == 0xff ? 1 : 2};
    }
    if (extraction.op != Op::ShuffleBytes) return std::nullopt;
    const auto from = [&](int byte) { return extraction.imm >> (8 * byte) & 0xff; };
    if (from(0) == kZeroByte || from(2) != kZeroByte || from(3) != kZeroByte) return std::nullopt;
    if (from(1) != kZeroByte && (from(1) != from(0) + 1 || from(0) % 2 != 0)) return std::nullopt;
    return Field{word, from(0), from(1) == kZeroByte ? 1 : 2};
}

Product factorize(F32 value, int depth) {
    if (const std::optional<Field> field = sourceField(value)) return {{*field}};
    const Instruction product = Builder::current()[value.id];
    if (product.op != Op::FMul || depth == 0) return {{}, value};

    Product left = factorize(F32::fromId(product.args[0]), depth - 1);
    const Product right = factorize(F32::fromId(product.args[1]), depth - 1);
    left.fields.insert(left.fields.end(), right.fields.begin(), right.fields.end());
    return {left.fields, left.fields.empty() ? value : left.factor * right.factor};
}

class SumCollector {
public:
    // Adds `value` times `weight`, or returns false.
    bool add(Id value, float weight) {
        if (++steps_ > kMaxSumSteps) return false;
        if (const std::optional<float> constant = constantValue(F32::fromId(value))) {
            sum_.offset += *constant * weight;
            return true;
        }
        if (const std::optional<Field> field = sourceField(F32::fromId(value))) {
            weightOf(*field) += weight;
            return true;
        }
        const Instruction& instruction = Builder::current()[value];
        const auto& args = instruction.args;
        switch (instruction.op) {
            case Op::FNeg: return add(args[0], -weight);
            case Op::FAdd: return add(args[0], weight) && add(args[1], weight);
            case Op::FSub: return add(args[0], weight) && add(args[1], -weight);
            case Op::FMul: return addProduct(instruction, weight);
            case Op::FMulAdd: return addProduct(instruction, weight) && add(args[2], weight);
            case Op::FMulSub: return addProduct(instruction, weight) && add(args[2], -weight);
            case Op::FNegMulAdd: return addProduct(instruction, -weight) && add(args[2], weight);
            default: return false;
        }
    }

    const WeightedSum& sum() const { return sum_; }

private:
    bool addProduct(const Instruction& product, float weight) {
        const std::optional<float> factor = constantValue(F32::fromId(product.args[1]));
        return factor && add(product.args[0], weight * *factor);
    }

    float& weightOf(const Field& field) {
        auto& terms = sum_.terms;
        const auto known =
            std::find_if(terms.begin(), terms.end(), [&](const auto& term) { return term.field == field; });
        return (known != terms.end() ? known : terms.insert(known, {field, 0}))->weight;
    }

    WeightedSum sum_;
    int steps_ = 0;
};

}  // namespace

F32 unpack(const Field& field) {
    const uint32_t second = field.size == 2 ? field.firstByte + 1 : kZeroByte;
    return toFloat(shuffleBytes(field.word, field.firstByte, second, kZeroByte, kZeroByte)) * scaleOf(field);
}

// Here and above: the Builder puts a product's constant second.
std::optional<Field> sourceField(F32 value) {
    const Builder& builder = Builder::current();
    const Instruction& product = builder[value.id];
    if (product.op != Op::FMul || builder[product.args[0]].op != Op::ToFloat) return std::nullopt;
    const std::optional<Field> field = extractedField(builder[builder[product.args[0]].args[0]]);
    return field && constantValue(F32::fromId(product.args[1])) == scaleOf(*field) ? field : std::nullopt;
}

std::optional<float> constantValue(F32 value) {
    const std::optional<int32_t> pattern = Builder::current().constantBits(value.id);
    return pattern ? std::optional(std::bit_cast<float>(*pattern)) : std::nullopt;
}

Product asProduct(F32 value) { return factorize(value, kMaxProductDepth); }

std::optional<WeightedSum> asWeightedSum(F32 value) {
    SumCollector collector;
    return collector.add(value.id, 1) ? std::optional(collector.sum()) : std::nullopt;
}

}  // namespace tessera::raster
