// The mistakes that GL accepts in silence, whether or not the draw then changes a pixel.
#pragma once

#include "gl/inspect/findings.h"

namespace tessera::gl::inspect {

void findPitfalls(const ObservedDraw& draw, const raster::Census& census, Findings& findings);

}  // namespace tessera::gl::inspect
