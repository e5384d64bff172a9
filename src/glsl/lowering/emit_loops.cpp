#include <utility>

#include "glsl/bounds.h"
#include "glsl/lowering/code_emitter.h"

namespace tessera::glsl {
namespace {

// What all the copies of an unrolled loop's body may cost together.
constexpr int kUnrollBudget = 1024;
// Rounds that may never run are less worth their size.
constexpr int kUnrollBudgetWithExits = 256;
// A constant counter turns gathers and chains of selects into plain values.
constexpr int kUnrollBudgetWithIndices = 4096;
constexpr int kMaxUnrolledRounds = 128;
// A round that is not reached still costs its test.
constexpr int kMaxTestedRounds = 16;
// Unrolling is never what takes a shader over the limit.
constexpr size_t kMaxSizeToUnroll = kMaxInstructions / 8;

int unrollBudget(const Traits& body) {
    if (body.indexRange > 0) return kUnrollBudgetWithIndices;
    return body.has(Traits::kBreaks | Traits::kReturns) ? kUnrollBudgetWithExits : kUnrollBudget;
}

}  // namespace

void CodeEmitter::executeLoop(const Loop& loop) {
    const VariableStore::Scope scope(variables_);
    const NestingGuard guard = enter(loop.body->location);
    const std::optional<vm::Id> first = startLoop(loop);
    const Unrolling plan = first ? planUnrolling(loop, *first) : Unrolling{};
    vm::block([&](vm::Label exit) {
        if (!plan.counterValues.empty()) unroll(loop, plan, exit);
        if (plan.isWhole) return;
        if (loop.testsFirst) leaveIfFinished(loop, exit);
        repeat(loop);
    });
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
    return std::clamp(unrollBudget(body) / copies_ / std::max(body.cost, 1), 1, kMaxUnrolledRounds);
}

// Runs the loop's head alone. If its test folds and soon fails, the whole loop is unrolled. If the test is
// left to run time, as in `i < lightCount`, there is a round for each element that the body can index.
CodeEmitter::Unrolling CodeEmitter::planUnrolling(const Loop& loop, vm::Id first) {
    const Place counter{variables_.hold({first}), loop.counter->type};
    const Home home = std::exchange(variables_.homeOf(*loop.counter), counter.home);
    // The body might change any other variable, so a value that depends on one says nothing of later rounds.
    const auto settledValue = [&](const Expression& expression) {
        const size_t loadsBefore = variables_.mutableLoads();
        const vm::Id value = evaluate(expression)[0];
        return variables_.mutableLoads() == loadsBefore ? constantBits(value) : std::nullopt;
    };

    std::optional<int32_t> goesOn = settledValue(*loop.condition);
    const bool testFolds = goesOn.has_value();
    const int maxRounds = maxUnrolledRounds(loop);
    const int range = loop.body->traits.indexRange;
    const int rounds = testFolds ? maxRounds : range <= std::min(maxRounds, kMaxTestedRounds) ? range : 0;
    Unrolling plan{{first}};
    while (goesOn != 0 && std::ssize(plan.counterValues) <= rounds && settledValue(*loop.step)) {
        plan.counterValues.push_back(variables_.load(counter)[0]);
        if (testFolds) goesOn = settledValue(*loop.condition);
        if (testFolds && !goesOn) break;
    }
    variables_.homeOf(*loop.counter) = home;
    plan.isWhole = goesOn == 0;
    return testFolds && !plan.isWhole ? Unrolling{} : plan;
}

void CodeEmitter::unroll(const Loop& loop, const Unrolling& plan, vm::Label exit) {
    const Place counter = variables_.placeOf(*loop.counter);
    const int rounds = static_cast<int>(plan.counterValues.size()) - 1;
    const int copies = std::exchange(copies_, copies_ * std::max(rounds, 1));
    const vm::Id allLanes = vm::activeLanes().id;
    for (int round = 0; round < rounds; ++round) {
        // The body sees the constant itself, even where some lanes have left with an earlier value.
        variables_.homeOf(*loop.counter) = variables_.hold({plan.counterValues[round]});
        if (!plan.isWhole) leaveIfFinished(loop, exit);
        const Mask remaining = vm::activeLanes();
        vm::when(remaining.id == allLanes ? Mask(true) : remaining, [&] { executeRound(*loop.body, exit); });
        variables_.store(counter, {plan.counterValues[round + 1]});
    }
    variables_.homeOf(*loop.counter) = counter.home;
    copies_ = copies;
}

// The test is at the bottom, so that no round runs only to find that every lane has finished.
void CodeEmitter::repeat(const Loop& loop) {
    vm::loop([&](vm::Label exit) {
        executeRound(*loop.body, exit);
        if (loop.step) evaluate(*loop.step);
        leaveIfFinished(loop, exit);
        if (layout_.shader.discards) vm::when(deadQuads(), [&] { vm::leave(exit); });
    });
}

void CodeEmitter::leaveIfFinished(const Loop& loop, vm::Label exit) {
    if (loop.condition) vm::when(!evaluateCondition(*loop.condition), [&] { vm::leave(exit); });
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
