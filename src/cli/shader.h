// `tessera shader`: compiles and links shaders with the driver's own compiler.
#pragma once

#include <string>
#include <vector>

namespace tessera::cli {

struct ShaderOptions {
    std::vector<std::string> files;  // Their names give their stages.
    std::vector<std::string> vertexFiles;
    std::vector<std::string> fragmentFiles;
    bool printIr = false;
};

// Returns whether all compiled and linked. Throws std::runtime_error for a file that cannot be used.
bool checkShaders(const ShaderOptions& options);

}  // namespace tessera::cli
