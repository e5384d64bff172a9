#pragma once

#include "glsl/compiler.h"
#include "glsl/lowering/layout.h"

namespace tessera::glsl {

// Gives each active attribute its location. Attributes that are bound to the same one share it.
std::vector<Attribute> locateAttributes(StageLayout& vertex, const std::map<std::string, int>& bindings);

}  // namespace tessera::glsl
