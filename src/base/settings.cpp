#include "base/settings.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <string_view>

#include "base/cpu.h"

namespace tessera {
namespace {

constexpr int kMaxThreads = 256;
constexpr std::array<std::string_view, 2> kBackendNames{"interpreter", "jit"};
constexpr std::array<std::string_view, 3> kIsaNames{"portable", "avx2", "avx512"};

std::string_view environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value ? value : "";
}

void reportIgnored(const char* variable, const char* reason) {
    std::string value(environment(variable));
    std::replace_if(
        value.begin(), value.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    std::fprintf(stderr, "tessera: ignoring %s=%s: %s\n", variable, value.c_str(), reason);
}

template <typename Enum>
std::optional<Enum> readChoice(const char* variable, std::span<const std::string_view> names,
                               const char* expected) {
    const std::string_view value = environment(variable);
    const auto found = std::find(names.begin(), names.end(), value);
    if (found != names.end()) return static_cast<Enum>(found - names.begin());
    if (!value.empty()) reportIgnored(variable, expected);
    return {};
}

Isa readIsa() {
    const auto wanted = readChoice<Isa>("TESSERA_ISA", kIsaNames, "expected avx512, avx2 or portable");
    if (wanted > bestIsa()) reportIgnored("TESSERA_ISA", "this CPU lacks that instruction set");
    return std::min(wanted.value_or(bestIsa()), bestIsa());
}

Backend readBackend(Isa isa) {
    const auto wanted = readChoice<Backend>("TESSERA_BACKEND", kBackendNames, "expected jit or interpreter");
    if (isa != Isa::Portable) return wanted.value_or(Backend::Jit);
    if (wanted == Backend::Jit) reportIgnored("TESSERA_BACKEND", "the JIT needs AVX2 or AVX-512");
    return Backend::Interpreter;
}

int readThreads() {
    const std::string_view value = environment("TESSERA_THREADS");
    int threads = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), threads);
    if (error == std::errc{} && end == value.end() && threads >= 1 && threads <= kMaxThreads) return threads;
    if (!value.empty()) reportIgnored("TESSERA_THREADS", "expected a number from 1 to 256");
    return std::min(usableCpus(), kMaxThreads);
}

Settings readSettings() {
    const Isa isa = readIsa();
    return {readBackend(isa), isa, readThreads()};
}

}  // namespace

Isa bestIsa() {
#if defined(__x86_64__)
    // Highway compiles its targets with AES and CLMUL allowed too, but nothing here uses them.
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (avx2) return avx512 ? Isa::Avx512 : Isa::Avx2;
#endif
    return Isa::Portable;
}

const Settings& settings() {
    static const Settings chosen = readSettings();
    return chosen;
}

std::string describe(const Settings& settings) {
    constexpr std::array<const char*, 3> kIsaTitles{"portable", "AVX2", "AVX-512"};
    return std::string(settings.backend == Backend::Jit ? "JIT, " : "interpreter, ") +
           kIsaTitles[static_cast<int>(settings.isa)] + ", " + std::to_string(settings.threads) +
           (settings.threads == 1 ? " thread" : " threads");
}

}  // namespace tessera
