#include "raster/pixels/blend.h"

#include "raster/pixels/packed_color.h"
#include "raster/pixels/provenance.h"

namespace tessera::raster {
namespace {

using namespace vm;
using enum BlendFactor;

constexpr int kAlpha = 3;
constexpr ChannelMask kAlphaChannel = 1 << kAlpha;

// BlendFactor lists each factor just before one minus it, and SrcAlphaSaturate last.
bool isComplement(BlendFactor factor) { return (static_cast<int>(factor) & 1) != 0; }
BlendFactor complement(BlendFactor factor) { return static_cast<BlendFactor>(static_cast<int>(factor) ^ 1); }
BlendFactor withoutComplement(BlendFactor factor) {
    return isComplement(factor) ? complement(factor) : factor;
}

void substitute(BlendEquation& equation, BlendFactor old, BlendFactor replacement) {
    for (BlendFactor* factor : {&equation.source, &equation.destination}) {
        if (withoutComplement(*factor) == old)
            *factor = *factor == old ? replacement : complement(replacement);
    }
}

// The same result from the plainest equations, and from one equation for all channels where that will do.
BlendState simplify(const FormatInfo& info, BlendState state) {
    substitute(state.alpha, SrcAlphaSaturate, One);
    if (!info.stores(kAlpha) || (state.writeMask & kAlphaChannel) == 0) {
        state.alpha = state.color;
    } else if (state.writeMask == kAlphaChannel) {
        state.color = state.alpha;
    }
    for (BlendEquation* equation : {&state.color, &state.alpha}) {
        if (equation->op == BlendOp::Min || equation->op == BlendOp::Max)
            *equation = {equation->op, One, One};
        if (!info.stores(kAlpha)) {
            substitute(*equation, DstAlpha, One);
            if (!info.isFloatingPoint()) substitute(*equation, SrcAlphaSaturate, Zero);
        }
    }
    return state;
}

bool readsDestination(const BlendEquation& equation) {
    const BlendFactor source = withoutComplement(equation.source);
    return equation.destination != Zero || source == DstColor || source == DstAlpha ||
           source == SrcAlphaSaturate;
}

// Blends any format, one channel at a time.
class FloatBlender {
public:
    FloatBlender(const FormatInfo& info, const Color& source, const Texel& destination, const Color& constant)
        : source_(source), destination_(emitDecode(info, destination)), constant_(constant) {
        if (info.isFloatingPoint()) return;
        for (Color* color : {&source_, &constant_}) {
            for (F32& channel : *color) channel = clamp(channel, 0.f, 1.f);
        }
    }

    Color blend(const BlendState& state) const {
        return {blend(state.color, 0), blend(state.color, 1), blend(state.color, 2),
                blend(state.alpha, kAlpha)};
    }

private:
    F32 blend(const BlendEquation& equation, int channel) const {
        const F32 source = term(source_, equation.source, channel);
        const F32 destination = term(destination_, equation.destination, channel);
        switch (equation.op) {
            case BlendOp::Subtract: return source - destination;
            case BlendOp::ReverseSubtract: return destination - source;
            case BlendOp::Min: return min(source, destination);
            case BlendOp::Max: return max(source, destination);
            default: return source + destination;
        }
    }

    // Zero hides even an infinity or a NaN.
    F32 term(const Color& color, BlendFactor which, int channel) const {
        return which == Zero ? 0.f : color[channel] * factor(which, channel);
    }

    F32 factor(BlendFactor which, int channel) const {
        if (isComplement(which)) return 1.f - factor(complement(which), channel);
        switch (which) {
            case SrcColor: return source_[channel];
            case DstColor: return destination_[channel];
            case ConstantColor: return constant_[channel];
            case SrcAlpha: return source_[kAlpha];
            case DstAlpha: return destination_[kAlpha];
            case ConstantAlpha: return constant_[kAlpha];
            case SrcAlphaSaturate: return min(source_[kAlpha], 1.f - destination_[kAlpha]);
            default: return 0.f;
        }
    }

    Color source_;
    Color destination_;
    Color constant_;
};

// Blends plain bytes, two channels at a time. Whatever an equation leaves unused is dead code.
class PackedBlender {
public:
    PackedBlender(const FormatInfo& info, const Color& source, I32 destination, const Color& constant)
        : source_(inByteOrder(info, source)),
          destination_({unpackByte(destination, 0), unpackByte(destination, 1), unpackByte(destination, 2),
                        unpackByte(destination, 3)}),
          constant_(inByteOrder(info, constant)),
          destinationWord_(destination) {}

    I32 blend(const BlendState& state) const {
        const BlendEquation& color = state.color;
        if (color == state.alpha && color.op == BlendOp::Add) {
            // A term that is already in bytes is added last, which saves widening and clamping it.
            if (color.destination == One) return addSatU8(destinationWord_, bytesOf(source_, color.source));
            if (color.source == One && areBytes(source_.channels)) {
                return addSatU8(packBytes(source_.channels), bytesOf(destination_, color.destination));
            }
        }
        return narrowToBytes({blend(color, kEven), blendOddPair(state)});
    }

private:
    static constexpr int kEven = 0;
    static constexpr int kOdd = 1;  // Alpha is its high half.

    struct Operand {
        explicit Operand(const ByteChannels& values)
            : channels(values), fixed(packFixed(values)), alphaFactors(lastChannelFactors(values, fixed)) {}

        ByteChannels channels;
        FixedColor fixed;
        I32 alphaFactors;
    };

    static I32 withAlphaFrom(I32 color, I32 alpha) { return (color & 0xffff) | (alpha & bits(0xffff0000)); }

    I32 blendOddPair(const BlendState& state) const {
        if (state.color == state.alpha) return blend(state.color, kOdd);
        // Straight-alpha "over": the alpha equation is the colour equation applied to a source of 1.
        if (state.color == BlendEquation{BlendOp::Add, SrcAlpha, OneMinusSrcAlpha} &&
            state.alpha == BlendEquation{BlendOp::Add, One, OneMinusSrcAlpha}) {
            return lerpFixed(destination_.fixed[kOdd],
                             withAlphaFrom(source_.fixed[kOdd], bothHalves(kFixedOne)), source_.alphaFactors);
        }
        return withAlphaFrom(blend(state.color, kOdd), blend(state.alpha, kOdd));
    }

    I32 blend(const BlendEquation& equation, int pair) const {
        const I32 source = term(source_, equation.source, pair);
        const I32 destination = term(destination_, equation.destination, pair);
        switch (equation.op) {
            case BlendOp::Subtract: return subSatU16(source, destination);
            case BlendOp::ReverseSubtract: return subSatU16(destination, source);
            case BlendOp::Min: return min16(source, destination);
            case BlendOp::Max: return max16(source, destination);
            case BlendOp::Add: break;
        }
        if (equation.source == Zero) return destination;
        if (equation.destination == Zero) return source;
        if (equation.destination == complement(equation.source)) {
            return lerpFixed(destination_.fixed[pair], source_.fixed[pair], factors(equation.source, pair));
        }
        return min16(add16(source, destination), bothHalves(kFixedOne));
    }

    I32 bytesOf(const Operand& operand, BlendFactor which) const {
        if (which == One) return packBytes(operand.channels);
        if (which == Zero || !areBytes(operand.channels)) {
            return narrowToBytes({term(operand, which, kEven), term(operand, which, kOdd)});
        }
        const I32 word = packBytes(operand.channels);
        return mulRound16(word & bothHalves(0xff), factors(which, kEven)) |
               shl16(mulRound16(shr16(word, 8), factors(which, kOdd)), 8);
    }

    I32 term(const Operand& operand, BlendFactor which, int pair) const {
        if (which == Zero) return 0;
        return which == One ? operand.fixed[pair] : mulRound16(operand.fixed[pair], factors(which, pair));
    }

    I32 factors(BlendFactor which, int pair) const {
        if (isComplement(which)) return factors(complement(which), pair) ^ bothHalves(kFactorOne);
        switch (which) {
            case SrcColor: return toFactors(source_.fixed[pair]);
            case DstColor: return toFactors(destination_.fixed[pair]);
            case ConstantColor: return toFactors(constant_.fixed[pair]);
            case SrcAlpha: return source_.alphaFactors;
            case DstAlpha: return destination_.alphaFactors;
            case ConstantAlpha: return constant_.alphaFactors;
            case SrcAlphaSaturate: return min16(source_.alphaFactors, factors(OneMinusDstAlpha, pair));
            default: return 0;
        }
    }

    Operand source_;
    Operand destination_;
    Operand constant_;
    I32 destinationWord_;
};

Texel blendAllChannels(const FormatInfo& info, BlendState state, const Color& source,
                       const Texel& destination, const Color& constant) {
    if (constantValue(source[kAlpha]) == 1.f) {
        substitute(state.color, SrcAlpha, One);
        substitute(state.alpha, SrcAlpha, One);
    }
    if (state.color == BlendEquation{} && state.alpha == BlendEquation{}) return emitEncode(info, source);
    if (!info.hasPlainBytes()) {
        return emitEncode(info, FloatBlender(info, source, destination, constant).blend(state));
    }
    const I32 word = PackedBlender(info, source, destination[0], constant).blend(state);
    return {info.stores(kAlpha) ? word : word | bits(0xff000000)};
}

// Stands in for values that the caller had no reason to load.
template <typename T>
std::array<T, 4> orZero(std::array<T, 4> values, T zero) {
    for (T& value : values) value = value.exists() ? value : zero;
    return values;
}

}  // namespace

bool readsDestination(Format format, const BlendState& state) {
    const BlendState plain = simplify(infoOf(format), state);
    return readsDestination(plain.color) || readsDestination(plain.alpha) ||
           channelBits(format, state.writeMask) != channelBits(format, kAllChannels);
}

Texel emitBlend(Format format, const BlendState& state, const Color& source, const Texel& destination,
                const Color& constant) {
    const FormatInfo& info = infoOf(format);
    Texel texel = blendAllChannels(info, simplify(info, state), source, orZero<I32>(destination, 0),
                                   orZero<F32>(constant, 0.f));
    const TexelWords written = channelBits(format, state.writeMask);
    for (int plane = 0; plane < info.planes; ++plane) {
        if (written[plane] == ~0U) continue;
        texel[plane] = (texel[plane] & bits(written[plane])) | (destination[plane] & bits(~written[plane]));
    }
    return texel;
}

}  // namespace tessera::raster
