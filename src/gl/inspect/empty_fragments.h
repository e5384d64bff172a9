// Why a draw that made fragments changed no pixel.
#pragma once

#include <optional>

#include "gl/inspect/depth_clears.h"
#include "gl/inspect/findings.h"

namespace tessera::gl::inspect {

// The colour images that the draw's shader and masks let it write to.
std::vector<raster::ImageRef> writtenColors(const raster::DrawCommand& draw);

// For a draw of which no sample passed. Empty if failing has a use, as it has for stencil shadows.
std::optional<report::Finding> explainFailedTests(const ObservedDraw& draw, const DepthClears& clears,
                                                  raster::Probe& probe);

// For a draw of which some passed. Empty if it is there for its depth or stencil alone.
std::optional<report::Finding> explainSameColors(const ObservedDraw& draw, raster::Probe& probe);

}  // namespace tessera::gl::inspect
