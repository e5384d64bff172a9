// Programs that stand in for a draw's own when it is run again. Each has the same vertex shader, and inlines
// the same fragment shader with other outputs.
#pragma once

#include <array>

#include "base/shader_interface.h"
#include "raster/shader_program.h"

namespace tessera::raster {

enum class StandIn : uint8_t {
    Plain,    // Gives only the depth, if the shader writes one, and discards nothing.
    Visible,  // Also discards what the shader does, and whatever has no alpha above zero.
    Spy,      // Discards everything, after filling a SpyNotes whose address follows the uniforms.
    Tally,    // Outputs 1 / 255.
};
constexpr int kStandIns = 4;

// What went into and came out of a fragment shader, for each lane of the last item that it ran on.
struct SpyNotes {
    using Lanes = std::array<float, vm::kLanes>;

    std::array<Lanes, 3> fragCoord;
    Lanes front;  // 1 or 0
    Lanes discarded;
    Lanes depth;
    std::array<Lanes, 4> color;
    std::array<Lanes, shader::kMaxVaryingWords> varyings;
};

// `uniformWords` is where a spy finds its address.
ShaderProgramRef makeStandIn(StandIn kind, const ShaderProgram& program, size_t uniformWords);

}  // namespace tessera::raster
