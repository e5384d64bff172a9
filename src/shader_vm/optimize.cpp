// The graph simplifies each instruction as it arrives. What is left needs the whole program in view: dead
// code, Ifs that are not worth their branch, and values that no round of a loop changes.
#include "shader_vm/optimize.h"

#include <algorithm>
#include <utility>

#include "base/float_mode.h"
#include "shader_vm/replay.h"

namespace tessera::vm {
namespace {

// Up to this cost, running a body is cheaper than testing its mask and sometimes guessing wrong.
constexpr int kCheapIfCost = 10;
// Each replay may make more Phis trivial. A fixed number keeps the time linear.
constexpr int kMaxReplays = 3;

// Turns a graph into a Program that holds only what is needed.
class Sweep {
public:
    explicit Sweep(const Graph& graph) : graph_(graph), size_(static_cast<Id>(graph.size())), isLive_(size_) {
        for (Id id = size_ - 1; id >= 0; --id) {
            if (isRoot(graph[id])) keep(id);
        }
        keepCostlyIfs();
    }

    // Whether the program, if replayed, would show the simplifier something new.
    bool invitesReplay() const { return invitesReplay_; }

    // Constants come first, and Phis straight after their Loop.
    Program program() {
        std::vector<Id> order;
        order.reserve(size_);
        std::vector<Id> phis;
        for (Id id = 0; id < size_; ++id) {
            if (isLive_[id] == 0) continue;
            if (graph_[id].op == Op::Const) order.push_back(id);
            if (graph_[id].op == Op::Phi) phis.push_back(id);
        }
        std::stable_sort(phis.begin(), phis.end(), [&](Id a, Id b) { return graph_[a].imm < graph_[b].imm; });

        auto phi = phis.begin();
        for (Id id = 0; id < size_; ++id) {
            const Op op = graph_[id].op;
            if (isLive_[id] == 0 || op == Op::Const || op == Op::Phi) continue;
            order.push_back(id);
            for (; phi != phis.end() && graph_[*phi].imm == id; ++phi) order.push_back(*phi);
        }
        return reordered(graph_.program(), order);
    }

private:
    bool isRoot(const Instruction& instruction) const {
        switch (instruction.op) {
            case Op::Loop:
            case Op::Repeat:
            case Op::StoreRows:
            case Op::StoreMask:
            case Op::Export: return true;
            default:
                // The other writes end with their mask.
                return effectOf(instruction.op) == Effect::Writes &&
                       !graph_.isConstant(instruction.arguments().back(), 0);
        }
    }

    void keep(Id root) {
        isLive_[root] = 1;
        pending_.push_back(root);
        while (!pending_.empty()) {
            const Id id = pending_.back();
            pending_.pop_back();
            const Instruction& instruction = graph_[id];
            if (instruction.op == Op::Phi && isTrivialPhi(instruction, id)) invitesReplay_ = true;
            if (instruction.op == Op::Repeat && graph_.isConstant(instruction.args[0], 0))
                invitesReplay_ = true;
            for (const Id argument : instruction.arguments()) {
                if (std::exchange(isLive_[argument], 1) == 0) pending_.push_back(argument);
            }
        }
    }

    // Backwards, so that the mask of an If that stays counts towards the Ifs around it.
    void keepCostlyIfs() {
        struct Body {
            Id end;
            int64_t cost;
        };
        std::vector<Body> bodies{{size_, 0}};
        for (Id id = size_ - 1; id >= 0; --id) {
            const Op op = graph_[id].op;
            if (op == Op::EndIf) {
                bodies.push_back({id, 0});
            } else if (op == Op::If) {
                const Body body = bodies.back();
                bodies.pop_back();
                bodies.back().cost += body.cost;
                if (body.cost > kCheapIfCost) {
                    keep(id);
                    keep(body.end);
                } else if (body.cost > 0) {
                    invitesReplay_ = true;
                }
            } else if (isLive_[id] != 0) {
                bodies.back().cost += costOf(op);
            }
        }
    }

    const Graph& graph_;
    Id size_;
    std::vector<uint8_t> isLive_;
    std::vector<Id> pending_;
    bool invitesReplay_ = false;
};

Program finishGraph(const Graph& graph, int replaysLeft) {
    Sweep sweep(graph);
    Program program = sweep.program();
    if (!sweep.invitesReplay() || replaysLeft == 0) return program;

    Graph again;
    replay(program, again, nullptr);
    return finishGraph(again, replaysLeft - 1);
}

}  // namespace

int costOf(Op op) {
    switch (op) {
        case Op::Const:
        case Op::Phi:
        case Op::Bitcast:
        case Op::Argument:
        case Op::Result:
        case Op::Tuple: return 0;
        case Op::FDiv:
        case Op::FSqrt:
        case Op::LoadQuads:
        case Op::ReloadQuads:
        case Op::StoreQuads: return 4;
        case Op::Gather:
        case Op::GatherRow:
        case Op::GatherGrid:
        case Op::StoreRows:
        case Op::LoadLocal:
        case Op::StoreLocal: return 16;
        case Op::GatherGrid2x2:
        case Op::Loop: return 32;
        case Op::Call: return 128;
        default: return 1;
    }
}

Program reordered(const Program& program, std::span<const Id> order) {
    std::vector<Id> newIds(program.code.size());
    for (Id id = 0; id < std::ssize(order); ++id) newIds[order[id]] = id;

    Program result{.localWords = program.localWords};
    result.code.reserve(order.size());
    for (const Id id : order) {
        const Instruction& original = program.code[id];
        Instruction& instruction = result.code.emplace_back(original);
        for (int i = 0; i < original.argCount; ++i) instruction.args[i] = newIds[original.args[i]];
        if (instruction.op == Op::Phi) instruction.imm = 0;
    }
    return result;
}

Program finishGraph(const Graph& graph) { return finishGraph(graph, kMaxReplays); }

Program optimize(const Program& program) {
    const ScopedFloatMode floatMode;
    Graph graph;
    replay(program, graph, nullptr);
    return finishGraph(graph);
}

}  // namespace tessera::vm
