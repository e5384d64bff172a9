#pragma once

#include <cstdint>
#include <string>

namespace tessera {

// printf, into a string. Throws std::bad_alloc.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

// "1 triangle", or "840 triangles".
std::string counted(uint64_t count, const char* noun);

}  // namespace tessera
