// Shader objects.
#include "base/float_mode.h"
#include "gl/api/entry.h"
#include "gl/inspect/process_state.h"

namespace tessera::gl::api {
namespace {

constexpr Token<glsl::Stage> kStages[] = {
    {GL_VERTEX_SHADER, glsl::Stage::Vertex},
    {GL_FRAGMENT_SHADER, glsl::Stage::Fragment},
};

std::string joinSources(std::span<const GLchar* const> strings, const GLint* lengths) {
    std::string source;
    for (size_t i = 0; i < strings.size(); ++i) {
        requirePointer("one of the strings", strings[i]);
        std::string_view piece =
            lengths && lengths[i] >= 0 ? std::string_view(strings[i], lengths[i]) : strings[i];
        // Programs often count the final NUL.
        while (piece.ends_with('\0')) piece.remove_suffix(1);
        source += piece;
    }
    return source;
}

// The compiler runs with the share group unlocked, so that a loading thread does not hold up a drawing one.
void compileShader(Context& context, GLuint name) {
    std::unique_lock lock(context.shared->mutex);
    Shader& shader = context.shared->programs.shader(name);
    const std::shared_ptr<ShaderOrProgram> keptAlive = context.shared->programs.find(name);
    const std::string source = shader.source;
    lock.unlock();

    const glsl::CompileResult result = [&] {
        const ScopedFloatMode floatMode;
        const raster::Stopwatch stopwatch(&inspect::glslNanoseconds);
        return glsl::compile(shader.stage, source);
    }();

    lock.lock();
    shader.log = result.log;
    shader.compiled = result.shader;
    lock.unlock();
    context.reportCompilerLog(shader.stage == glsl::Stage::Vertex ? "vertex shader" : "fragment shader", name,
                              result.shader != nullptr, result.log);
}

GLint queryShader(const Shader& shader, GLenum pname) {
    switch (pname) {
        case GL_SHADER_TYPE: return static_cast<GLint>(tokenOf(kStages, shader.stage));
        case GL_DELETE_STATUS: return shader.deletePending;
        case GL_COMPILE_STATUS: return shader.compiled != nullptr;
        case GL_INFO_LOG_LENGTH: return queriedLength(shader.log);
        case GL_SHADER_SOURCE_LENGTH: return queriedLength(shader.source);
        default: failEnum("pname", pname);
    }
}

}  // namespace

GLuint glCreateShader(GLenum type) noexcept {
    return enterShared([&](Context& context) {
        return context.shared->programs.createShader(parse(kStages, type, "type"));
    });
}

void glDeleteShader(GLuint shader) noexcept {
    enterShared([&](Context& context) {
        ProgramTable& table = context.shared->programs;
        if (shader != 0) table.deleteWhenUnused(table.shader(shader));
    });
}

GLboolean glIsShader(GLuint shader) noexcept {
    return enterShared([&](Context& context) {
        const auto& object = context.shared->programs.find(shader);
        return object && !object->isProgram;
    });
}

void glShaderSource(GLuint shader, GLsizei count, const GLchar* const* string, const GLint* length) noexcept {
    enterShared([&](Context& context) {
        Shader& object = context.shared->programs.shader(shader);
        object.source = joinSources(arrayArgument("count", count, string), length);
    });
}

void glCompileShader(GLuint shader) noexcept {
    enter([&](Context& context) { compileShader(context, shader); });
}

void glShaderBinary(GLsizei count, const GLuint* /*shaders*/, GLenum binaryFormat, const void* /*binary*/,
                    GLsizei length) noexcept {
    enter([&](Context&) {
        requireNotNegative("count", count);
        requireNotNegative("length", length);
        fail(GL_INVALID_ENUM, "binaryFormat is 0x%04X, but there are no shader binary formats", binaryFormat);
    });
}

// The compiler holds nothing between calls.
void glReleaseShaderCompiler() noexcept {}

void glGetShaderiv(GLuint shader, GLenum pname, GLint* params) noexcept {
    enterShared([&](Context& context) {
        storeResult(params, queryShader(context.shared->programs.shader(shader), pname));
    });
}

void glGetShaderInfoLog(GLuint shader, GLsizei bufSize, GLsizei* length, GLchar* infoLog) noexcept {
    enterShared([&](Context& context) {
        returnString(context.shared->programs.shader(shader).log, bufSize, length, infoLog);
    });
}

void glGetShaderSource(GLuint shader, GLsizei bufSize, GLsizei* length, GLchar* source) noexcept {
    enterShared([&](Context& context) {
        returnString(context.shared->programs.shader(shader).source, bufSize, length, source);
    });
}

// Every precision is 32 bits wide.
void glGetShaderPrecisionFormat(GLenum shadertype, GLenum precisiontype, GLint* range,
                                GLint* precision) noexcept {
    enter([&](Context&) {
        parse(kStages, shadertype, "shadertype");
        requireOneOf("precisiontype", precisiontype,
                     {GL_LOW_FLOAT, GL_MEDIUM_FLOAT, GL_HIGH_FLOAT, GL_LOW_INT, GL_MEDIUM_INT, GL_HIGH_INT});
        const bool isFloat = precisiontype <= GL_HIGH_FLOAT;
        if (range) {
            range[0] = isFloat ? 127 : 31;
            range[1] = isFloat ? 127 : 30;
        }
        storeResult(precision, isFloat ? 23 : 0);
    });
}

}  // namespace tessera::gl::api
