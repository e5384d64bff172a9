#pragma once

#include <string>

namespace tessera::cli {

// The compiler's log as editors and terminals like it: "FILE:LINE:COLUMN: error: ...", then the line of
// `source` with a mark under that column.
std::string annotateLog(const std::string& path, const std::string& source, const std::string& log);

}  // namespace tessera::cli
