
#include "glsl/lowering/code_emitter.h"

namespace tessera::glsl {
namespace {

using Kind = Statement::Kind;

// After a jump or a discard, the rest of a block is branched around if it costs this much.
constexpr int kCostToSkipAfterJump = 32;
constexpr int kCostToSkipAfterDiscard = 96;
// Such branches nest, and so use stack.
constexpr int kMaxSkips = 8;

bool costsAtLeast(std::span<const Statement* const> statements, int cost) {
    for (const Statement* statement : statements) {
        cost -= std::max(statement->traits.cost, 1);
        if (cost <= 0) return true;
    }
    return false;
}

}  // namespace

void CodeEmitter::execute(const Statement& statement) {
    const NestingGuard guard = enter(statement.location);
    switch (statement.kind) {
        case Kind::Expression: evaluate(*statement.expression); break;
        case Kind::Declaration: declare(*statement.variable); break;
        case Kind::Block: executeList(statement.children); break;
        case Kind::If: executeIf(statement.branches); break;
        case Kind::Loop: executeLoop(*statement.loop); break;
        default: executeJump(statement);
    }
}

Words CodeEmitter::inlineBody(const Function& function) {
    MutableWords result(constantWords(function.returnType));
    const Targets caller = targets_;
    vm::block([&](vm::Label end) {
        targets_ = {.returnTo = end, .result = &result};
        execute(*function.body);
    });
    targets_ = caller;
    return result.get();
}

void CodeEmitter::executeList(std::span<const Statement* const> statements) {
    const VariableStore::Scope scope(variables_);
    while (!statements.empty() && !isNever(vm::activeLanes())) {
        const vm::Id activeBefore = vm::activeLanes().id;
        const int discardsBefore = discards_;
        execute(*statements.front());
        statements = statements.subspan(1);
        if (skips_ == kMaxSkips) continue;

        Mask stillNeeded;
        if (discards_ != discardsBefore && costsAtLeast(statements, kCostToSkipAfterDiscard)) {
            stillNeeded = !deadQuads();
        } else if (vm::activeLanes().id != activeBefore && costsAtLeast(statements, kCostToSkipAfterJump)) {
            stillNeeded = vm::activeLanes();
        } else {
            continue;
        }
        ++skips_;
        vm::when(stillNeeded, [&] { executeList(statements); });
        --skips_;
        return;
    }
}

void CodeEmitter::declare(const Variable& variable) {
    steps_ += variable.type.words();
    variables_.declare(variable,
                       variable.initializer ? evaluate(*variable.initializer) : constantWords(variable.type));
}

void CodeEmitter::executeIf(std::span<const Branch> branches) {
    Mask undecided = true;
    for (const Branch& branch : branches) {
        const Mask condition = branch.condition ? conditionAmong(undecided, *branch.condition) : Mask(true);
        vm::when(undecided & condition, [&] { execute(*branch.body); });
        undecided = andNot(undecided, condition);
        if (isNever(undecided)) return;
    }
}

void CodeEmitter::executeJump(const Statement& jump) {
    switch (jump.kind) {
        case Kind::Break: return vm::leave(targets_.breakTo);
        case Kind::Continue: return vm::leave(targets_.continueTo);
        case Kind::Return:
            if (jump.expression) {
                const Words value = evaluate(*jump.expression);
                targets_.result->set(value);
            }
            return vm::leave(targets_.returnTo);
        default: discarded_.set(true); ++discards_;
    }
}

// The discarded lanes whose quad has no lane here that is still wanted, so that they serve no derivative.
Mask CodeEmitter::deadQuads() const {
    const Mask discarded = discarded_.get();
    I32 wanted = select(andNot(vm::activeLanes(), discarded), -1, 0);
    wanted = wanted | quadShuffle(wanted, 1, 0, 3, 2);
    wanted = wanted | quadShuffle(wanted, 2, 3, 0, 1);
    return discarded & (wanted == 0);
}

}  // namespace tessera::glsl
