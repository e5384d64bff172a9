#pragma once

#include "shader_vm/jit/schedule.h"

namespace tessera::vm::jit {

// An estimate for one vector's pass through the body, on a core that runs it in order.
struct Timing {
    int work = 0;     // About one for each vector instruction.
    int elapsed = 0;  // The same, plus the waits.
};

// Reorders the body so that independent chains, such as the terms of several lights, alternate. The core
// would do so itself, but cannot see far enough. `width` vectors will run side by side, and an instruction
// moves forward only while fewer than `maxLive` values are waiting to be used.
Timing interleaveChains(Schedule& schedule, int width, int maxLive);

}  // namespace tessera::vm::jit
