// How this process renders: chosen once, from the CPU and the TESSERA_* environment variables.
// No setting changes a pixel.
#pragma once

#include <cstdint>
#include <string>

namespace tessera {

enum class Backend : uint8_t { Interpreter, Jit };

// Instruction sets, each a superset of the one before. Portable is the compiler's baseline.
enum class Isa : uint8_t { Portable, Avx2, Avx512 };

struct Settings {
    Backend backend = Backend::Interpreter;
    Isa isa = Isa::Portable;
    int threads = 1;  // Counts the calling thread, which works while it waits.
};

// The widest instruction set that this CPU and its operating system support.
Isa bestIsa();

// The process's settings. The first call reads the environment and reports bad values on stderr.
const Settings& settings();

// For example "JIT, AVX-512, 2 threads".
std::string describe(const Settings& settings);

}  // namespace tessera
