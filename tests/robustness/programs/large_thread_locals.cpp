// The C library takes a program's thread-local variables out of the stack of every thread, workers included.
#include <array>
#include <cstdlib>

#include "robustness/scene/scene.h"

[[gnu::used]] thread_local std::array<char, 500 << 10> scratch;

int main() {
    setenv("TESSERA_THREADS", "4", 1);
    const auto first = tessera::test::drawSceneInNewContext();
    for (int round = 0; round < 10; ++round)
        if (tessera::test::drawSceneInNewContext() != first) return 1;
}
