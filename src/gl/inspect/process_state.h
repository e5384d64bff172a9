// What the inspectors of one process have in common.
#pragma once

#include "raster/probe/meter.h"

namespace tessera::gl::inspect {

inline constinit std::atomic<bool> processHasWindow = false;
inline constinit std::atomic<bool> processHasSwapped = false;

// The time spent in glCompileShader and glLinkProgram.
inline constinit raster::Counter glslNanoseconds = 0;

}  // namespace tessera::gl::inspect
