#include "shader_vm/control_flow.h"

#include <gtest/gtest.h>

#include <random>

#include "machines.h"
#include "shader_vm/memory.h"

namespace tessera::vm {
namespace {

// A random nest of statements over a few integers, which runs both as C++ and as IR.
struct Statement {
    enum Kind : uint8_t { Assign, When, Block, Loop, Leave };
    static constexpr int kVariables = 4;

    Kind kind;
    int a;  // The variable to set or test, or the Block or Loop to leave.
    int b;
    int32_t number;
    std::vector<Statement> body;
};

std::vector<Statement> randomStatements(std::mt19937& random, int depth, int labels) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    std::vector<Statement> statements(1 + below(4));
    for (Statement& each : statements) {
        const auto kind = static_cast<Statement::Kind>(depth < 5 ? std::max(below(5) - 1, 0) : 0);
        each = {kind, below(Statement::kVariables), below(Statement::kVariables), below(8)};
        if (kind != Statement::Assign)
            each.body = randomStatements(random, depth + 1, labels + (kind == Statement::When ? 0 : 1));
        if (kind == Statement::When && labels > 0 && below(2) == 0)
            each.body.push_back({Statement::Leave, below(labels)});
    }
    return statements;
}

using Integers = std::array<uint32_t, Statement::kVariables>;
constexpr int kStays = -1;

// Returns the label that the lane is leaving, if any.
int interpret(const std::vector<Statement>& statements, Integers& values, int labels) {
    for (const Statement& each : statements) {
        int leaving = kStays;
        switch (each.kind) {
            case Statement::Assign:
                values[each.a] = values[each.a] * 3 + (values[each.b] >> 1) + each.number;
                break;
            case Statement::Leave: return each.a;
            case Statement::When:
                if ((values[each.a] & each.number) == 0) leaving = interpret(each.body, values, labels);
                break;
            case Statement::Block: leaving = interpret(each.body, values, labels + 1); break;
            case Statement::Loop:
                for (uint32_t left = values[each.a] & 3; left > 0 && leaving == kStays; --left) {
                    leaving = interpret(each.body, values, labels + 1);
                }
                break;
        }
        if (leaving != kStays && leaving < labels) return leaving;
    }
    return kStays;
}

struct Emitter {
    std::vector<Variable<I32>> values;
    std::vector<Label> labels;

    void emitAll(const std::vector<Statement>& statements) {
        for (const Statement& each : statements) emitOne(each);
    }

    void emitInside(Label label, const Statement& statement) {
        labels.push_back(label);
        emitAll(statement.body);
        labels.pop_back();
    }

    void emitLoop(const Statement& statement) {
        Variable<I32> left(values[statement.a].get() & 3);
        loop([&](Label end) {
            when(left.get() == 0, [&] { leave(end); });
            emitInside(end, statement);
            left.set(left.get() - 1);
        });
    }

    void emitOne(const Statement& each) {
        switch (each.kind) {
            case Statement::Assign:
                values[each.a].set(values[each.a].get() * 3 + shiftRightUnsigned(values[each.b].get(), 1) +
                                   each.number);
                break;
            case Statement::Leave: leave(labels[each.a]); break;
            case Statement::When:
                when((values[each.a].get() & each.number) == 0, [&] { emitAll(each.body); });
                break;
            case Statement::Block: block([&](Label end) { emitInside(end, each); }); break;
            case Statement::Loop: emitLoop(each); break;
        }
    }
};

TEST(ControlFlow, EachLaneDoesWhatScalarCodeWould) {
    constexpr size_t kItems = 3;
    constexpr size_t kCount = kItems * kLanes;
    for (uint32_t seed = 0; seed < 150; ++seed) {
        std::mt19937 random(seed);
        const std::vector<Statement> statements = randomStatements(random, 0, 0);

        Builder builder;
        Emitter emitter;
        const auto place = [](int variable) { return argument(0, 4 * kLanes) + 4 * kCount * variable; };
        for (int i = 0; i < Statement::kVariables; ++i) emitter.values.emplace_back(reload<I32>(place(i)));
        emitter.emitAll(statements);
        for (int i = 0; i < Statement::kVariables; ++i) store(place(i), emitter.values[i].get());
        const Program program = builder.finish();

        std::vector<uint32_t> initial(kCount * Statement::kVariables);
        std::vector<uint32_t> expected(initial.size());
        for (size_t lane = 0; lane < kCount; ++lane) {
            Integers values;
            for (size_t i = 0; i < values.size(); ++i)
                values[i] = initial[i * kCount + lane] = static_cast<uint32_t>(random());
            interpret(statements, values, 0);
            for (size_t i = 0; i < values.size(); ++i) expected[i * kCount + lane] = values[i];
        }
        for (const Settings& machine : allMachines()) {
            std::vector<uint32_t> memory = initial;
            ASSERT_TRUE(run(program, machine, {memory.data()}, kItems));
            ASSERT_EQ(memory, expected) << "seed " << seed << " on " << nameOf(machine);
        }
    }
}

I32 countTo(I32 limit) {
    Variable<I32> count(0);
    loop([&](Label end) {
        when(count.get() == limit, [&] { leave(end); });
        count.set(count.get() + 1);
    });
    return count.get();
}

// Runs on the fastest machine, and returns whether the loops kept within their budget.
bool finishes(const std::function<I32()>& body) {
    Builder builder;
    store(argument(0), body());
    std::array<int32_t, kLanes> results{};
    return run(builder.finish(), allMachines().back(), {results.data()}, 1);
}

// Fits the budget once, but not three times.
constexpr int32_t kLongLoop = 1'500'000;

TEST(LoopBudget, AllowsLongLoopsAndStopsEndlessOnes) {
    EXPECT_TRUE(finishes([] { return countTo(kLongLoop); }));
    EXPECT_FALSE(finishes([] { return countTo(select(laneIndex() == 5, I32(-1), I32(3))); }));
}

TEST(LoopBudget, IsSharedByAllLoops) {
    EXPECT_FALSE(finishes([] { return countTo(countTo(countTo(kLongLoop))); }));
    EXPECT_FALSE(finishes([] {
        loop([](Label) { countTo(1000); });
        return I32(0);
    }));
}

TEST(LoopBudget, BelongsToEachLane) {
    EXPECT_TRUE(finishes([] {
        I32 sum = 0;
        for (int lane = 0; lane < 3; ++lane)
            sum = sum + countTo(select(laneIndex() == lane, I32(kLongLoop), I32(0)));
        return sum;
    }));
}

TEST(LoopBudget, IgnoresLanesThatAreNotActive) {
    EXPECT_TRUE(finishes([] {
        I32 count;
        onlyFor(laneIndex() > 3, [&] { count = countTo(laneIndex() - 4); });
        return count;
    }));
}

TEST(Inlining, HostMayLoopInsideTheProgramsOwnControlFlow) {
    Builder shaderBuilder;
    Variable<F32> total(0.F);
    loop([&](Label end) {
        when((laneIndex() & 1) == 1, [&] {
            const std::array arguments{activeLanes().id, laneIndex().id};
            total.set(total.get() + F32::fromId(callHost(0, arguments, 1)[0]));
        });
        total.set(total.get() + 1.F);
        when(total.get() > 5.F, [&] { leave(end); });
    });
    store(argument(0), truncate(total.get()) + countTo(100));
    const Program shader = shaderBuilder.finish();

    Builder builder;
    inlineProgram(shader, {.call = [](int32_t, std::span<const Id> arguments) {
                      Variable<F32> result(0.F);
                      when(Mask::fromId(arguments[0]),
                           [&] { result.set(toFloat(countTo(I32::fromId(arguments[1])))); });
                      return std::vector{result.get().id};
                  }});
    const Program program = builder.finish();
    for (const Settings& machine : allMachines()) {
        std::array<int32_t, kLanes> results{};
        ASSERT_TRUE(run(program, machine, {results.data()}, 1));
        EXPECT_EQ(results, (std::array{106, 106, 106, 108, 106, 106, 106, 108, 106, 110, 106, 112, 106, 114,
                                       106, 116}))
            << nameOf(machine);
    }
}

TEST(Kernel, ItemsThatShareAVectorStoreOnlyTheirOwnLanes) {
    Builder builder;
    const I32 mine = splat<I32>(argument(1, 4));
    store(argument(0), mine + 100, laneIndex() == mine);
    const Program program = builder.finish();
    const std::array<int32_t, 3> lanes{2, 0, 15};
    for (const Settings& machine : allMachines()) {
        std::array<int32_t, kLanes> results{};
        ASSERT_TRUE(run(program, machine, {results.data(), lanes.data()}, lanes.size()));
        EXPECT_EQ(results, (std::array{100, 0, 102, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 115}))
            << nameOf(machine);
    }
}

TEST(Kernel, LocalsMayBeLargerThanAnyStack) {
    constexpr int kWords = 100'000;
    Builder builder;
    const int first = builder.allocateLocals(kWords);
    storeLocal(first, kWords - 1 - laneIndex(), laneIndex(), true);
    store(argument(0), loadLocal<I32>(first + kWords - kLanes, kLanes - 1 - laneIndex()));
    const Program program = builder.finish();
    for (const Settings& machine : allMachines()) {
        std::array<int32_t, kLanes> results{};
        ASSERT_TRUE(run(program, machine, {results.data()}, 1));
        EXPECT_EQ(results[9], 9) << nameOf(machine);
    }
}

}  // namespace
}  // namespace tessera::vm
