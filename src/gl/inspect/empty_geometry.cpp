#include "gl/inspect/empty_geometry.h"

#include "gl/context.h"

namespace tessera::gl::inspect {
namespace {

using raster::Census;
using raster::Rect;
using Explanation = std::optional<report::Finding>;

std::string boxText(const Box& box) {
    return formatted("%dx%d at (%d, %d)", box.width, box.height, box.x, box.y);
}

Explanation explainBoxes(const ObservedDraw& draw) {
    const FixedState& state = draw.context.fixed;
    const Rect whole{0, 0, draw.command.target.width, draw.command.target.height};
    const auto fault = [&](const char* name, const Box& box) -> std::string {
        const Rect area = Rect::at(box.x, box.y, box.width, box.height);
        if (!area.intersect(whole).empty()) return {};
        if (box.width == 0 || box.height == 0)
            return formatted("the %s is empty: %s", name, boxText(box).c_str());
        return formatted("the %s, %s, lies outside the %dx%d framebuffer", name, boxText(box).c_str(),
                         whole.right, whole.top);
    };
    if (const std::string text = fault("viewport", state.viewport); !text.empty())
        return warning("empty-viewport", text + "; call glViewport with the framebuffer's size");
    if (const std::string text = fault("scissor box", state.scissor); state.scissorTest && !text.empty())
        return warning("empty-scissor", text + "; GL_SCISSOR_TEST is on");
    return {};
}

// "all 3 vertices are"
std::string everyVertexIs(const ObservedDraw& draw) {
    const raster::DrawCall& call = draw.command.call;
    if (call.instances > 1 || call.indexSize != 0) return "every vertex is";
    const bool listed =
        call.topology == raster::Topology::Triangles || call.topology == raster::Topology::Lines;
    const uint32_t spare = listed ? call.count % (call.topology == raster::Topology::Lines ? 2 : 3) : 0;
    return call.count == 1 ? "the vertex is" : formatted("all %u vertices are", call.count - spare);
}

// For positions that are all finite.
Explanation explainPositions(const ObservedDraw& draw, const Census& census) {
    const std::string subject = everyVertexIs(draw);
    const auto& [x, y, z, w] = census.clip;
    const bool onePlace = std::all_of(census.clip.begin(), census.clip.end(),
                                      [](const raster::Interval& axis) { return axis.low == axis.high; });
    if (onePlace && (draw.command.call.topology != raster::Topology::Points || w.low == 0)) {
        const std::string hint = zeroUniformsHint(draw.executable(), true);
        report::Finding finding =
            warning("one-position", formatted("%s at one place, gl_Position = (%s, %s, %s, %s)%s",
                                              subject.c_str(), textOf(x).c_str(), textOf(y).c_str(),
                                              textOf(z).c_str(), textOf(w).c_str(), hint.c_str()));
        // Scaling a thing to nothing is a way to hide it.
        if (w.low != 0 && hint.empty()) finding.level = report::Level::Note;
        return finding;
    }
    if (w.low == 0 && w.high == 0) {
        return warning("zero-w",
                       formatted("%s at w = 0; a position needs w = 1 before any matrix%s", subject.c_str(),
                                 zeroUniformsHint(draw.executable(), false).c_str()));
    }
    if (w.high <= 0)
        return note("behind-eye",
                    formatted("%s behind the eye (w = %s)", subject.c_str(), textOf(w).c_str()));

    constexpr std::array kPlanes{"left", "right", "bottom", "top", "near", "far"};
    constexpr std::array kCauses{"outside-view", "outside-view",      "outside-view",
                                 "outside-view", "before-near-plane", "beyond-far-plane"};
    // Wide points and lines can show from beyond the sides, so for them a side may not be the reason.
    const bool hasWidth = draw.command.call.topology < raster::Topology::Triangles;
    for (int plane = kPlanes.size() - 1; plane >= 0; plane--) {
        if ((census.planesBeyond >> plane & 1) == 0) continue;
        if (hasWidth && plane < 4 && census.kept != 0) break;
        const bool near = plane == static_cast<int>(raster::ClipPlane::Near);
        return note(kCauses[plane],
                    formatted("%s %s the %s plane (%c/w = %s%s); only -1 to 1 is in view", subject.c_str(),
                              near ? "nearer than" : "beyond", kPlanes[plane], "xyz"[plane / 2],
                              textOf(census.normalized[plane / 2]).c_str(), w.low > 0 ? "" : " where w > 0"));
    }
    return {};
}

report::Finding explainCulling(const ObservedDraw& draw, const Census& unculled, const Census& culled) {
    const FixedState& state = draw.context.fixed;
    if (state.cullFace == GL_FRONT_AND_BACK)
        return warning("culled",
                       "GL_CULL_FACE is on, and glCullFace(GL_FRONT_AND_BACK) culls every triangle");
    const uint64_t count = unculled.primitives;
    std::string subject =
        count == 1 ? "the triangle faces" : formatted("all %s face", counted(count, "triangle").c_str());
    if (count > 1 && (unculled.kept != count || culled.kept != 0))
        subject = formatted("of its %s, all that cover a pixel face", counted(count, "triangle").c_str());
    const bool back = state.cullFace == GL_BACK;
    const bool clockwise = (state.frontFace == GL_CW) != back;
    return note(
        "culled",
        formatted("%s %s (%s on screen, and glFrontFace is %s); GL_CULL_FACE is on%s", subject.c_str(),
                  back ? "away" : "the viewer", clockwise ? "clockwise" : "counterclockwise",
                  state.frontFace == GL_CW ? "GL_CW" : "GL_CCW", back ? "" : " for GL_FRONT"));
}

// Turns off the scissor and culling, to see which of them it takes for a fragment to appear.
Explanation explainByTrials(const ObservedDraw& draw, const Census& census, raster::Probe& probe) {
    const FixedState& state = draw.context.fixed;
    raster::Trial unculled{draw.command.untested()};
    unculled.state.cullFront = unculled.state.cullBack = false;
    if (state.culling) {
        const raster::TrialResult result = probe.survey(draw.command, unculled);
        if (result.passed) return explainCulling(draw, result.census, census);
    }
    if (!state.scissorTest) return {};
    raster::Trial unscissored{draw.command.untested()};
    unscissored.state.scissor = unculled.state.scissor = Rect::everything();
    const bool onlyScissor = probe.passes(draw.command, unscissored);
    if (!onlyScissor && !(state.culling && probe.passes(draw.command, unculled))) return {};
    return note("scissored", formatted("all of it lies outside the scissor box, %s; GL_SCISSOR_TEST is on%s",
                                       boxText(state.scissor).c_str(),
                                       onlyScissor ? "" : ", and GL_CULL_FACE would remove it too"));
}

// For a viewport that overhangs the framebuffer, as when it was left from a larger one.
Explanation explainOverhang(const ObservedDraw& draw, const Census& census) {
    const Box& viewport = draw.context.fixed.viewport;
    const raster::Target& target = draw.command.target;
    const auto misses = [](const raster::Interval& axis, int start, int length, int size) {
        const auto inPixels = [&](double value) { return start + (value + 1) / 2 * length; };
        return (start < 0 && inPixels(axis.high) <= 0) || (inPixels(1) > size && inPixels(axis.low) >= size);
    };
    const auto& [x, y, z] = census.normalized;
    if (census.clip[3].low <= 0 || !(misses(x, viewport.x, viewport.width, target.width) ||
                                     misses(y, viewport.y, viewport.height, target.height)))
        return {};
    return note("outside-framebuffer",
                formatted("all of it lies outside the %dx%d framebuffer, which holds only a part of the "
                          "viewport, %s; binding a framebuffer does not change the viewport",
                          target.width, target.height, boxText(viewport).c_str()));
}

report::Finding explainNoCoverage(const ObservedDraw& draw, const Census& census) {
    const char* noun = nounOf(draw.command.call.topology);
    const std::string all = counted(census.primitives, noun);
    if (census.outside == census.primitives)
        return note("outside-view", formatted("each of its %s lies outside the view", all.c_str()));
    if (Explanation overhang = explainOverhang(draw, census)) return *overhang;
    const auto& [x, y, z] = census.normalized;
    const bool flat = x.low == x.high || y.low == y.high;
    return note("no-coverage",
                formatted("its %s %s no pixel's centre, being too thin or out of view (x/w = %s, y/w = %s, "
                          "z/w = %s%s, viewport %s)%s",
                          all.c_str(), census.primitives == 1 ? "covers" : "cover", textOf(x).c_str(),
                          textOf(y).c_str(), textOf(z).c_str(), census.clip[3].low > 0 ? "" : " where w > 0",
                          boxText(draw.context.fixed.viewport).c_str(),
                          flat ? zeroUniformsHint(draw.executable(), false).c_str() : ""));
}

}  // namespace

std::string zeroUniformsHint(const Executable& executable, bool matrices) {
    constexpr int kMostNamed = 4;
    std::string names;
    int count = 0;
    for (const glsl::Uniform& uniform : executable.uniforms()) {
        if (uniform.type.basic != glsl::BasicType::Float) continue;
        const auto words = executable.words().subspan(
            uniform.offset, uniform.elements * uniform.type.rows * uniform.type.columns);
        if (std::any_of(words.begin(), words.end(), [](uint32_t word) { return word != 0; })) continue;
        if (matrices && uniform.type.columns == 1) continue;
        if (count++ < kMostNamed) names += (names.empty() ? "'" : ", '") + uniform.name + "'";
    }
    if (count == 0) return {};
    return formatted(count == 1 ? "; uniform %s%s is zero, as it is until glUniform sets it"
                                : "; uniforms %s%s are zero, as they are until glUniform sets them",
                     names.c_str(), count > kMostNamed ? " and more" : "");
}

Explanation explainNoFragments(const ObservedDraw& draw, const Census& census, raster::Probe& probe) {
    const raster::DrawCall& call = draw.command.call;
    if (draw.command.primitives() == 0) {
        if (call.count >= (call.topology < raster::Topology::Triangles ? 2 : 3) ||
            call.topology == raster::Topology::Points)
            return {};
        return warning("too-few-vertices",
                       formatted("count is %u, too few for a %s; it counts vertices, not primitives",
                                 call.count, nounOf(call.topology)));
    }
    if (Explanation boxes = explainBoxes(draw)) return ofAnyProgram(*boxes);
    if (census.primitives != 0 && census.notFinite == census.primitives) return {};
    if (census.primitives != 0 && census.notFinite == 0)
        if (Explanation positions = explainPositions(draw, census)) return positions;
    if (Explanation trials = explainByTrials(draw, census, probe)) return trials;
    // The geometry stage does not run at all where the viewport and the scissor box do not meet.
    if (census.primitives == 0) {
        return note("scissored",
                    formatted("the scissor box, %s, lies outside the viewport; GL_SCISSOR_TEST is on",
                              boxText(draw.context.fixed.scissor).c_str()));
    }
    return census.notFinite == 0 ? explainNoCoverage(draw, census) : Explanation();
}

}  // namespace tessera::gl::inspect
