#include <utility>

#include "glsl/bounds.h"
#include "glsl/lowering/code_emitter.h"

namespace tessera::glsl {
namespace {

// What all the copies of an unrolled loop's body may cost together.
constexpr int kUnrollBudget = 1024;
// Unrolling turns indices into constants, and so gathers into plain values.
constexpr int kIndexingBonus = 4;
// Rounds that may never run are less worth their size.
constexpr int kEarlyExitPenalty = 4;
constexpr int kMaxUnrolledRounds = 128;
// Unrolling is never what takes a shader over the limit.
constexpr size_t kMaxSizeToUnroll = kMaxInstructions / 8;

constexpr int kExits = Traits::kBreaks | Traits::kReturns;

}  // namespace

void CodeEmitter::executeLoop(const Loop& loop) {
    const VariableStore::Scope scope(variables_);
    const NestingGuard guard = enter(loop.body->location);
    const std::optional<vm::Id> first = startLoop(loop);
    if (const std::optional<Words> values = first ? counterValues(loop, *first) : std::nullopt) {
        unroll(loop, *values);
    } else {
        const bool isTested = loop.testsFirst && loop.condition;
        vm::when(isTested ? evaluateCondition(*loop.condition) : Mask(true), [&] { repeat(loop); });
    }
}

// Returns the counter's first value, if the loop has a counter.
std::optional<vm::Id> CodeEmitter::startLoop(const Loop& loop) {
    for (const Statement* statement : loop.start) {
        const Expression* start = statement->expression;
        const bool setsCounter = loop.counter && start && start->kind == Expression::Kind::Assign &&
                                 start->operand(0).variable == loop.counter;
        // Reading it back would mix in the lanes that are not here, and it would no longer be a constant.
        if (setsCounter) return evaluate(*start)[0];
        execute(*statement);
    }
    if (!loop.counter) return std::nullopt;
    return variables_.load(variables_.placeOf(*loop.counter))[0];
}

int CodeEmitter::maxUnrolledRounds(const Loop& loop) const {
    if (vm::Builder::current().size() > kMaxSizeToUnroll || steps_ > kMaxSizeToUnroll) return 1;
    const Traits& body = loop.body->traits;
    int budget = kUnrollBudget;
    if (body.has(Traits::kIndexes)) budget *= kIndexingBonus;
    if (body.has(kExits)) budget /= kEarlyExitPenalty;
    return std::clamp(budget / copies_ / std::max(body.cost, 1), 1, kMaxUnrolledRounds);
}

// Runs the loop's head alone. If it folds and ends soon enough, returns the counter's value at each test.
std::optional<Words> CodeEmitter::counterValues(const Loop& loop, vm::Id first) {
    const Place counter{variables_.hold({first}), loop.counter->type};
    const Home home = std::exchange(variables_.homeOf(*loop.counter), counter.home);
    const size_t loadsBefore = variables_.mutableLoads();
    const size_t maxRounds = maxUnrolledRounds(loop);

    Words values{first};
    Mask goesOn = evaluateCondition(*loop.condition);
    while (isAlways(goesOn) && values.size() <= maxRounds) {
        evaluate(*loop.step);
        values.push_back(variables_.load(counter)[0]);
        goesOn = evaluateCondition(*loop.condition);
    }
    variables_.homeOf(*loop.counter) = home;
    // The body might change any other variable that the head has read.
    if (!isNever(goesOn) || variables_.mutableLoads() != loadsBefore) return std::nullopt;
    return values;
}

void CodeEmitter::unroll(const Loop& loop, const Words& values) {
    const Place counter = variables_.placeOf(*loop.counter);
    const int rounds = static_cast<int>(values.size()) - 1;
    const int copies = std::exchange(copies_, copies_ * std::max(rounds, 1));
    vm::block([&](vm::Label exit) {
        const vm::Id allLanes = vm::activeLanes().id;
        for (int round = 0; round < rounds; ++round) {
            // The body sees the constant itself, even where some lanes have left with an earlier value.
            variables_.homeOf(*loop.counter) = variables_.hold({values[round]});
            const Mask remaining = vm::activeLanes();
            vm::when(remaining.id == allLanes ? Mask(true) : remaining,
                     [&] { executeRound(*loop.body, exit); });
            variables_.store(counter, {values[round + 1]});
        }
    });
    variables_.homeOf(*loop.counter) = counter.home;
    copies_ = copies;
}

// The test is at the bottom, so that no round runs only to find that every lane has finished.
void CodeEmitter::repeat(const Loop& loop) {
    vm::loop([&](vm::Label exit) {
        executeRound(*loop.body, exit);
        if (loop.step) evaluate(*loop.step);
        Mask isDone = loop.condition ? !evaluateCondition(*loop.condition) : Mask(false);
        if (layout_.shader.discards) isDone = isDone | deadQuads();
        vm::when(isDone, [&] { vm::leave(exit); });
    });
}

void CodeEmitter::executeRound(const Statement& body, vm::Label exit) {
    const Targets outer = targets_;
    vm::block([&](vm::Label next) {
        targets_.breakTo = exit;
        targets_.continueTo = next;
        execute(body);
    });
    targets_ = outer;
}

}  // namespace tessera::glsl
