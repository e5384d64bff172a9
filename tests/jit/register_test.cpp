// Programs that need more registers than there are, of every bank, checked against the interpreter.
#include <deque>
#include <map>
#include <numeric>
#include <random>

#include "base/sanitized.h"
#include "jit/support.h"
#include "shader_vm/jit/parallel_move.h"

namespace tessera::vm {
namespace {

constexpr int kInputs = 16;
constexpr int kPointers = 24;
constexpr int kLocals = 8;
constexpr size_t kItems = 7;

// Keeps many variables alive while it mixes them at random, inside random branches and loops.
class CrowdedProgram {
public:
    CrowdedProgram(unsigned seed, int words, int masks)
        : random_(seed), wordCount_(words), maskCount_(masks) {}

    size_t outputs() const { return wordCount_ + maskCount_; }

    void emitAll(int statements) {
        locals_ = Builder::current().allocateLocals(kLocals);
        for (int i = 0; i < kLocals; ++i) storeLocal(locals_, I32(i), input(), true);
        for (int i = 0; i < wordCount_; ++i) words_.emplace_back(input() + i);
        for (int i = 0; i < maskCount_; ++i) masks_.emplace_back(word() < input());
        emitStatements(statements, 0);

        Address out = argument(1, outputs() * kItemBytes);
        for (const auto& variable : words_) store(std::exchange(out, out + kItemBytes), variable.get());
        for (const auto& variable : masks_) storeMask(std::exchange(out, out + kItemBytes), variable.get());
        masks_.clear();
        words_.clear();
    }

private:
    int below(int limit) { return static_cast<int>(random_() % limit); }
    I32 input() { return load<I32>(argument(0, kInputs * kItemBytes) + below(kInputs) * kItemBytes); }
    Mask mask() { return masks_[below(maskCount_)].get(); }
    I32 word() { return words_[below(static_cast<int>(words_.size()))].get(); }

    I32 uniform() {
        return splat<I32>(loadPointer(argument(2) + below(kPointers) * sizeof(void*)) + 4 * below(8));
    }

    I32 operand() {
        switch (below(10)) {
            case 0: return bits(random_());
            case 1: return uniform();
            case 2: return uniform() * (uniform() + laneIndex());
            case 3: return input();
            default: return word();
        }
    }

    I32 expression() {
        const std::array terms{operand(), operand(), operand()};
        const auto& [a, b, c] = terms;
        switch (below(10)) {
            case 0: return a - b;
            case 1: return andNot(a, b) ^ c;
            case 2: return andNot(a, b | c) + a;
            case 3: return select(mask(), a + b, c);
            case 4: return select(mask(), a, 0) + b;
            case 5: return rawBits(mulSub(toFloat(a), toFloat(b), toFloat(c)));
            case 6: return rawBits(select(mask(), negMulAdd(toFloat(a), toFloat(b), toFloat(c)), toFloat(b)));
            case 7: return loadLocal<I32>(locals_, a & (kLocals - 1)) + b;
            case 8: return add16(a, b);
            default: return a;
        }
    }

    Mask condition() {
        const std::array terms{operand(), operand()};
        const auto& [a, b] = terms;
        switch (below(6)) {
            case 0: return mask() & (a < b);
            case 1: return andNot(mask(), lessUnsigned(a, b));
            case 2: return mask() ^ (toFloat(a) <= toFloat(b));
            case 3: return (uniform() & 1) == 0;
            case 4: return (a & 15) == 3;
            default: return mask();
        }
    }

    void emitLoop(int statements, int depth) {
        Variable<I32> rounds(operand() & 3);
        loop([&](Label end) {
            emitStatements(statements, depth);
            when(rounds.get() == 0, [&] { leave(end); });
            rounds.set(rounds.get() - 1);
        });
    }

    void emitStatements(int count, int depth) {
        while (count > 0) {
            const int kind = below(depth < 4 ? 16 : 12);
            const int inner = kind >= 12 ? 1 + below(std::min(count, 60)) : 1;
            count -= inner;
            if (kind < 9) {
                const I32 value = expression();
                words_[below(wordCount_)].set(value);
            } else if (kind < 11) {
                const Mask value = condition();
                masks_[below(maskCount_)].set(value);
            } else if (kind == 11) {
                const I32 index = operand() & (kLocals - 1);
                storeLocal(locals_, index, word(), activeLanes());
            } else if (kind < 15) {
                when(condition(), [&] { emitStatements(inner, depth + 1); });
            } else {
                emitLoop(inner, depth + 1);
            }
        }
    }

    std::mt19937 random_;
    int wordCount_;
    int maskCount_;
    int locals_ = 0;
    std::deque<Variable<I32>> words_;
    std::deque<Variable<Mask>> masks_;
};

std::vector<uint32_t> resultsOf(const Kernel& kernel, size_t outputs) {
    std::vector<uint32_t> inputs(kItems * kInputs * kLanes);
    std::generate(inputs.begin(), inputs.end(), std::mt19937(1));
    std::array<const uint32_t*, kPointers> pointers{};
    for (int i = 0; i < kPointers; ++i) pointers[i] = &inputs[8 * i];

    const GuardedWords results(kItems * outputs * kLanes, true);
    EXPECT_TRUE(run(kernel, {inputs.data(), results.words().data(), pointers.data()}, kItems));
    return {results.words().begin(), results.words().end()};
}

class Registers : public JitTest {
protected:
    static void expectSameAsInterpreter(const Program& program, size_t outputs) {
        EXPECT_TRUE(resultsOf(*compiled(program), outputs) ==
                    resultsOf(*compile(program, Backend::Interpreter, bestIsa()), outputs));
    }
};

TEST_P(Registers, SurviveSpillsAcrossBranchesAndLoops) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        CrowdedProgram crowd(seed, static_cast<int>(2 + seed % 70), static_cast<int>(1 + seed % 13));
        expectSameAsInterpreter(build([&] { crowd.emitAll(static_cast<int>(10 + seed % 120)); }),
                                crowd.outputs());
    }
}

// Each phi takes its neighbour's value, so the back edge is one cycle, through registers and memory.
TEST_P(Registers, RotateAroundALoop) {
    for (const int count : {2, 3, 14, 31, 80}) {
        Program program;
        const auto add = [&](Op op, Type type, std::initializer_list<Id> arguments, int imm = 0,
                             int imm2 = 0) {
            Instruction& added = program.code.emplace_back(
                Instruction{op, type, static_cast<uint8_t>(arguments.size()), imm, imm2});
            std::copy(arguments.begin(), arguments.end(), added.args.begin());
            return static_cast<Id>(program.code.size() - 1);
        };
        const Id out = add(Op::Argument, Type::Scalar, {}, 1, count * static_cast<int>(kItemBytes));
        const Id allLanes = add(Op::Const, Type::Mask, {}, -1);
        const Id zero = allLanes + 1;
        for (int i = 0; i <= count; ++i) add(Op::Const, Type::I32, {}, i);
        const Id firstPhi = add(Op::Loop, Type::None, {}) + 1;
        for (int i = 0; i < count; ++i) add(Op::Phi, Type::I32, {zero + i, firstPhi + (i + 1) % count});
        const Id round = add(Op::Phi, Type::I32, {zero, firstPhi + count + 1});
        add(Op::IAdd, Type::I32, {round, zero + 1});
        add(Op::Repeat, Type::None, {add(Op::ILt, Type::Mask, {round, zero + count - 1})});
        for (int i = 0; i < count; ++i) {
            add(Op::Store, Type::None, {out, firstPhi + i, allLanes}, i * static_cast<int>(kItemBytes));
        }

        const std::vector<uint32_t> results = resultsOf(*compiled(program), count);
        for (size_t i = 0; i < results.size(); ++i) {
            ASSERT_EQ(results[i], (i / kLanes + count - 1) % count) << count << " phis";
        }
    }
}

TEST_P(Registers, HugeProgramsNeedLittleStack) {
    constexpr size_t kStackBytes = kSanitized ? 8 << 20 : 128 << 10;  // A sanitizer's frames are larger.
    const auto body = [](void*) -> void* {
        CrowdedProgram crowd(7, 3000, 200);
        expectSameAsInterpreter(build([&] { crowd.emitAll(8000); }), crowd.outputs());
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, body, nullptr), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

INSTANTIATE_TEST_SUITE_P(Jit, Registers, kTargets, targetName);

TEST(ParallelMove, HasTheEffectOfAllMovesAtOnce) {
    using jit::Location;
    constexpr int kRegisters = 5;
    constexpr int kLocations = 9;
    const auto location = [](int i) { return i < kRegisters ? Location{i} : Location{.slotOf = i}; };
    std::mt19937 random(3);
    for (int round = 0; round < 2000; ++round) {
        std::map<Location, int> contents;
        std::vector<int> sources(round % 2 == 0 ? kLocations : kRegisters);
        std::vector<jit::Move> parallel;
        for (int i = 0; i < kLocations; ++i) contents[location(i)] = i;
        for (int i = 0; i < std::ssize(sources); ++i) {
            sources[i] = static_cast<int>(random() % kLocations);
            parallel.push_back({jit::Bank::Vector, location(i), location(sources[i])});
        }

        std::vector<jit::Move> sequence;
        jit::sequenceMoves(parallel, kRegisters, sequence);
        for (const jit::Move& move : sequence) {
            ASSERT_TRUE(move.to.isRegister() || move.from.isRegister());
            contents[move.to] = contents.at(move.from);
        }
        for (int i = 0; i < std::ssize(sources); ++i) ASSERT_EQ(contents[location(i)], sources[i]);
    }
}

}  // namespace
}  // namespace tessera::vm
