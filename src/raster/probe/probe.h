// Answers questions about a draw by running it again through the real pipeline, with some of its state
// changed and with nothing written to its target.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "raster/probe/stand_ins.h"
#include "raster/queue.h"

namespace tessera::raster {

// All that a Queue is given for one draw.
struct DrawCommand {
    uint64_t primitives() const;
    // The same state with no stencil test, depth test or coverage operation.
    RenderState untested() const;

    Target target;
    RenderState state;
    ShaderProgramRef program;
    std::span<const uint32_t> uniforms;
    std::array<TextureRef, shader::kMaxSamplers> textures;
    std::array<VertexInput, shader::kMaxAttributes> inputs;
    DrawCall call;
};

// How a draw is run again.
struct Trial {
    RenderState state;
    std::optional<StandIn> standIn = StandIn::Plain;  // Empty for the draw's own program.
    std::optional<PrimitiveRange> part;
};

struct TrialResult {
    bool passed = false;  // Whether any sample did.
    Census census;
};

// One run of a fragment shader.
struct ShadedFragment {
    bool front = true;
    bool discarded = false;
    float depth = 0;
    std::array<float, 4> color{};
    std::vector<float> varyings;
};

// It has a queue of its own, so it sees what other queues have flushed. Every call waits for its work, and
// keeps nothing of the draw alive. Any may throw std::bad_alloc.
class Probe {
public:
    bool passes(const DrawCommand& draw, const Trial& trial);
    TrialResult survey(const DrawCommand& draw, const Trial& trial);
    // `trial` is confined to one primitive and, by its scissor, to one pixel that the primitive covers.
    ShadedFragment shade(const DrawCommand& draw, Trial trial);
    // Adds one to `counts`, an R8 image of the target's size, for each fragment that reaches the tests.
    void countFragments(const DrawCommand& draw, const ImageRef& counts);

    // Plane by plane, then row by row.
    std::vector<uint32_t> readWords(const ImageRef& image, const Rect& area);
    void readPixels(const ImageRef& image, const Rect& area, const DestinationPixels& pixels) {
        queue_.readPixels(image, area, pixels);
    }

    // Whether, since the last call, a run was cut short and so gave an answer that cannot be trusted.
    bool takeFailure();

private:
    using StandIns = std::array<ShaderProgramRef, kStandIns>;

    bool run(const DrawCommand& draw, const Target& target, const Trial& trial, const DrawMeterRef& meter);
    void bind(const DrawCommand& draw, const ShaderProgram& program);
    const ShaderProgramRef& standInFor(const DrawCommand& draw, StandIn kind);

    std::map<std::weak_ptr<ShaderProgram>, StandIns, std::owner_less<>> standIns_;
    std::unique_ptr<SpyNotes> notes_;
    Queue queue_;
};

}  // namespace tessera::raster
