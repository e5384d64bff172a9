#pragma once

#include <functional>
#include <vector>

#include "shader_vm/control_flow.h"
#include "shader_vm/graph.h"

namespace tessera::vm {

// The state behind control_flow.h: the active lanes, the open scopes, and the value of each Variable.
// A scope pays only for the Variables that it touches.
class Flow {
public:
    // What one lane may spend in loops, in instructions.
    static constexpr int32_t kLoopBudget = 1 << 25;

    explicit Flow(Graph& graph);

    Id active() const { return active_; }
    void when(Id condition, const std::function<void()>& body);
    void onlyFor(Id condition, const std::function<void()>& body);
    void block(const std::function<void(Label)>& body);
    void loop(const std::function<void(Label)>& body);
    void leave(Label target);

    int declare(Id initial);
    Id read(int variable);
    void write(int variable, Id value);

    // Counts instructions that are not in the graph yet towards the size of the open loops.
    void expectWork(int instructions) { expectedWork_ += instructions; }
    // Gives later loops a fresh budget, until restoreBudget() is given the result.
    int replaceBudget();
    void restoreBudget(int budget) { budget_ = budget; }

private:
    struct VariableState {
        Id value;
        int depth;     // Of the innermost scope that declared it or has a Change for it.
        Id everyLane;  // The lanes that were active when it was declared. No other will ever read it.
    };
    // How to put a variable back as it was when the scope began.
    struct Change {
        int variable;
        Id before;
        int depthBefore;
        Id phi = kNoId;
    };
    struct Exit {
        int target;
        Id lanes;
    };
    struct Scope {
        Id activeBefore;
        Id wholeBefore;
        Id loop = kNoId;
        std::vector<Change> changes;
        std::vector<Exit> exits;  // Lanes that have left for an outer scope; one entry for each.
    };

    int depth() const { return static_cast<int>(scopes_.size()) - 1; }
    Id select(Id mask, Id yes, Id no);
    void assign(int variable, Id value);
    void addExit(int target, Id lanes);

    void open(Id active, Id whole);
    void close(Id mask);
    void branch(Id mask, const std::function<void()>& body);
    void repeat(const std::function<void(Label)>& body);
    void chargeRound(Id live, size_t work, Id budgetBefore);
    void closePhis(Id live);

    Graph& graph_;
    Id active_;
    // While these are the active lanes, assignment needs no Select: the scope's end protects the others.
    Id whole_;
    std::vector<Scope> scopes_;
    std::vector<int> loopDepths_;
    std::vector<VariableState> variables_;
    int budget_ = 0;  // The variable that holds what each lane has left.
    size_t expectedWork_ = 0;
};

}  // namespace tessera::vm
