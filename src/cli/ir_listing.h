#pragma once

#include <string>

#include "glsl/compiler.h"

namespace tessera::cli {

// Both stages' IR, with the GLSL name of each value that they import or export.
std::string listIr(const glsl::Program& program);

}  // namespace tessera::cli
