#include "base/text.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace tessera {

std::string formatted(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char* text = nullptr;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) throw std::bad_alloc();
    return std::unique_ptr<char, void (*)(void*)>(text, std::free).get();
}

std::string counted(uint64_t count, const char* noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace tessera
