#include "shader.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/float_mode.h"
#include "compiler_log.h"
#include "glsl/compiler.h"
#include "ir_listing.h"
#include "printable.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;
using glsl::Stage;

// Far beyond what the compiler takes, so this only keeps a device or a video from filling memory.
constexpr size_t kMaxFileBytes = size_t{16} << 20;

struct ShaderFile {
    std::string path;
    Stage stage;
    std::string source;
    std::shared_ptr<const glsl::Shader> compiled;
};

fs::path withoutGlsl(fs::path path) { return path.extension() == ".glsl" ? path.replace_extension() : path; }

// What the two files of a pair have in common.
fs::path stemOf(const std::string& path) { return withoutGlsl(path).replace_extension(); }

Stage stageOf(const std::string& path) {
    std::string extension = withoutGlsl(path).extension();
    for (char& letter : extension)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (extension == ".vert" || extension == ".vs" || extension == ".vsh") return Stage::Vertex;
    if (extension == ".frag" || extension == ".fs" || extension == ".fsh") return Stage::Fragment;
    throw std::runtime_error("cannot tell the stage of " + path +
                             ": end its name with .vert or .frag, or put --vertex or --fragment before it");
}

std::string readFile(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string source;
    for (std::array<char, 4096> piece; file && source.size() <= kMaxFileBytes;)
        source.append(piece.data(), file.read(piece.data(), piece.size()).gcount());
    if (source.size() > kMaxFileBytes) throw std::runtime_error(path + " is larger than 16 MB");
    if (!file.eof()) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
    return source;
}

std::vector<ShaderFile> readFiles(const ShaderOptions& options) {
    std::vector<ShaderFile> files;
    for (const std::string& path : options.files) {
        std::string source = readFile(path);
        files.push_back({path, stageOf(path), std::move(source)});
    }
    for (const std::string& path : options.vertexFiles)
        files.push_back({path, Stage::Vertex, readFile(path)});
    for (const std::string& path : options.fragmentFiles)
        files.push_back({path, Stage::Fragment, readFile(path)});
    return files;
}

bool compile(ShaderFile& file) {
    const glsl::CompileResult result = glsl::compile(file.stage, file.source);
    file.compiled = result.shader;
    // The compiler's columns do not count a byte-order mark.
    const std::string text = file.source.substr(file.source.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::fputs(annotateLog(file.path, text, result.log).c_str(), stderr);
    return file.compiled != nullptr;
}

bool link(const ShaderFile& vertex, const ShaderFile& fragment, bool printIr) {
    const glsl::LinkResult result = glsl::link(*vertex.compiled, *fragment.compiled, {});
    const std::string pair = vertex.path + " + " + fragment.path;
    std::fputs(annotateLog(pair, "", result.log).c_str(), stderr);
    if (!result.program) return false;
    std::printf("%s: linked\n", printable(pair).c_str());
    if (printIr) std::fputs(listIr(*result.program).c_str(), stdout);
    return true;
}

// A stage's only file goes with every file of the other. Otherwise files pair up by name.
bool arePartners(const ShaderFile& a, const ShaderFile& b, const std::vector<ShaderFile>& files) {
    const auto isAlone = [&](Stage stage) {
        return std::count_if(files.begin(), files.end(),
                             [&](const ShaderFile& file) { return file.stage == stage; }) == 1;
    };
    return a.stage != b.stage && (isAlone(a.stage) || isAlone(b.stage) || stemOf(a.path) == stemOf(b.path));
}

}  // namespace

bool checkShaders(const ShaderOptions& options) {
    std::vector<ShaderFile> files = readFiles(options);
    if (files.empty()) throw std::runtime_error("shader needs at least one FILE");
    const ScopedFloatMode floatMode;
    bool succeeded = true;
    for (ShaderFile& file : files) succeeded &= compile(file);
    for (const ShaderFile& file : files) {
        if (!file.compiled) continue;
        bool hasPartner = false;
        for (const ShaderFile& other : files) {
            if (!other.compiled || !arePartners(file, other, files)) continue;
            hasPartner = true;
            if (file.stage == Stage::Vertex) succeeded &= link(file, other, options.printIr);
        }
        if (hasPartner) continue;
        std::printf("%s: compiled, but not linked%s\n", printable(file.path).c_str(),
                    options.printIr ? "; the IR comes of linking a vertex and a fragment shader" : "");
    }
    return succeeded;
}

}  // namespace tessera::cli
