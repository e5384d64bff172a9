// The builder's and the optimizer's passes, against printed programs.
#include <gtest/gtest.h>

#include <algorithm>

#include "shader_vm/control_flow.h"
#include "shader_vm/math.h"
#include "shader_vm/memory.h"

namespace tessera::vm {
namespace {

template <typename T>
T input(int number = 0) {
    return emitWithImmediate<T>(Op::Import, number);
}

void output(auto value) { Builder::current().emit(Op::Export, Type::None, {value.id}); }

Program build(const std::function<void()>& body) {
    Builder builder;
    body();
    return builder.finish();
}

// The printed program on one line, without its Imports.
std::string summary(const Program& program) {
    const std::string text = print(program);
    std::string result;
    for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = text.find('\n', at);
        at = text.find_first_not_of(' ', at);
        const std::string line = text.substr(at, end - at);
        if (line.find("Import") == std::string::npos) result += (result.empty() ? "" : "; ") + line;
    }
    return result;
}

long count(const Program& program, Op op) {
    return std::count_if(program.code.begin(), program.code.end(),
                         [op](const Instruction& each) { return each.op == op; });
}

// Enough work to be worth an If.
F32 costly(F32 x) { return sqrt(sqrt(sqrt(x))); }

class Simplifier : public testing::Test {
protected:
    std::string outcome(auto value) {
        output(value);
        return summary(builder_.finish());
    }

    Builder builder_;
    F32 x = input<F32>(0);
    F32 y = input<F32>(1);
    I32 i = input<I32>(2);
    Mask m = input<Mask>(3);
    Mask n = input<Mask>(4);
};

TEST(Printer, ShowsTypesConstantsImmediatesAndNesting) {
    const Program program = build([] {
        const Address at = argument(1, 64);
        const F32 x = load<F32>(at + 8);
        when(x < -0.25F, [&] { store(at, costly(x * 0.1F), activeLanes()); });
    });
    EXPECT_EQ(print(program),
              "s2 = Argument #1 #64\n"
              "f3 = Load s2 #8\n"
              "m4 = FLt f3 -0.25\n"
              "If m4\n"
              "  f6 = FMul f3 float(0x3dcccccd)\n"
              "  f7 = FSqrt f6\n"
              "  f8 = FSqrt f7\n"
              "  f9 = FSqrt f8\n"
              "  Store s2 f9 m4\n"
              "EndIf\n");
}

TEST_F(Simplifier, FoldsConstantsAsTheyWouldRun) {
    EXPECT_EQ(mulAdd(2.F, 3.F, 1.F).id, F32(7.F).id);
    EXPECT_EQ((F32(0x1p-100F) * 0x1p-40F).id, F32(0.F).id);
    EXPECT_EQ(truncate(3e9F).id, I32(INT32_MIN).id);
    EXPECT_EQ((I32(1) << 32).id, I32(0).id);
    EXPECT_EQ(pow(F32(4.F), 1.5F).id, F32(8.F).id);
}

TEST_F(Simplifier, RoundsAFusedMultiplyAddOnce) {
    // The exact sum lies just above a tie, which a double cannot tell.
    EXPECT_EQ(mulAdd(0x1.001p0F, 0x1.001p0F, 0x1p-80F).id, F32(0x1.002002p0F).id);
    EXPECT_EQ(mulAdd(0x1.001p0F, 0x1.001p0F, -0x1p-80F).id, F32(0x1.002p0F).id);
}

TEST_F(Simplifier, SharesTwinsWhateverTheOrderOfCommutingArguments) {
    EXPECT_EQ((x + y).id, (y + x).id);
    EXPECT_NE((x - y).id, (y - x).id);
    EXPECT_NE(min(x, y).id, min(y, x).id);
    EXPECT_NE(reload<I32>(argument(0)).id, reload<I32>(argument(0)).id);
}

TEST_F(Simplifier, ReusesNothingFromAClosedIf) {
    const F32 before = x - y;
    F32 inside;
    when(m, [&] {
        EXPECT_EQ((x - y).id, before.id);
        inside = x + y;
    });
    EXPECT_NE((x + y).id, inside.id);
}

TEST_F(Simplifier, UsesOnlyExactFloatIdentities) {
    EXPECT_EQ((x * 1.F).id, x.id);
    EXPECT_EQ((x - 0.F).id, x.id);
    EXPECT_EQ(mulAdd(x, 1.F, y).id, (x + y).id);
    EXPECT_EQ(mulAdd(-x, y, y).id, negMulAdd(x, y, y).id);
    EXPECT_EQ((x / 4.F).id, (x * 0.25F).id);
    EXPECT_EQ(fromBits(rawBits(x)).id, x.id);
    EXPECT_EQ(outcome((x + 0.F) / 3.F * 0.F),
              "f3 = FAdd f2 0.0; f4 = FDiv f3 3.0; f5 = FMul f4 0.0; Export f5");
}

TEST_F(Simplifier, KnowsRanges) {
    const F32 unit = clamp(x, 0.F, 1.F);
    const F32 decoded = toFloat(i & 0xff) * (1 / 255.F);
    EXPECT_EQ(clamp(unit, 0.F, 1.F).id, unit.id);
    EXPECT_EQ(clamp(unit * decoded, 0.F, 1.F).id, (unit * decoded).id);
    EXPECT_NE(clamp(unit + decoded, 0.F, 1.F).id, (unit + decoded).id);
    EXPECT_EQ(roundToInt(clamp(decoded, 0.F, 1.F) * 255.F).id, (i & 0xff).id);
    EXPECT_EQ((roundToInt(unit * 255.F) & 0xff).id, roundToInt(unit * 255.F).id);
    EXPECT_EQ(min(i & 7, 9).id, (i & 7).id);
    EXPECT_EQ((unit < 2.F).id, Mask(true).id);
}

TEST_F(Simplifier, ComposesByteMoves) {
    const auto byte = [&](int number) { return shiftRightUnsigned(i, 8 * number) & 0xff; };
    EXPECT_EQ((byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24).id, i.id);
    EXPECT_EQ((byte(2) | byte(1) << 8 | byte(0) << 16 | byte(3) << 24).id, shuffleBytes(i, 2, 1, 0, 3).id);
    EXPECT_EQ(((byte(0) | truncate(x) << 8) & 0xff).id, byte(0).id);
}

TEST_F(Simplifier, KnowsTheAlgebraOfMasks) {
    EXPECT_EQ((m & (m & n)).id, (m & n).id);
    EXPECT_EQ((m | !m).id, Mask(true).id);
    EXPECT_EQ(((m & n) & andNot(m, n)).id, Mask(false).id);
    EXPECT_EQ(andNot(m, m & n).id, andNot(m, n).id);
    EXPECT_EQ(select(!m, x, y).id, select(m, y, x).id);
    EXPECT_EQ(select(m, select(m, x, 1.F), y).id, select(m, x, y).id);
    EXPECT_EQ(select(m, select(m & n, x, y), y).id, select(m & n, x, y).id);
}

TEST_F(Simplifier, DropsShufflesOfUniformValues) {
    const F32 uniform = splat<F32>(argument(0)) * 3.F;
    EXPECT_EQ(quadShuffle(uniform, 1, 1, 3, 3).id, uniform.id);
    EXPECT_EQ(quadShuffle(quadShuffle(x, 1, 0, 3, 2), 1, 0, 3, 2).id, x.id);
}

TEST_F(Simplifier, MovesConstantOffsetsIntoInstructions) {
    const Address at = argument(0);
    EXPECT_EQ(load<F32>(at + Scalar(int64_t{8}) + Scalar(int64_t{4}) + 4).id, load<F32>(at + 16).id);
    EXPECT_EQ(gather<F32>(at + 4, 8).id, splat<F32>(at + 12).id);
    EXPECT_EQ(gatherRow<F32>(at, 16)[2].id, splat<F32>(at + 24).id);
    EXPECT_EQ(gather<F32>(at, (i & 12) + 4).id, gather<F32>(at + 4, i & 12).id);
}

TEST_F(Simplifier, RemovesDeadCodeAndCheapIfs) {
    Variable<F32> result(x);
    when(m, [&] { result.set(x + y); });
    when(n, [&] { costly(y); });
    store(argument(0), i, false);
    EXPECT_EQ(outcome(result.get()), "f3 = FAdd f0 f1; f4 = Select m2 f3 f0; Export f4");
}

TEST_F(Simplifier, AssignsPlainlyInsideAnIfAndSelectsAfterIt) {
    Variable<F32> result(x);
    when(m, [&] {
        result.set(sqrt(result.get()));
        result.set(sqrt(result.get()));
        result.set(sqrt(result.get()));
    });
    EXPECT_EQ(outcome(result.get()),
              "If m1; f3 = FSqrt f0; f4 = FSqrt f3; f5 = FSqrt f4; EndIf; f7 = Select m1 f5 f0; Export f7");
}

TEST_F(Simplifier, KeepsConstantsThroughConstantControlFlow) {
    Variable<I32> value(1);
    block([&](Label end) {
        when(false, [&] { value.set(9); });
        when(true, [&] {
            value.set(2);
            leave(end);
        });
        value.set(3);
    });
    EXPECT_EQ(activeLanes().id, Mask(true).id);
    EXPECT_EQ(outcome(value.get()), "Export 2");
}

TEST_F(Simplifier, GivesPhisOnlyToWhatALoopChanges) {
    Variable<F32> step(2.F);
    Variable<F32> unused(0.F);
    Variable<F32> sum(x);
    loop([&](Label end) {
        unused.set(unused.get() + y);
        sum.set(sum.get() + step.get() * 4.F);
        when(sum.get() > 99.F, [&] { leave(end); });
    });
    output(sum.get());
    const Program program = builder_.finish();
    // The live lanes, the sum and the count of rounds.
    EXPECT_EQ(count(program, Op::Phi), 3) << print(program);
    EXPECT_EQ(count(program, Op::FMul), 0);
    EXPECT_EQ(count(program, Op::Select), 1);
}

TEST_F(Simplifier, UnwrapsALoopThatRunsOnce) {
    Variable<F32> value(x);
    loop([&](Label end) {
        value.set(value.get() * y);
        leave(end);
    });
    EXPECT_EQ(outcome(value.get()), "f2 = FMul f0 f1; Export f2");
}

TEST(Inlining, FoldsWhatTheHostAnswers) {
    const Program shader = build([] {
        Variable<F32> result(input<F32>(0));
        when(input<Mask>(1), [&] { result.set(costly(result.get())); });
        const std::vector<Id> arguments(9, result.get().id);
        output(F32::fromId(callHost(7, arguments, 2)[1]));
    });
    const Host host{.import = [](int32_t number) { return number == 0 ? F32(3.F).id : Mask(false).id; },
                    .exportValue = [](int32_t, Id value) { output(F32::fromId(value)); },
                    .call =
                        [](int32_t number, std::span<const Id> arguments) {
                            const F32 scaled =
                                F32::fromId(arguments.back()) * static_cast<float>(arguments.size());
                            return std::vector{F32(0.F).id, (scaled + static_cast<float>(number)).id};
                        }};
    EXPECT_EQ(summary(build([&] { inlineProgram(shader, host); })), "Export 34.0");
}

TEST(Inlining, GivesEachCopyItsOwnLocals) {
    const Program part = build([] { storeLocal(Builder::current().allocateLocals(3) + 1, 0, I32(5), true); });
    const Program whole = build([&] {
        inlineProgram(part, {});
        inlineProgram(part, {});
    });
    EXPECT_EQ(summary(whole), "StoreLocal 0 5 true #1; StoreLocal 0 5 true #4");
    EXPECT_EQ(whole.localWords, 6);
}

TEST(Builder, CostGrowsWithWhatBranchesTouchAndNotWithAllVariables) {
    constexpr int kCount = 20000;
    Builder builder;
    std::vector<Variable<F32>> variables;
    variables.reserve(kCount);
    for (int i = 0; i < kCount; ++i) variables.emplace_back(input<F32>());
    for (int i = 1; i < kCount; ++i) {
        loop([&](Label end) {
            variables[i].set(variables[i].get() + variables[i - 1].get());
            when(variables[i].get() > 1.F, [&] { leave(end); });
        });
    }
    output(variables.back().get());
    EXPECT_LT(builder.size(), 30 * kCount);
    EXPECT_EQ(count(builder.finish(), Op::Loop), kCount - 1);
}

}  // namespace
}  // namespace tessera::vm
