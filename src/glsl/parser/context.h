#pragma once

#include <string_view>

#include "glsl/ast.h"
#include "glsl/bounds.h"
#include "glsl/extensions.h"
#include "glsl/parser/call_graph.h"
#include "glsl/parser/scopes.h"
#include "glsl/parser/token_stream.h"

namespace tessera::glsl {

// What the parts of the parser share while they read one shader.
struct ParseContext {
    ParseContext(Shader& target, std::string_view source, Warnings& log)
        : shader(target),
          arena(target.arena),
          warnings(log),
          preprocessor(source, arena, extensions, warnings) {}

    NestingGuard nest() { return {depth, tokens.location(), kMaxNesting, "levels of nesting"}; }

    Variable& addVariable(Variable variable) {
        variable.number = shader.variableCount++;
        Variable* added = arena.make(variable);
        if (added->isGlobal) shader.globals.push_back(added);
        return *added;
    }

    Shader& shader;
    Arena& arena;
    Warnings& warnings;
    ExtensionState extensions{warnings};
    Preprocessor preprocessor;
    TokenStream tokens{preprocessor};
    Scopes scopes{shader.stage, arena};
    CallGraph calls;
    int depth = 0;
};

}  // namespace tessera::glsl
