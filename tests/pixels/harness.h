// Runs emitted pixel code over arrays, and models formats in double precision.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "base/float_mode.h"
#include "base/settings.h"
#include "raster/pixels/texel.h"
#include "shader_vm/kernel.h"
#include "shader_vm/memory.h"

namespace tessera::raster::test {

using Rgba = std::array<double, 4>;

// The words that go into or come out of one lane.
using Row = std::vector<uint32_t>;

inline uint32_t wordOf(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }
inline double floatOf(uint32_t word) { return std::bit_cast<float>(word); }

// A kernel from rows to rows. Its argument 2 is free for other use.
class LaneKernel {
public:
    using Body = std::function<std::vector<vm::I32>(const std::vector<vm::I32>&)>;

    LaneKernel(size_t inputCount, const Body& body) : inputCount_(inputCount) {
        vm::Builder builder;
        std::vector<vm::I32> inputs(inputCount);
        for (size_t i = 0; i < inputCount; ++i) {
            inputs[i] = vm::load<vm::I32>(vm::argument(0, inputCount * kVectorBytes) + i * kVectorBytes);
        }
        const std::vector<vm::I32> outputs = body(inputs);
        outputCount_ = outputs.size();
        for (size_t i = 0; i < outputCount_; ++i) {
            vm::store(vm::argument(1, outputCount_ * kVectorBytes) + i * kVectorBytes, outputs[i]);
        }
        program_ = builder.finish();
    }

    std::vector<Row> run(const std::vector<Row>& rows, const void* extra = nullptr) const {
        const size_t items = (rows.size() + vm::kLanes - 1) / vm::kLanes;
        std::vector<uint32_t> in(items * inputCount_ * vm::kLanes);
        std::vector<uint32_t> out(items * outputCount_ * vm::kLanes);
        for (size_t row = 0; row < rows.size(); ++row) {
            for (size_t i = 0; i < inputCount_; ++i) in[place(row, i, inputCount_)] = rows[row][i];
        }
        const ScopedFloatMode floatMode;
        const auto kernel = vm::compile(program_, settings().backend, settings().isa);
        kernel->run({in.data(), out.data(), extra}, items);

        std::vector<Row> results(rows.size(), Row(outputCount_));
        for (size_t row = 0; row < rows.size(); ++row) {
            for (size_t i = 0; i < outputCount_; ++i) results[row][i] = out[place(row, i, outputCount_)];
        }
        return results;
    }

    // The instructions that a predicate picks, leaving out those that a branch can skip.
    int countUnconditional(const std::function<bool(const vm::Instruction&)>& picks) const {
        int depth = 0;
        int count = 0;
        for (const vm::Instruction& instruction : program_.code) {
            depth += int{instruction.op == vm::Op::If} - int{instruction.op == vm::Op::EndIf};
            count += int{depth == 0 && picks(instruction)};
        }
        return count;
    }

private:
    static constexpr size_t kVectorBytes = vm::kLanes * sizeof(uint32_t);

    static size_t place(size_t row, size_t column, size_t columns) {
        return (row / vm::kLanes * columns + column) * vm::kLanes + row % vm::kLanes;
    }

    size_t inputCount_;
    size_t outputCount_;
    vm::Program program_;
};

inline std::vector<vm::I32> wordsOf(const Color& color) {
    return {rawBits(color[0]), rawBits(color[1]), rawBits(color[2]), rawBits(color[3])};
}

inline std::vector<Format> formatsUpTo(Format last) {
    std::vector<Format> formats;
    for (int i = 0; i <= static_cast<int>(last); ++i) formats.push_back(static_cast<Format>(i));
    return formats;
}
inline std::vector<Format> colorFormats() { return formatsUpTo(Format::LuminanceAlpha32F); }

inline double saturate(double value) { return value > 0 ? std::min(value, 1.0) : 0; }
inline double srgbToLinear(double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); }
inline double linearToSrgb(double c) {
    return c <= 0.0031308 ? c * 12.92 : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
}

// For finite halves.
inline double halfValue(uint32_t half) {
    const int exponent = static_cast<int>(half >> 10 & 31);
    const double magnitude =
        std::ldexp((half & 1023) + (exponent != 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return (half & 0x8000) != 0 ? -magnitude : magnitude;
}

// A texel's colour with sRGB left as it is stored.
inline Rgba storedColor(Format format, const uint32_t* words) {
    const FormatInfo& info = infoOf(format);
    if (info.depthBits != 0) {
        const uint32_t largest = (1U << info.depthBits) - 1;
        const double depth = static_cast<double>(words[0] & largest) / largest;
        return {depth, depth, depth, 1};
    }
    Rgba color{0, 0, 0, 1};
    for (int c = 0; c < 4; ++c) {
        if (!info.stores(c)) continue;
        const int slot = info.slots[c];
        color[c] = info.encoding == Encoding::Float  ? floatOf(words[slot])
                   : info.encoding == Encoding::Half ? halfValue(words[slot / 2] >> (slot % 2 * 16))
                                                     : (words[0] >> (8 * slot) & 0xff) / 255.0;
    }
    if (info.luminance) color[1] = color[2] = color[0];
    return color;
}

inline Rgba linearColor(Format format, const uint32_t* words) {
    Rgba color = storedColor(format, words);
    for (int c = 0; c < 3 && infoOf(format).encoding == Encoding::Srgb; ++c)
        color[c] = srgbToLinear(color[c]);
    return color;
}

class Random {
public:
    uint32_t word() { return static_cast<uint32_t>(engine_()); }
    int below(int limit) { return static_cast<int>(word() % static_cast<uint32_t>(limit)); }
    // Exactly a float.
    double between(double low, double high) {
        return static_cast<float>(low + (high - low) * word() * 0x1p-32);
    }

    // A word for any plane of the format. Floats are between -2 and 2.
    uint32_t texelWord(Format format) {
        const Encoding encoding = infoOf(format).encoding;
        if (encoding == Encoding::Float) return wordOf(between(-2, 2));
        return encoding == Encoding::Half ? word() & 0xbfffbfff : word();
    }

private:
    std::mt19937 engine_{20};
};

}  // namespace tessera::raster::test
