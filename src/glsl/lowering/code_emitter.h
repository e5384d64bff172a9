#pragma once

#include <optional>
#include <span>

#include "glsl/lowering/layout.h"
#include "glsl/lowering/operations.h"
#include "glsl/lowering/variables.h"

namespace tessera::glsl {

// Walks the tree and emits its IR into the current builder, with every call inlined.
class CodeEmitter {
public:
    CodeEmitter(const StageLayout& layout, VariableStore& variables)
        : layout_(layout), variables_(variables) {}

    Words evaluate(const Expression& expression);
    void execute(const Statement& statement);
    Words inlineBody(const Function& function);

    // The lanes that have met a `discard`. They go on running, so that their neighbours' derivatives work.
    Mask discarded() const { return discarded_.get(); }

private:
    // Where the jumps in the code being emitted go.
    struct Targets {
        vm::Label breakTo{};
        vm::Label continueTo{};
        vm::Label returnTo{};
        MutableWords* result = nullptr;
    };

    // The first rounds of a loop, to be emitted one by one with a constant counter.
    struct Unrolling {
        Words counterValues;   // At the start of each round, and after the last.
        bool isWhole = false;  // Otherwise each round is tested at run time, and a real loop follows.
    };

    // Counts a step towards the limits on depth, time and size.
    NestingGuard enter(Location location, int words = 0);

    // emit_expressions.cpp
    Term evaluateTerm(const Expression& expression);
    Term combine(const Expression& binary, Term left);
    Term apply(const Expression& operation, Term left, Term right) const;
    Mask evaluateCondition(const Expression& condition) { return Mask::fromId(evaluate(condition)[0]); }
    Mask conditionAmong(Mask lanes, const Expression& condition);
    Place locate(const Expression& expression);
    Words load(const Expression& expression);
    Words assign(const Expression& assignment);
    Words choose(const Expression& conditional);
    Words constructValue(const Expression& constructor);
    Words callBuiltin(const Expression& call);
    Words callFunction(const Expression& call);

    // emit_statements.cpp
    void executeList(std::span<const Statement* const> statements);
    void declare(const Variable& variable);
    void executeIf(std::span<const Branch> branches);
    void executeJump(const Statement& jump);
    Mask deadQuads() const;

    // emit_loops.cpp
    void executeLoop(const Loop& loop);
    std::optional<vm::Id> startLoop(const Loop& loop);
    int maxUnrolledRounds(const Loop& loop) const;
    Unrolling planUnrolling(const Loop& loop, vm::Id first);
    void unroll(const Loop& loop, const Unrolling& plan, vm::Label exit);
    void repeat(const Loop& loop);
    void leaveIfFinished(const Loop& loop, vm::Label exit);
    void executeRound(const Statement& body, vm::Label exit);

    const StageLayout& layout_;
    VariableStore& variables_;
    vm::Variable<Mask> discarded_{false};
    Targets targets_;
    int depth_ = 0;
    size_t steps_ = 0;
    int discards_ = 0;  // Emitted so far.
    int skips_ = 0;     // Open branches around the rest of a block.
    int copies_ = 1;    // Of the code being emitted, because the loops around it are unrolled.
};

}  // namespace tessera::glsl
