#pragma once

#include "shader_vm/jit/schedule.h"

namespace tessera::vm::jit {

// Reorders the body so that independent chains, such as the terms of several lights, alternate. The core
// would do so itself, but cannot see far enough. `width` vectors will run side by side, and an instruction
// moves forward only while fewer than `maxLive` values are waiting to be used.
void interleaveChains(Schedule& schedule, int width, int maxLive);

}  // namespace tessera::vm::jit
