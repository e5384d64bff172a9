#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "machines.h"
#include "random_program.h"

namespace tessera::vm {
namespace {

// TESSERA_TEST_PROGRAMS asks for a longer search.
uint32_t programCount() {
    const char* count = std::getenv("TESSERA_TEST_PROGRAMS");
    return count != nullptr ? static_cast<uint32_t>(std::strtoul(count, nullptr, 10)) : 1500;
}

testing::AssertionResult sameWords(const std::vector<uint32_t>& expected,
                                   const std::vector<uint32_t>& actual) {
    if (expected == actual) return testing::AssertionSuccess();
    const auto [want, got] = std::mismatch(expected.begin(), expected.end(), actual.begin());
    return testing::AssertionFailure() << "byte " << 4 * (want - expected.begin())
                                       << " of the output has the word " << *got << ", not " << *want;
}

// Programs start small, so that the first failure is easy to read.
TEST(RandomPrograms, GiveTheSameBitsOnEveryMachineOptimizedOrNot) {
    for (uint32_t seed = 0; seed < programCount(); ++seed) {
        const Program original = randomProgram(seed, static_cast<int>(3 + seed / 8 % 200));
        const Program optimized = optimize(original);
        const size_t items = 1 + seed % 11;
        RandomMemory memory(seed, items);
        ASSERT_TRUE(run(original, allMachines().front(), memory.freshArguments(), items));
        const std::vector<uint32_t> expected = memory.output();

        for (const Settings& machine : allMachines()) {
            for (const Program* program : {&original, &optimized}) {
                if (program == &original && machine.backend == Backend::Jit) continue;
                ASSERT_TRUE(run(*program, machine, memory.freshArguments(), items));
                ASSERT_TRUE(sameWords(expected, memory.output()))
                    << "seed " << seed << " on " << nameOf(machine) << "\n"
                    << print(*program);
            }
        }
    }
}

}  // namespace
}  // namespace tessera::vm
