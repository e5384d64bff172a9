#pragma once

#include "raster/tile/fragment_stage.h"

namespace tessera::raster {

// Emits the kernel that interpolates, shades, runs any late tests, blends and stores.
void emitShading(const FragmentStage& stage, Form form, Flatness flatness);

}  // namespace tessera::raster
