#include "shader_vm/builder.h"

#include "base/float_mode.h"
#include "shader_vm/flow.h"
#include "shader_vm/graph.h"
#include "shader_vm/optimize.h"

namespace tessera::vm {
namespace {

thread_local Builder* currentBuilder = nullptr;

}  // namespace

struct Builder::State {
    ScopedFloatMode floatMode;
    Builder* previous = currentBuilder;
    Graph graph;
    Flow flow{graph};
};

Builder::Builder() : state_(std::make_unique<State>()) { currentBuilder = this; }

Builder::~Builder() { currentBuilder = state_->previous; }

Builder& Builder::current() { return *currentBuilder; }

Id Builder::emit(Op op, Type type, std::initializer_list<Id> args, int32_t imm, int32_t imm2) {
    return graph().emit(makeInstruction(op, type, args, imm, imm2));
}

Id Builder::emit(const Instruction& instruction) { return graph().emit(instruction); }

const Instruction& Builder::operator[](Id id) const { return state_->graph[id]; }

std::optional<int32_t> Builder::constantBits(Id id) const {
    if (!state_->graph.isConstant(id)) return std::nullopt;
    return state_->graph[id].imm;
}

size_t Builder::size() const { return state_->graph.size(); }

int Builder::allocateLocals(int words) { return graph().allocateLocals(words); }

Program Builder::finish() { return finishGraph(graph()); }

Graph& Builder::graph() { return state_->graph; }

Flow& Builder::flow() { return state_->flow; }

}  // namespace tessera::vm
