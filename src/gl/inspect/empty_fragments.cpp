#include "gl/inspect/empty_fragments.h"

#include "gl/context.h"
#include "gl/inspect/empty_geometry.h"
#include "raster/pipeline/shader.h"
#include "raster/tile/depth_stencil.h"

namespace tessera::gl::inspect {
namespace {

using raster::BlendFactor;
using raster::Compare;
using raster::Trial;

bool hasFragmentsIn(const raster::Rect& area, const raster::DrawCommand& draw, raster::Probe& probe) {
    Trial trial{draw.untested()};
    trial.state.scissor = trial.state.scissor.intersect(area);
    return !trial.state.scissor.empty() && probe.passes(draw, trial);
}

report::Finding explainDepth(const ObservedDraw& draw, const DepthClears& clears, Trial trial,
                             raster::Probe& probe) {
    const Compare compare = draw.command.state.depthCompare;
    const std::string failed = formatted("every fragment failed %s", nameOf(compare));
    if (compare == Compare::Never) return warning("depth-test", failed + ", which glDepthFunc set");

    const DepthClears::Record* clear = clears.find(draw.command.target.depth);
    if (!clear || (clear->value && !hasFragmentsIn(clear->allAreas, draw.command, probe))) {
        const char* why = clear ? " where they fall, because GL_SCISSOR_TEST was on at glClear"
                                : ", which takes GL_DEPTH_BUFFER_BIT in glClear";
        report::Finding finding =
            warning("depth-not-cleared", failed + "; depth was not cleared this frame" + why);
        // A framebuffer object's depth lasts, and may be meant to.
        if (draw.context.framebuffers.bound(Access::Draw)) finding.level = report::Level::Note;
        return finding;
    }
    if (!clear->value) {
        return warning(
            "depth-not-cleared",
            failed + "; depth was not cleared this frame, because glDepthMask was GL_FALSE at glClear");
    }
    const bool less = compare == Compare::Less || compare == Compare::LessEqual;
    const bool greater = compare == Compare::Greater || compare == Compare::GreaterEqual;
    if (((less && *clear->value == 0) || (greater && *clear->value == 1)) &&
        hasFragmentsIn(clear->area, draw.command, probe)) {
        return warning("depth-clear-value",
                       formatted("%s; depth was cleared to %d, and nothing is %s than that; "
                                 "see glClearDepthf and glDepthFunc",
                                 failed.c_str(), less ? 0 : 1, less ? "less" : "greater"));
    }
    trial.state.depthCompare = Compare::Equal;
    if ((less || greater) && probe.passes(draw.command, trial)) {
        return note("depth-equal", formatted("%s; some have exactly the stored depth, which %s would pass",
                                             failed.c_str(), less ? "GL_LEQUAL" : "GL_GEQUAL"));
    }
    return note("depth-test",
                failed + (less ? "; the depth buffer already holds something nearer" : " in the depth test"));
}

report::Finding explainStencil(const raster::RenderState& state) {
    const auto textOfFace = [](const raster::StencilFace& face) {
        return formatted("%s with reference %d and mask 0x%02X", nameOf(face.compare), face.reference,
                         face.compareMask);
    };
    const std::string front = textOfFace(state.frontStencil);
    const std::string back = textOfFace(state.backStencil);
    return note("stencil-test", "every fragment failed the stencil test, " + front +
                                    (front == back ? "" : " in front and " + back + " behind"));
}

// Whether a fragment with no alpha leaves red, green and blue as they are.
bool weighsByAlpha(const raster::BlendEquation& equation) {
    return equation.op == raster::BlendOp::Add && equation.source == BlendFactor::SrcAlpha &&
           (equation.destination == BlendFactor::OneMinusSrcAlpha ||
            equation.destination == BlendFactor::One);
}

std::optional<report::Finding> explainNoColorWrites(const raster::DrawCommand& draw, bool writesOthers) {
    const bool masked = draw.state.blend.writeMask == 0;
    if (!masked && draw.target.colors[0] && draw.program->fragment().colorOutputs == 0) {
        if (writesOthers)
            return note(
                "no-color-output",
                "the fragment shader does not write gl_FragColor, so only depth or stencil can change");
        return warning("no-color-output", "the fragment shader does not write gl_FragColor");
    }
    if (writesOthers) return {};
    return warning("no-writes",
                   formatted("%s, and neither depth nor stencil is written",
                             masked ? "glColorMask is all GL_FALSE"
                                    : "the shader writes to no colour buffer that is being drawn to"));
}

}  // namespace

std::vector<raster::ImageRef> writtenColors(const raster::DrawCommand& draw) {
    std::vector<raster::ImageRef> images;
    for (int output = 0; output < shader::kMaxColorOutputs && draw.state.blend.writeMask != 0; output++)
        if (draw.target.colors[output] && (draw.program->fragment().colorOutputs >> output & 1) != 0)
            images.push_back(draw.target.colors[output]);
    return images;
}

std::optional<report::Finding> explainFailedTests(const ObservedDraw& draw, const DepthClears& clears,
                                                  raster::Probe& probe) {
    const raster::DrawCommand& command = draw.command;
    // With nothing passed and nothing written on failure, the buffers are as the draw found them.
    for (const auto& face : raster::DepthStencilKey(command.state, command.target).faces)
        if (face.onFail != raster::StencilOp::Keep || face.onDepthFail != raster::StencilOp::Keep) return {};

    if (!probe.passes(command, {command.untested(), std::nullopt}))
        return note("discarded", "the fragment shader discarded every fragment");
    Trial stencil{command.untested()};
    stencil.state.frontStencil = command.state.frontStencil;
    stencil.state.backStencil = command.state.backStencil;
    if (!probe.passes(command, stencil)) return explainStencil(command.state);
    Trial depth{command.untested()};
    depth.state.depthCompare = command.state.depthCompare;
    if (!probe.passes(command, depth)) return explainDepth(draw, clears, depth, probe);

    stencil.state.depthCompare = command.state.depthCompare;
    if (!probe.passes(command, stencil))
        return note("mixed-tests", "every fragment that passed the stencil test failed the depth test");
    stencil.standIn.reset();
    if (!probe.passes(command, stencil))
        return note("mixed-tests",
                    "the fragment shader discarded every fragment that would have passed the tests");
    return note("sample-coverage", "GL_SAMPLE_COVERAGE or GL_SAMPLE_ALPHA_TO_COVERAGE removed every sample");
}

std::optional<report::Finding> explainSameColors(const ObservedDraw& draw, raster::Probe& probe) {
    const raster::DrawCommand& command = draw.command;
    const raster::DepthStencilKey tests(command.state, command.target);
    const bool writesOthers = tests.writesDepth || tests.writesStencil();
    const size_t outputs = writtenColors(command).size();
    if (outputs == 0) return explainNoColorWrites(command, writesOthers);

    const std::string rest = (writesOthers ? ", though depth or stencil may have changed" : "") +
                             zeroUniformsHint(draw.executable(), false);
    if (outputs == 1 && (command.program->fragment().colorOutputs & 1) != 0 && command.target.colors[0] &&
        weighsByAlpha(command.state.blend.color) &&
        !probe.passes(command, {command.untested(), raster::StandIn::Visible}))
        return note("zero-alpha",
                    "no fragment has alpha above 0, and GL_BLEND is on with GL_SRC_ALPHA" + rest);
    const bool masked = command.state.blend.writeMask != raster::kAllChannels;
    return note("same-color",
                formatted("fragments passed, but%s%s the colours are those that were already there%s",
                          draw.context.fixed.blending ? " after blending" : "",
                          masked ? " through glColorMask" : "", rest.c_str()));
}

}  // namespace tessera::gl::inspect
