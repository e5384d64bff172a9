#include "raster/pixels/packed_color.h"

#include <algorithm>
#include <vector>

#include "raster/pixels/provenance.h"
#include "shader_vm/control_flow.h"

namespace tessera::raster {
namespace {

using namespace vm;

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

bool isOne(F32 value) { return constantValue(value) == 1.f; }

std::optional<Field> sourceByte(F32 value) {
    const std::optional<Field> field = sourceField(value);
    return field && field->size == 1 ? field : std::nullopt;
}

// Adding 2^23 leaves the rounded integer in the low bits of the float.
Field quantize(F32 value, int size) {
    const float one = size == 1 ? 255 : kFixedOne;
    return {rawBits(mulAdd(clamp(value, 0.f, 1.f), one, 0x1p23f)), 0, size};
}

// Whether the sum's fields line up in one half, and it stays within what a signed half holds.
bool fitsInHalves(const WeightedSum& sum) {
    float lowest = sum.offset;
    float highest = sum.offset;
    for (const auto& [field, weight] : sum.terms) {
        if ((field.firstByte & 2) != (sum.terms[0].field.firstByte & 2)) return false;
        (weight < 0 ? lowest : highest) += weight;
    }
    return lowest >= -2 && highest <= 2;
}

// `weight` is at most 4 in size. The result may wrap, which cancels in a sum that fits.
I32 weigh(I32 pair, float weight) {
    const auto whole = static_cast<int>(weight);
    const float fraction = (weight - static_cast<float>(whole)) * (kFactorOne + 1);
    const int factor = std::min(static_cast<int>(fraction + (fraction < 0 ? -0.5f : 0.5f)), kFactorOne);
    return add16(mul16(pair, bothHalves(whole)), mulRound16(pair, bothHalves(factor)));
}

// The clamped sum. It is computed in both halves, so a channel in the other with the same weights is free.
Field addInHalves(const WeightedSum& sum) {
    I32 total = weigh(bothHalves(kFixedOne), sum.offset);
    for (const auto& [field, weight] : sum.terms) {
        total = add16(
            total, weigh(field.size == 1 ? widenBytes(field.word)[field.firstByte & 1] : field.word, weight));
    }
    return {min16(max16(total, 0), bothHalves(kFixedOne)), sum.terms[0].field.firstByte & 2, 2};
}

// Equals the value once both are clamped.
Product factorize(F32 value) {
    const std::optional<WeightedSum> sum = asWeightedSum(value);
    const bool isSum = sum && sum->terms.size() >= (sum->offset == 0 ? 2U : 1U);
    return isSum && fitsInHalves(*sum) ? Product{{addInHalves(*sum)}} : asProduct(value);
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
    const I32 low = roundToInt(scaled.factors[0] * float{kFactorOne});
    const I32 high = roundToInt(scaled.factors[1] * float{kFactorOne});
    allFactors = allFactors | low | high;
    return mulRound16(scaled.pair, low | high << 16);
}

}  // namespace

F32 unpackByte(I32 word, int byte) { return unpack({word, byte, 1}); }

F32 unpackFixed(const FixedColor& color, int byte) { return unpack({color[byte & 1], byte & 2, 2}); }

I32 packBytes(const ByteChannels& channels) {
    // One such channel alone is cheaper in float.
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
        return sourceByte(value) || isOne(value) || constantValue(value) == 0.f;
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
