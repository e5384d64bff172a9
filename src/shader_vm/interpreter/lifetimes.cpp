#include "shader_vm/interpreter/lifetimes.h"

#include <algorithm>
#include <numeric>

namespace tessera::vm::interpreter {
namespace {

struct LoopSpan {
    Id start;
    Id repeat;
};

// In the order of their ends, so inner loops come first.
std::vector<LoopSpan> findLoops(const std::vector<Instruction>& code) {
    std::vector<LoopSpan> loops;
    std::vector<Id> open;
    for (Id id = 0; id < std::ssize(code); ++id) {
        if (code[id].op == Op::Loop) open.push_back(id);
        if (code[id].op != Op::Repeat) continue;
        loops.push_back({open.back(), id});
        open.pop_back();
    }
    return loops;
}

void findStarts(const std::vector<Instruction>& code, Lifetimes& lifetimes) {
    auto& [all, of] = lifetimes;
    for (Id id = 0; id < std::ssize(code); ++id) {
        const Instruction& instruction = code[id];
        if (instruction.op == Op::Bitcast || instruction.op == Op::Result) {
            of[id] = of[instruction.args[0]] + instruction.imm;
            continue;
        }
        const auto arguments = instruction.arguments();
        const bool isInvariant = effectOf(instruction.op) == Effect::None &&
                                 (instruction.op != Op::Argument || instruction.imm2 == 0) &&
                                 std::all_of(arguments.begin(), arguments.end(), [&](Id argument) {
                                     return lifetimes.all[lifetimes.of[argument]].isInvariant;
                                 });
        of[id] = static_cast<int>(all.size());
        for (int i = 0; i < resultCount(instruction); ++i) all.push_back({id, id, isInvariant});
    }
}

void findEnds(const std::vector<Instruction>& code, std::vector<LoopSpan> loops, Lifetimes& lifetimes) {
    std::sort(loops.begin(), loops.end(), [](LoopSpan a, LoopSpan b) { return a.start < b.start; });
    auto nextLoop = loops.begin();
    std::vector<LoopSpan> open;

    // A value from before a loop is needed again in each round.
    const auto use = [&](Id value, Id at, std::span<const LoopSpan> around) {
        Lifetime& lifetime = lifetimes.all[lifetimes.of[value]];
        const auto outermost = std::partition_point(
            around.begin(), around.end(), [&](LoopSpan loop) { return loop.start < lifetime.first; });
        lifetime.last = std::max(lifetime.last, outermost == around.end() ? at : outermost->repeat);
    };
    for (Id id = 0; id < std::ssize(code); ++id) {
        const Instruction& instruction = code[id];
        if (instruction.op == Op::Phi) {
            use(instruction.args[0], id, std::span(open).first(open.size() - 1));
            use(instruction.args[1], open.back().repeat, open);
        } else if (instruction.op != Op::Bitcast && instruction.op != Op::Result) {
            for (const Id argument : instruction.arguments()) use(argument, id, open);
        }
        if (instruction.op == Op::Loop) open.push_back(*nextLoop++);
        if (instruction.op == Op::Repeat) open.pop_back();
    }
}

// A Phi's next value takes over its register, if the Phi is no longer needed by then.
void joinPhis(const std::vector<Instruction>& code, const std::vector<LoopSpan>& loops,
              Lifetimes& lifetimes) {
    std::vector<int> joined(lifetimes.all.size());
    std::iota(joined.begin(), joined.end(), 0);
    for (const LoopSpan& loop : loops) {
        for (Id id = loop.start + 1; code[id].op == Op::Phi; ++id) {
            Lifetime& phi = lifetimes.all[lifetimes.of[id]];
            const int nextIndex = lifetimes.of[code[id].args[1]];
            const Lifetime& next = lifetimes.all[nextIndex];
            const Instruction& source = code[next.first];
            const bool canJoin = phi.last <= next.first && !next.isInvariant &&
                                 joined[nextIndex] == nextIndex && source.op != Op::Phi &&
                                 resultCount(source) == 1;
            phi.last = std::max(phi.last, canJoin ? next.last : loop.repeat);
            if (canJoin) joined[nextIndex] = lifetimes.of[id];
        }
    }
    for (Id id = 0; id < std::ssize(code); ++id) {
        if (resultCount(code[id]) == 1) lifetimes.of[id] = joined[lifetimes.of[id]];
    }
}

}  // namespace

Lifetimes::Lifetimes(const Program& program) : of(program.code.size()) {
    all.reserve(program.code.size());
    const std::vector<LoopSpan> loops = findLoops(program.code);
    findStarts(program.code, *this);
    findEnds(program.code, loops, *this);
    if (!loops.empty()) joinPhis(program.code, loops, *this);
}

}  // namespace tessera::vm::interpreter
