// Errors and warnings. The first error ends a compile or a link, so no code has to cope with a broken tree.
#pragma once

#include <string>
#include <string_view>

#include "glsl/compiler.h"

namespace tessera::glsl {

struct Location {
    int source = 0;
    int line = 0;
    int column = 0;
};

// Thrown by fail(), and caught by compile() and link().
struct Error {
    std::string line;  // For the info log.
};

inline void appendTo(std::string& text, std::string_view part) { text += part; }
void appendTo(std::string& text, int number);
void appendTo(std::string& text, Location location);
void appendTo(std::string& text, Stage stage);

template <typename... Parts>
std::string concatenate(const Parts&... parts) {
    std::string text;
    (appendTo(text, parts), ...);
    return text;
}

// Kept out of line, so that the recursive functions that call it have small frames.
template <typename... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void fail(Location location, Parts... parts) {
    throw Error{concatenate(location, ": error: ", parts..., "\n")};
}

template <typename... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void failToLink(Parts... parts) {
    throw Error{concatenate("error: ", parts..., "\n")};
}

// Fails if `count` is above `limit`. `what` names the things counted.
inline void checkLimit(Location location, size_t count, int limit, const char* what) {
    if (count > static_cast<size_t>(limit)) fail(location, "the limit of ", limit, " ", what, " is exceeded");
}

// Counts one level of recursion for as long as it lives.
class NestingGuard {
public:
    NestingGuard(int& depth, Location location, int limit, const char* what) : depth_(depth) {
        checkLimit(location, depth + 1, limit, what);
        ++depth_;
    }
    ~NestingGuard() { --depth_; }
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;

private:
    int& depth_;
};

class Warnings {
public:
    void add(Location location, std::string_view message);
    const std::string& text() const { return text_; }

private:
    std::string text_;
    int count_ = 0;
};

}  // namespace tessera::glsl
