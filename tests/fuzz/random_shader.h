#pragma once

#include <string>

#include "fuzz/choices.h"

namespace tessera::fuzz {

// A valid fragment shader whose loops all end and whose result the language, with docs/glsl.md, defines.
// It has the uniforms `vec4 data[8]` and `int zero`. Whoever compiles it defines the macro N(x), which is
// around every integer that need not be constant: as `x`, or as `(zero + x)` to hide it from the compiler.
std::string randomShader(Choices& choices);

}  // namespace tessera::fuzz
