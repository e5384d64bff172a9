// What --explain can find in a draw, and the pieces that its sentences are made of.
#pragma once

#include <string>
#include <vector>

#include "base/report.h"
#include "base/text.h"
#include "gl/objects/program.h"
#include "raster/probe/probe.h"

namespace tessera::gl {
class Context;
}

namespace tessera::gl::inspect {

// A draw that has passed validation. The share group is locked for as long as this lives.
struct ObservedDraw {
    const Executable& executable() const { return *program.executable; }

    const Context& context;
    const Program& program;
    report::Origin origin;
    raster::DrawCommand command;
};

using Findings = std::vector<report::Finding>;

inline report::Finding warning(const char* cause, std::string text, std::string subject = {}) {
    return {report::Level::Warning, cause, std::move(subject), {}, std::move(text)};
}
inline report::Finding note(const char* cause, std::string text) {
    return {report::Level::Note, cause, {}, {}, std::move(text)};
}

inline report::Finding ofAnyProgram(report::Finding finding) {
    finding.anyProgram = true;
    return finding;
}

// With a point for decimals in any locale.
std::string textOf(float value);
// "1.1", or "1.1 to 2".
std::string textOf(const raster::Interval& interval);
// "point", "line" or "triangle".
const char* nounOf(raster::Topology topology);
// "GL_LESS" and so on.
const char* nameOf(raster::Compare compare);
const char* nameOfError(GLenum code);

}  // namespace tessera::gl::inspect
