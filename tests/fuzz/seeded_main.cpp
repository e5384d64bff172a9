// Stands in for libFuzzer, so that any compiler can run the targets as tests and replay their findings.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string_view>
#include <vector>

#include "fuzz/choices.h"

namespace {

void runRandomInput(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<uint8_t> input(100 + random() % 2000);
    for (uint8_t& byte : input) byte = static_cast<uint8_t>(random());
    // If this input is fatal, its seed is the last one on the screen.
    std::fprintf(stderr, "\r%u ", seed);
    LLVMFuzzerTestOneInput(input.data(), input.size());
}

bool runFile(const char* path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) return false;
    const std::vector<uint8_t> input(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(input.data(), input.size());
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    unsigned seed = 0;
    for (const char* argument : std::span(argv + 1, argc - 1)) {
        unsigned runs = 0;
        if (std::sscanf(argument, "-seed=%u", &seed) == 1) continue;
        if (std::sscanf(argument, "-runs=%u", &runs) == 1) {
            while (runs-- > 0) runRandomInput(seed++);
        } else if (!runFile(argument)) {
            std::fprintf(stderr, "cannot read %s\nusage: %s [-seed=N] [-runs=N] [FILE...]\n", argument,
                         argv[0]);
            return 2;
        }
    }
}
