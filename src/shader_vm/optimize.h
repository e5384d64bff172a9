#pragma once

#include "shader_vm/graph.h"

namespace tessera::vm {

// Roughly what an operation costs to run, where an addition costs one.
int costOf(Op op);

// The instructions that `order` lists, in that order.
Program reordered(const Program& program, std::span<const Id> order);

// The optimized program that a graph stands for.
Program finishGraph(const Graph& graph);

}  // namespace tessera::vm
