#pragma once

#include "shader_vm/builder.h"
#include "shader_vm/graph.h"

namespace tessera::vm {

// Emits `program` into `graph`, where it is simplified afresh. Without a host, its open ends stay open.
void replay(const Program& program, Graph& graph, const Host* host);

// Whether the Phi at `id` has its first value in every round.
inline bool isTrivialPhi(const Instruction& phi, Id id) {
    return phi.args[1] == id || phi.args[1] == phi.args[0];
}

}  // namespace tessera::vm
