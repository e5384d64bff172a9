#pragma once

#include "shader_vm/graph.h"

namespace tessera::vm {

// Applies constant folding and the identities that change no bit. Returns a value that equals `instruction`,
// or else kNoId, having perhaps made `instruction` simpler.
Id simplify(Graph& graph, Instruction& instruction);

}  // namespace tessera::vm
