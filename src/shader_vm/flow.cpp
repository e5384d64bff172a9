#include "shader_vm/flow.h"

#include <algorithm>
#include <utility>

namespace tessera::vm {
namespace {

Mask mask(Id id) { return Mask::fromId(id); }

}  // namespace

Flow::Flow(Graph& graph) : graph_(graph), active_(graph.constant(Type::Mask, ~0U)), whole_(active_) {
    open(active_, whole_);
    replaceBudget();
}

int Flow::replaceBudget() { return std::exchange(budget_, declare(graph_.constant(Type::I32, kLoopBudget))); }

int Flow::declare(Id initial) {
    variables_.push_back({initial, depth(), active_});
    return static_cast<int>(variables_.size()) - 1;
}

// A variable gets its Phi in a loop when the loop first touches it.
Id Flow::read(int variable) {
    VariableState& state = variables_[variable];
    if (loopDepths_.empty() || loopDepths_.back() <= state.depth) return state.value;

    const auto outermost = std::upper_bound(loopDepths_.begin(), loopDepths_.end(), state.depth);
    for (const int loopDepth : std::span(outermost, loopDepths_.end())) {
        Scope& scope = scopes_[loopDepth];
        const Id phi = graph_.emitPhi(scope.loop, state.value);
        scope.changes.push_back({variable, state.value, state.depth, phi});
        state.value = phi;
        state.depth = loopDepth;
    }
    return state.value;
}

void Flow::write(int variable, Id value) {
    const Id before = read(variable);
    const bool isPlain = active_ == whole_ || active_ == variables_[variable].everyLane;
    assign(variable, isPlain ? value : select(active_, value, before));
}

// Sets every lane. Each open loop must have its Phi for the variable by now.
void Flow::assign(int variable, Id value) {
    VariableState& state = variables_[variable];
    if (state.value == value) return;
    if (state.depth < depth()) {
        scopes_.back().changes.push_back({variable, state.value, state.depth});
        state.depth = depth();
    }
    state.value = value;
}

Id Flow::select(Id lanes, Id yes, Id no) {
    if (yes == no) return yes;
    if (graph_[yes].type == Type::Mask) return vm::select(mask(lanes), mask(yes), mask(no)).id;
    return graph_.emit(makeInstruction(Op::Select, graph_[yes].type, {lanes, yes, no}));
}

void Flow::leave(Label target) {
    addExit(target.depth, active_);
    active_ = Mask(false).id;
}

void Flow::addExit(int target, Id lanes) {
    if (target == depth() || graph_.isConstant(lanes, 0)) return;
    for (Exit& exit : scopes_.back().exits) {
        if (exit.target != target) continue;
        exit.lanes = (mask(exit.lanes) | mask(lanes)).id;
        return;
    }
    scopes_.back().exits.push_back({target, lanes});
}

void Flow::open(Id active, Id whole) {
    scopes_.push_back({active_, whole_});
    active_ = active;
    whole_ = whole;
}

// Hands the innermost scope's changes and exits to its parent. They hold only in `lanes`.
void Flow::close(Id lanes) {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    active_ = scope.activeBefore;
    whole_ = scope.wholeBefore;

    for (const Change& change : scope.changes) {
        VariableState& state = variables_[change.variable];
        const Id inside = std::exchange(state.value, change.before);
        state.depth = change.depthBefore;
        assign(change.variable, select(lanes, inside, change.before));
    }
    for (const Exit& exit : scope.exits) {
        const Mask gone = mask(lanes) & mask(exit.lanes);
        addExit(exit.target, gone.id);
        active_ = andNot(mask(active_), gone).id;
    }
}

void Flow::branch(Id lanes, const std::function<void()>& body) {
    if (graph_.isConstant(lanes)) {
        if (graph_[lanes].imm != 0) body();
        return;
    }
    graph_.emit(makeInstruction(Op::If, Type::None, {lanes}));
    open(lanes, lanes);
    body();
    graph_.emit(makeInstruction(Op::EndIf, Type::None, {}));
    close(lanes);
}

void Flow::when(Id condition, const std::function<void()>& body) {
    const Mask lanes = mask(active_) & mask(condition);
    if (graph_.isConstant(condition, ~0U) && !graph_.isConstant(lanes.id, 0)) {
        body();
    } else {
        branch(lanes.id, body);
    }
}

void Flow::onlyFor(Id condition, const std::function<void()>& body) {
    const Id lanes = (mask(active_) & mask(condition)).id;
    // Lanes that have left an outer scope will run again, so they keep their protection.
    open(lanes, active_ == whole_ ? lanes : whole_);
    body();
    close(Mask(true).id);
}

void Flow::block(const std::function<void(Label)>& body) {
    open(active_, whole_);
    body(Label{depth()});
    close(Mask(true).id);
}

void Flow::loop(const std::function<void(Label)>& body) {
    branch(active_, [&] { repeat(body); });
}

void Flow::repeat(const std::function<void(Label)>& body) {
    const Id budgetBefore = read(budget_);
    const size_t workBefore = graph_.size() + expectedWork_;
    const Id loop = graph_.emit(makeInstruction(Op::Loop, Type::None, {}));
    const Id live = graph_.emitPhi(loop, active_);
    open(live, live);
    scopes_.back().loop = loop;
    loopDepths_.push_back(depth());

    body(Label{depth()});

    chargeRound(live, graph_.size() + expectedWork_ - workBefore, budgetBefore);
    closePhis(live);
    graph_.setNext(live, active_);
    graph_.emit(makeInstruction(Op::Repeat, Type::None, {active_}));
    loopDepths_.pop_back();
    close(Mask(true).id);
}

// The budget is exact in every lane, active or not, so that testing it needs no mask.
void Flow::chargeRound(Id live, size_t work, Id budgetBefore) {
    constexpr size_t kOwnWork = 4;
    const I32 cost = static_cast<int32_t>(std::min<size_t>(work + kOwnWork, kLoopBudget));
    const bool hasInnerLoop = variables_[budget_].depth == depth();
    const I32 budget = I32::fromId(read(budget_));

    I32 left;
    if (graph_.isConstant(budgetBefore, kLoopBudget) && !hasInnerLoop) {
        // All live lanes have spent the same, and a round runs only if there is one: a counter will do.
        const I32 counter = I32::fromId(graph_.emitPhi(scopes_.back().loop, budgetBefore));
        left = counter - cost;
        graph_.setNext(counter.id, left.id);
    } else {
        left = vm::select(mask(live), budget - cost, budget);
    }
    graph_.emit(makeInstruction(Op::AbortIf, Type::None, {(left < 0).id}));
    assign(budget_, left.id);
}

// Freezes the lanes that left in earlier rounds, and makes each exit gather the lanes of all rounds.
void Flow::closePhis(Id live) {
    Scope& scope = scopes_.back();
    for (const Change& change : scope.changes) {
        Id& value = variables_[change.variable].value;
        if (value == change.phi) {
            value = change.before;
        } else {
            value = select(live, value, change.phi);
            graph_.setNext(change.phi, value);
        }
    }
    for (Exit& exit : scope.exits) {
        const Id earlier = graph_.emitPhi(scope.loop, Mask(false).id);
        exit.lanes = (mask(earlier) | mask(exit.lanes)).id;
        graph_.setNext(earlier, exit.lanes);
    }
}

}  // namespace tessera::vm
