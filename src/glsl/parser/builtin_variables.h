#pragma once

#include "glsl/parser/context.h"

namespace tessera::glsl {

// The variable that `name` stands for. A built-in one is declared now, when the shader first names it.
Variable& findVariable(ParseContext& context, const Token& name);

// Null unless `name` is that of the one built-in struct.
const Structure* findBuiltinStructure(std::string_view name);

}  // namespace tessera::glsl
