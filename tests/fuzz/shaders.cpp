// Runs a random valid shader on every back end and instruction set, and demands the bits of its unoptimized
// form: no identity applied, no integer known, and hence no loop unrolled, on the portable interpreter.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "fuzz/random_shader.h"
#include "glsl/harness.h"
#include "shader_vm/graph.h"
#include "shader_vm/machines.h"

namespace tessera::fuzz {
namespace {

bool optimizing = true;

}  // namespace

// The linker sends the driver's calls of vm::simplify through here, so that the driver needs no switch.
vm::Id realSimplify(vm::Graph& graph, vm::Instruction& instruction) asm("__real_" TESSERA_SIMPLIFY);
vm::Id wrapSimplify(vm::Graph& graph, vm::Instruction& instruction) asm("__wrap_" TESSERA_SIMPLIFY);

vm::Id wrapSimplify(vm::Graph& graph, vm::Instruction& instruction) {
    // The language itself needs constant expressions folded.
    const auto arguments = instruction.arguments();
    const bool folds =
        std::all_of(arguments.begin(), arguments.end(), [&](vm::Id id) { return graph.isConstant(id); });
    return optimizing || folds ? realSimplify(graph, instruction) : vm::kNoId;
}

namespace {

using glsl::test::Outputs;
using glsl::test::Runner;

std::vector<float> randomData(Choices& in) {
    std::vector<float> data(32);
    for (float& value : data) {
        value = in.oneIn(16) ? in.from({0.f, -0.f, 1e30f, -1e-30f, INFINITY, NAN})
                             : static_cast<float>(in.below(256) - 100) / 24;
    }
    return data;
}

Runner prepare(const std::string& source, const std::vector<float>& data) {
    Runner runner(source);
    for (const glsl::Uniform& uniform : runner.program().uniforms)
        if (uniform.name == "data") runner.setUniform("data", data);
    return runner;
}

// A discarded fragment has no colour, and one NaN is as good as another.
std::array<uint32_t, 5> resultOf(const Outputs& outputs, int lane) {
    if (outputs.has(shader::Output::Discarded) && outputs.at(shader::Output::Discarded, 0, lane) != 0)
        return {};
    std::array<uint32_t, 5> words{0, 0, 0, 0, 1};
    const glsl::test::Vec4 color = outputs.color(lane);
    std::transform(color.begin(), color.end(), words.begin(),
                   [](float value) { return std::bit_cast<uint32_t>(std::isnan(value) ? NAN : value); });
    return words;
}

void compare(const Outputs& expected, const Outputs& actual, const Settings& machine,
             const std::string& source) {
    for (int lane = 0; lane < vm::kLanes; ++lane) {
        const auto want = resultOf(expected, lane);
        const auto got = resultOf(actual, lane);
        if (want == got && actual.finished) continue;
        std::fprintf(stderr, "%s\n%s, lane %d:\n", source.c_str(), vm::nameOf(machine).c_str(), lane);
        for (size_t i = 0; i < want.size(); ++i) std::fprintf(stderr, "  %08x, not %08x\n", got[i], want[i]);
        std::abort();
    }
}

void check(Choices in) {
    const std::vector<float> data = randomData(in);
    const std::string source = randomShader(in);
    const std::vector<Settings> machines = vm::allMachines();

    optimizing = false;
    const Outputs expected =
        prepare("#define N(x) (zero + x)\n" + source, data).runFragmentOn(machines.front());
    optimizing = true;
    if (!expected.finished) return;

    const Runner optimized = prepare("#define N(x) (x)\n" + source, data);
    for (const Settings& machine : machines)
        compare(expected, optimized.runFragmentOn(machine), machine, source);
}

}  // namespace
}  // namespace tessera::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    tessera::fuzz::check(tessera::fuzz::Choices({data, size}));
    return 0;
}
