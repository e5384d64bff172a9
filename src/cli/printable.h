#pragma once

#include <string>
#include <string_view>

namespace tessera::cli {

// Text from a program or a file, made safe for a terminal: bytes that are not UTF-8 become U+FFFD, and
// control characters other than those in `allowed` are written out as escapes.
std::string printable(std::string_view text, std::string_view allowed = "");

}  // namespace tessera::cli
