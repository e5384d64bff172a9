// The contract between a shader and the pipeline around it. The GLSL compiler turns each stage into
// IR that imports, exports and calls by these numbers; the rasterizer inlines it and answers them.
#pragma once

#include <cstdint>

namespace tessera::shader {

constexpr int kMaxAttributes = 16;
constexpr int kMaxVaryingWords = 16 * 4;
constexpr int kMaxColorOutputs = 4;
constexpr int kMaxSamplers = 32;  // In both stages together.

// Values that a shader imports. Each is an F32 unless it says otherwise.
enum class Input : uint8_t {
    Uniforms,     // Scalar: the address of the program's uniform words, with 16 readable bytes after them.
    Active,       // Mask: the lanes whose results matter, helper lanes for derivatives included.
    DepthRange,   // index: 0 near, 1 far
    Attribute,    // index: 4 * location + component
    Varying,      // index: the word that the vertex stage exported
    FragCoord,    // index: component
    FrontFacing,  // Mask
    PointCoord,   // index: component
    LastColor,    // index: 4 * output + component; what the framebuffer holds
};

// Values that a shader exports: each at most once, outside all control flow, and an F32 unless it says
// otherwise. A shader exports only what it can write; the pipeline skips the work for the rest.
enum class Output : uint8_t {
    Position,   // index: component
    PointSize,  //
    Varying,    // index: word; the linker numbers the words that the fragment stage reads from 0 up
    Color,      // index: 4 * output + component
    Broadcast,  // index: component; a colour for every output (gl_FragColor)
    Depth,      //
    Discarded,  // Mask
};

// An Input or an Output with its index, as the number that the IR carries.
template <typename Kind>
struct Slot {
    Kind kind;
    int index = 0;

    constexpr int32_t id() const { return static_cast<int32_t>(kind) << 16 | index; }
    static constexpr Slot fromId(int32_t id) { return {static_cast<Kind>(id >> 16), id & 0xffff}; }
};
using InputSlot = Slot<Input>;
using OutputSlot = Slot<Output>;

enum class TextureShape : uint8_t { Flat, Cube, Volume };

enum class LodSource : uint8_t {
    Implicit,   // From the differences across the quad.
    Bias,       // The same, plus one argument.
    Explicit,   // One argument. A vertex shader's plain lookup is Explicit with 0.
    Gradients,  // d/dx of each coordinate, then d/dy of each.
};

// The one function that a shader calls. Its arguments are the Mask of lanes that want the result, then
// F32s: the coordinates (2 for Flat, otherwise 3) after any projection, the reference depth if `shadow`,
// and what `lod` takes. Its results are four F32s, red to alpha; a shadow lookup's is the first.
struct TextureCall {
    int sampler = 0;  // Below kMaxSamplers, in the program's own numbering.
    TextureShape shape = TextureShape::Flat;
    LodSource lod = LodSource::Implicit;
    bool shadow = false;

    constexpr int32_t id() const {
        return sampler | static_cast<int>(shape) << 8 | static_cast<int>(lod) << 12 | int{shadow} << 16;
    }
    static constexpr TextureCall fromId(int32_t id) {
        return {id & 0xff, static_cast<TextureShape>(id >> 8 & 0xf), static_cast<LodSource>(id >> 12 & 0xf),
                (id >> 16) != 0};
    }
};

}  // namespace tessera::shader
