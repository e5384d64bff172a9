#pragma once

#include <optional>

#include "gl/inspect/findings.h"

namespace tessera::gl::inspect {

// Why no fragment of a draw reached the tests. Empty if findPitfalls() has given the reason.
std::optional<report::Finding> explainNoFragments(const ObservedDraw& draw, const raster::Census& census,
                                                  raster::Probe& probe);

// A clause that names the program's uniforms that are all zeros, or nothing. With `matrices`, only those.
std::string zeroUniformsHint(const Executable& executable, bool matrices);

}  // namespace tessera::gl::inspect
