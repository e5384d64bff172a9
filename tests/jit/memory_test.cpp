// However many items a call has, a kernel touches their memory and no other.
#include <numeric>

#include "jit/support.h"

namespace tessera::vm {
namespace {

constexpr size_t kMostItems = 9;
constexpr size_t kQuadBytes = kItemBytes / 4;

class Memory : public JitTest {
protected:
    // `expected` gives each word of argument 1 from the words of argument 0, which count up from zero.
    static void check(const Program& program, size_t wordsPerItem,
                      const std::function<uint32_t(uint32_t word)>& expected) {
        const auto kernel = compiled(program);
        for (size_t round = 2; round <= 2 * kMostItems + 1; ++round) {
            const auto count = static_cast<uint32_t>(round / 2 * wordsPerItem);
            const GuardedWords input(count, round % 2 == 0);
            const GuardedWords output(count, round % 2 == 0);
            std::iota(input.words().begin(), input.words().end(), 0);
            ASSERT_TRUE(run(*kernel, {input.words().data(), output.words().data()}, round / 2));
            for (uint32_t word = 0; word < count; ++word) {
                ASSERT_EQ(output.words()[word], expected(word)) << "word " << word << " of " << count;
            }
        }
    }

    static QuadAddress quadsOf(Address item, std::array<int, 4> order) {
        QuadAddress quads;
        for (int i = 0; i < 4; ++i) quads.bases[i] = item.base + static_cast<int64_t>(order[i] * kQuadBytes);
        return quads;
    }
};

TEST_P(Memory, MaskedStoresLeaveOtherLanes) {
    const Program program = build([] {
        const I32 words = load<I32>(argument(0, kItemBytes));
        store(argument(1, kItemBytes), words, (words & 5) == 1);
    });
    check(program, kLanes, [](uint32_t word) { return (word & 5) == 1 ? word : 0; });
}

TEST_P(Memory, QuadsThatAliasKeepEachOthersLanes) {
    const Program program = build([] {
        const I32 words = load<I32>(quadsOf(argument(0, kItemBytes), {3, 2, 1, 0}));
        store(quadsOf(argument(1, kItemBytes), {3, 3, 3, 3}), words, (laneIndex() & 3) == laneIndex() >> 2);
    });
    check(program, kLanes, [](uint32_t word) { return word % kLanes < 12 ? 0 : word - 4 * (word % 4); });
}

TEST_P(Memory, RowsAreGatheredAndStoredWhole) {
    const Program program = build([] {
        const auto [a, b, c, d] = gatherRow<I32>(argument(0, 4 * kItemBytes), (15 - laneIndex()) << 4);
        storeRows(argument(1, 4 * kItemBytes), kQuadBytes, a, b, c, d);
    });
    check(program, size_t{4} * kLanes, [](uint32_t word) { return word ^ 0x3c; });
}

TEST_P(Memory, EachItemHasItsOwnLocals) {
    constexpr int kLocals = 300;  // Too many for the stack.
    const Program program = build([] {
        const int first = Builder::current().allocateLocals(kLocals);
        const I32 words = load<I32>(argument(0, kItemBytes));
        const I32 index = kLocals - 1 - (words & 3);
        storeLocal(first, index, words, true);
        storeLocal(first, I32(0), words, true);
        store(argument(1, kItemBytes), loadLocal<I32>(first, index) + loadLocal<I32>(first, I32(0)));
    });
    check(program, kLanes, [](uint32_t word) { return 2 * word; });
}

TEST_P(Memory, AnEndlessLoopInAnyOneLaneAbortsTheRun) {
    const auto kernel = compiled(build([] {
        const Mask endless = loadMask(argument(0, sizeof(uint16_t)));
        loop([&](Label end) { when(!endless, [&] { leave(end); }); });
    }));
    std::array<uint16_t, 5> masks{};
    EXPECT_TRUE(run(*kernel, {masks.data()}, masks.size()));
    for (size_t item = 0; item < masks.size(); ++item) {
        masks = {};
        masks[item] = static_cast<uint16_t>(1 << 3 * item);
        EXPECT_FALSE(run(*kernel, {masks.data()}, masks.size())) << "item " << item;
    }
}

INSTANTIATE_TEST_SUITE_P(Jit, Memory, kTargets, targetName);

}  // namespace
}  // namespace tessera::vm
