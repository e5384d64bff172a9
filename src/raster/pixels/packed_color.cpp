#include "raster/pixels/packed_color.h"

#include <algorithm>
#include <vector>

#include "shader_vm/control_flow.h"

namespace tessera::raster {
namespace {

using namespace vm;

constexpr float kByteToFloat = 1.f / 255;
constexpr float kFixedToFloat = 1.f / kFixedOne;

// A byte or a half of a word.
struct Field {
    I32 word;
    int firstByte = 0;
    int size = 1;
};

// Puts fields into one word, with one shuffle for each word that they come from.
class WordAssembler {
public:
    void place(const Field& field, int firstByte) {
        auto source = std::find_if(sources_.begin(), sources_.end(),
                                   [&](const Source& known) { return known.word.id == field.word.id; });
        if (source == sources_.end()) source = sources_.insert(source, {field.word});
        for (int i = 0; i < field.size; ++i) source->bytes[firstByte + i] = field.firstByte + i;
    }

    I32 word() const {
        I32 result = 0;
        for (const auto& [word, bytes] : sources_) {
            result = result | shuffleBytes(word, bytes[0], bytes[1], bytes[2], bytes[3]);
        }
        return result;
    }

private:
    struct Source {
        I32 word;
        std::array<uint32_t, 4> bytes{kZeroByte, kZeroByte, kZeroByte, kZeroByte};
    };
    std::vector<Source> sources_;
};

float scaleOf(const Field& field) { return field.size == 1 ? kByteToFloat : kFixedToFloat; }

F32 unpack(const Field& field) {
    const uint32_t second = field.size == 2 ? field.firstByte + 1 : kZeroByte;
    return toFloat(shuffleBytes(field.word, field.firstByte, second, kZeroByte, kZeroByte)) * scaleOf(field);
}

// The field that an instruction moves to the bottom of an otherwise empty word.
std::optional<Field> extractedField(const Instruction& extraction) {
    if (extraction.op == Op::And) {
        const int32_t mask = Builder::current().constantBits(extraction.args[1]).value_or(0);
        if (mask == 0xff || mask == 0xffff)
            return Field{I32::fromId(extraction.args[0]), 0, mask == 0xff ? 1 : 2};
    }
    if (extraction.op != Op::ShuffleBytes) return std::nullopt;
    const auto from = [&](int byte) { return extraction.imm >> (8 * byte) & 0xff; };
    if (from(0) == kZeroByte || from(2) != kZeroByte || from(3) != kZeroByte) return std::nullopt;
    if (from(1) != kZeroByte && from(1) != from(0) + 1) return std::nullopt;
    return Field{I32::fromId(extraction.args[0]), from(0), from(1) == kZeroByte ? 1 : 2};
}

// The inverse of unpack().
std::optional<Field> sourceField(F32 value) {
    const Builder& builder = Builder::current();
    const Instruction& product = builder[value.id];
    if (product.op != Op::FMul) return std::nullopt;
    for (int side = 0; side < 2; ++side) {
        const Instruction& conversion = builder[product.args[side]];
        if (conversion.op != Op::ToFloat) continue;
        const std::optional<Field> field = extractedField(builder[conversion.args[0]]);
        if (field &&
            builder.constantBits(product.args[1 - side]) == std::bit_cast<int32_t>(scaleOf(*field))) {
            return field;
        }
    }
    return std::nullopt;
}

// A value as the product of some fields and one float.
struct Product {
    std::vector<Field> fields;
    F32 factor = 1.f;
};

Product factorize(F32 value, int depth = 3) {
    if (const std::optional<Field> field = sourceField(value)) return {{*field}};
    const Instruction product = Builder::current()[value.id];
    if (product.op != Op::FMul || depth == 0) return {{}, value};

    Product left = factorize(F32::fromId(product.args[0]), depth - 1);
    const Product right = factorize(F32::fromId(product.args[1]), depth - 1);
    left.fields.insert(left.fields.end(), right.fields.begin(), right.fields.end());
    return {left.fields, left.fields.empty() ? value : left.factor * right.factor};
}

bool isOne(F32 value) { return Builder::current().constantBits(value.id) == std::bit_cast<int32_t>(1.f); }

std::optional<Field> sourceByte(F32 value) {
    const std::optional<Field> field = sourceField(value);
    return field && field->size == 1 ? field : std::nullopt;
}

// Adding 2^23 leaves the rounded integer in the low bits of the float.
Field quantize(F32 value, int size) {
    const float one = size == 1 ? 255 : kFixedOne;
    return {rawBits(mulAdd(clamp(value, 0.f, 1.f), one, 0x1p23f)), 0, size};
}

using FieldPair = std::array<std::optional<Field>, 2>;

// Two fields as fixed values. A missing field counts as 1.
I32 joinFields(const FieldPair& fields) {
    const auto& [low, high] = fields;
    if (low && high && low->word.id == high->word.id && low->size == 1 && high->size == 1 &&
        high->firstByte == low->firstByte + 2) {
        return widenBytes(low->word)[low->firstByte];
    }
    WordAssembler bytes;
    WordAssembler halves;
    for (int half = 0; half < 2; ++half) {
        const Field field = fields[half].value_or(Field{kFixedOne, 0, 2});
        (field.size == 1 ? bytes : halves).place(field, 2 * half);
    }
    return shl16(bytes.word(), kFixedShift) | halves.word();
}

I32 multiplyFields(const Product& low, const Product& high) {
    const auto column = [&](size_t index) {
        FieldPair fields;
        if (index < low.fields.size()) fields[0] = low.fields[index];
        if (index < high.fields.size()) fields[1] = high.fields[index];
        return joinFields(fields);
    };
    I32 pair = column(0);
    for (size_t i = 1; i < std::max(low.fields.size(), high.fields.size()); ++i) {
        pair = mulRound16(pair, toFactors(column(i)));
    }
    return pair;
}

// Two fixed values, and the floats by which they are yet to be multiplied.
struct ScaledPair {
    I32 pair;
    std::array<F32, 2> factors{1.f, 1.f};

    bool isScaled() const { return !isOne(factors[0]) || !isOne(factors[1]); }
};

ScaledPair splitPair(F32 lowValue, F32 highValue) {
    const Product low = factorize(lowValue);
    const Product high = factorize(highValue);
    if (low.fields.empty() && high.fields.empty()) {
        return {joinFields({quantize(lowValue, 2), quantize(highValue, 2)})};
    }
    return {multiplyFields(low, high), {low.factor, high.factor}};
}

// Right for any factors. It takes the halves apart in a way of its own: an instruction shared with the
// shader's floats would stay alive outside the branch.
I32 scaleInFloat(const ScaledPair& scaled) {
    const auto scale = [&](int half) {
        const F32 value = toFloat(dot16(scaled.pair, 1 << (16 * half))) * scaled.factors[half];
        return roundToInt(clamp(value, 0.f, float{kFixedOne})) << (16 * half);
    };
    const I32 low = scale(0);
    return low | scale(1);
}

// Right for factors from 0 to 1. Any other sets a bit above kFactorOne in `allFactors`.
I32 scaleInHalves(const ScaledPair& scaled, I32& allFactors) {
    WordAssembler factors;
    for (int half = 0; half < 2; ++half) {
        const I32 factor = roundToInt(scaled.factors[half] * float{kFactorOne});
        allFactors = allFactors | factor;
        factors.place({factor, 0, 2}, 2 * half);
    }
    return mulRound16(scaled.pair, factors.word());
}

}  // namespace

F32 unpackByte(I32 word, int byte) { return unpack({word, byte, 1}); }

F32 unpackFixed(const FixedColor& color, int byte) { return unpack({color[byte & 1], byte & 2, 2}); }

I32 packBytes(const ByteChannels& channels) {
    // One product alone is cheaper in float.
    const auto needsHalves = [](F32 value) { return !sourceByte(value) && !factorize(value).fields.empty(); };
    const bool usesHalves = std::count_if(channels.begin(), channels.end(), needsHalves) > 1;

    WordAssembler direct;
    ByteChannels throughFixed{0.f, 0.f, 0.f, 0.f};
    for (int byte = 0; byte < 4; ++byte) {
        const F32 value = channels[byte];
        if (usesHalves && needsHalves(value)) {
            throughFixed[byte] = value;
        } else {
            direct.place(sourceByte(value).value_or(quantize(value, 1)), byte);
        }
    }
    return direct.word() | narrowToBytes(packFixed(throughFixed));
}

FixedColor packFixed(const ByteChannels& channels) {
    const std::array pairs{splitPair(channels[0], channels[2]), splitPair(channels[1], channels[3])};
    if (!pairs[0].isScaled() && !pairs[1].isScaled()) return {pairs[0].pair, pairs[1].pair};

    I32 allFactors = 0;
    const auto fast = [&](const ScaledPair& scaled) {
        return Variable<I32>(scaled.isScaled() ? scaleInHalves(scaled, allFactors) : scaled.pair);
    };
    std::array results{fast(pairs[0]), fast(pairs[1])};
    when(lessUnsigned(kFactorOne, allFactors), [&] {
        for (int i = 0; i < 2; ++i) {
            if (pairs[i].isScaled()) results[i].set(scaleInFloat(pairs[i]));
        }
    });
    return {results[0].get(), results[1].get()};
}

bool areBytes(const ByteChannels& channels) {
    return std::all_of(channels.begin(), channels.end(), [](F32 value) {
        return sourceByte(value) || isOne(value) || Builder::current().constantBits(value.id) == 0;
    });
}

FixedColor widenBytes(I32 word) {
    // One multiply both picks the bytes and shifts them.
    return {dotU8S8(word, bothHalves(1 << kFixedShift)), dotU8S8(word, bothHalves(1 << (kFixedShift + 8)))};
}

I32 narrowToBytes(const FixedColor& color) {
    const I32 roundingShift = bothHalves(1 << (15 - kFixedShift));
    return mulRound16(color[0], roundingShift) | shl16(mulRound16(color[1], roundingShift), 8);
}

I32 toFactors(I32 pair) {
    constexpr uint32_t kScale = 0x8080;
    static_assert((kFixedOne << 2) * kScale >> 16 == kFactorOne);
    return mulHighU16(shl16(pair, 2), bits(kScale << 16 | kScale));
}

I32 lastChannelFactors(const ByteChannels& channels, const FixedColor& fixed) {
    if (const std::optional<Field> field = sourceByte(channels[3])) {
        const uint32_t byte = field->firstByte;
        return shr16(shuffleBytes(field->word, byte, byte, byte, byte), 1);
    }
    return toFactors(shuffleBytes(fixed[1], 2, 3, 2, 3));
}

I32 lerpFixed(I32 a, I32 b, I32 factors) { return add16(a, mulRound16(sub16(b, a), factors)); }

}  // namespace tessera::raster
