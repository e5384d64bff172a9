// A shader is mostly one long chain, and a core looks only a hundred or so vector instructions ahead.
// Running vectors side by side fills its waits, at the price of spills, code size and compile time.
// The limits here were measured on Zen 5.
#include <algorithm>

#include "shader_vm/jit/interleave.h"
#include "shader_vm/jit/x86/target.h"

namespace tessera::vm::jit::x86 {
namespace {

constexpr int kShortKernel = 30;       // The core overlaps the items of a shorter one by itself.
constexpr int kMostWorkForFour = 800;  // Wider code would outgrow the cache of decoded instructions.
constexpr int kMostWorkForTwo = 2500;
constexpr int kManyLocals = 128;

}  // namespace

int chooseWidth(const Schedule& schedule, int localWords, Isa isa) {
    if (std::ssize(schedule.body) > 2 * kMostWorkForTwo) return 1;
    Schedule trial = schedule;
    const auto [work, elapsed] = interleaveChains(trial, 1, liveValueLimit(Isa::Avx512));
    const auto uses = [&](auto isWanted) {
        return std::any_of(schedule.body.begin(), schedule.body.end(),
                           [&](Id id) { return isWanted(schedule.code[id].op); });
    };
    const bool loops = uses([](Op op) { return op == Op::Loop; });

    if ((work < kShortKernel && !loops) || localWords > kManyLocals) return vectorsPerItem(isa);
    // A fetch waits longer than its timing says: on a branch, on a general register and on the cache.
    const bool fetches = uses(isGridFetch);
    if (work > kMostWorkForTwo || (3 * elapsed < 4 * work && !fetches)) return 1;
    if (work > kMostWorkForFour) return 2;
    if (loops) return 4;
    // The addresses of four items' quads are more than the general registers hold.
    const bool loadsQuads = uses([](Op op) { return op == Op::LoadQuads; });
    const bool waits = elapsed >= 2 * work;
    if (isa == Isa::Avx512) return (waits || fetches) && !loadsQuads ? 4 : 2;
    // With AVX2's few registers, four fetches' results spill.
    const bool gains = fetches ? elapsed > 3 * work : waits && !loadsQuads;
    return gains && work > 2 * kShortKernel ? 4 : 2;
}

}  // namespace tessera::vm::jit::x86
