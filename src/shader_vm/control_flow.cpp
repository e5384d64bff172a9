#include "shader_vm/control_flow.h"

#include "shader_vm/flow.h"

namespace tessera::vm {
namespace {

Flow& flow() { return Builder::current().flow(); }

}  // namespace

Mask activeLanes() { return Mask::fromId(flow().active()); }
void when(Mask condition, const std::function<void()>& body) { flow().when(condition.id, body); }
void onlyFor(Mask condition, const std::function<void()>& body) { flow().onlyFor(condition.id, body); }
void block(const std::function<void(Label)>& body) { flow().block(body); }
void loop(const std::function<void(Label)>& body) { flow().loop(body); }
void leave(Label target) { flow().leave(target); }

UntypedVariable::UntypedVariable(Id initial) : index_(flow().declare(initial)) {}
Id UntypedVariable::get() const { return flow().read(index_); }
void UntypedVariable::set(Id value) { flow().write(index_, value); }

}  // namespace tessera::vm
