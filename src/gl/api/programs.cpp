// Program objects: attaching, linking, using, and asking what they hold.
#include <algorithm>

#include "base/float_mode.h"
#include "gl/api/entry.h"
#include "gl/inspect/process_state.h"

namespace tessera::gl::api {
namespace {

// A copy of all that a link reads, so that it can run with the share group unlocked.
struct LinkInput {
    std::shared_ptr<const glsl::Shader> vertex;
    std::shared_ptr<const glsl::Shader> fragment;
    std::map<std::string, int> attributeBindings;
};

LinkInput linkInputOf(Program& program) {
    const auto compiled = [&](glsl::Stage stage) {
        const Shader* shader = program.attached(stage);
        return shader ? shader->compiled : nullptr;
    };
    return {compiled(glsl::Stage::Vertex), compiled(glsl::Stage::Fragment), program.attributeBindings};
}

// Null if the link fails.
std::unique_ptr<Executable> link(const LinkInput& input, std::string& log) {
    if (!input.vertex) log += "error: no vertex shader that has compiled is attached\n";
    if (!input.fragment) log += "error: no fragment shader that has compiled is attached\n";
    if (!input.vertex || !input.fragment) return nullptr;

    const ScopedFloatMode floatMode;
    const raster::Stopwatch stopwatch(&inspect::glslNanoseconds);
    glsl::LinkResult result = glsl::link(*input.vertex, *input.fragment, input.attributeBindings);
    log = std::move(result.log);
    return result.program ? std::make_unique<Executable>(std::move(*result.program)) : nullptr;
}

void linkProgram(Context& context, GLuint name) {
    std::unique_lock lock(context.shared->mutex);
    Program& program = context.shared->programs.program(name);
    const std::shared_ptr<ShaderOrProgram> keptAlive = context.shared->programs.find(name);
    const LinkInput input = linkInputOf(program);
    lock.unlock();

    std::string log;
    std::unique_ptr<Executable> executable = link(input, log);
    const bool linked = executable != nullptr;

    lock.lock();
    program.log = log;
    program.linked = linked;
    program.validated = false;
    if (linked) program.executable = std::move(executable);
    lock.unlock();
    context.reportCompilerLog("program", name, linked, log);
}

std::span<const glsl::Attribute> activeAttributes(const Program& program) {
    return program.linked ? program.executable->attributes() : std::span<const glsl::Attribute>();
}

std::span<const glsl::Uniform> activeUniforms(const Program& program) {
    return program.linked ? program.executable->uniforms() : std::span<const glsl::Uniform>();
}

std::string reportedName(const glsl::Attribute& attribute) { return attribute.name; }
std::string reportedName(const glsl::Uniform& uniform) {
    return uniform.isArray ? uniform.name + "[0]" : uniform.name;
}

template <typename Variable>
GLint longestName(std::span<const Variable> variables) {
    GLint longest = 0;
    for (const Variable& variable : variables)
        longest = std::max(longest, queriedLength(reportedName(variable)));
    return longest;
}

template <typename Variable>
const Variable& describeVariable(std::span<const Variable> variables, GLuint index, GLsizei capacity,
                                 GLsizei* length, GLenum* type, GLchar* name) {
    if (index >= variables.size())
        fail(GL_INVALID_VALUE, "index is %u, but %zu are active", index, variables.size());
    const Variable& variable = variables[index];
    returnString(reportedName(variable), capacity, length, name);
    storeResult(type, tokenOf(variable.type));
    return variable;
}

GLint queryProgram(const Program& program, GLenum pname) {
    switch (pname) {
        case GL_DELETE_STATUS: return program.deletePending;
        case GL_LINK_STATUS: return program.linked;
        case GL_VALIDATE_STATUS: return program.validated;
        case GL_INFO_LOG_LENGTH: return queriedLength(program.log);
        case GL_ATTACHED_SHADERS: return (program.shaders[0] ? 1 : 0) + (program.shaders[1] ? 1 : 0);
        case GL_ACTIVE_ATTRIBUTES: return static_cast<GLint>(activeAttributes(program).size());
        case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: return longestName(activeAttributes(program));
        case GL_ACTIVE_UNIFORMS: return static_cast<GLint>(activeUniforms(program).size());
        case GL_ACTIVE_UNIFORM_MAX_LENGTH: return longestName(activeUniforms(program));
        default: failEnum("pname", pname);
    }
}

GLint findLocation(GLuint program, const GLchar* name, GLint (Executable::*locate)(std::string_view) const,
                   const char* call = __builtin_FUNCTION()) {
    const auto body = [&](Context& context) -> std::optional<GLint> {
        const Executable& executable = context.shared->programs.program(program).linkedExecutable();
        return name ? (executable.*locate)(name) : -1;
    };
    return enterShared(body, call).value_or(-1);
}

}  // namespace

GLuint glCreateProgram() noexcept {
    return enterShared([](Context& context) { return context.shared->programs.createProgram(); });
}

void glDeleteProgram(GLuint program) noexcept {
    enterShared([&](Context& context) {
        ProgramTable& table = context.shared->programs;
        if (program != 0) table.deleteWhenUnused(table.program(program));
    });
}

GLboolean glIsProgram(GLuint program) noexcept {
    return enterShared([&](Context& context) {
        const auto& object = context.shared->programs.find(program);
        return object && object->isProgram;
    });
}

void glAttachShader(GLuint program, GLuint shader) noexcept {
    enterShared([&](Context& context) {
        Program& owner = context.shared->programs.program(program);
        Shader& added = context.shared->programs.shader(shader);
        Shader*& place = owner.attached(added.stage);
        if (place)
            fail(GL_INVALID_OPERATION, "program %u already has shader %u for that stage", program,
                 place->name);
        place = &added;
        ProgramTable::addUser(added);
    });
}

void glDetachShader(GLuint program, GLuint shader) noexcept {
    enterShared([&](Context& context) {
        Program& owner = context.shared->programs.program(program);
        Shader& removed = context.shared->programs.shader(shader);
        Shader*& place = owner.attached(removed.stage);
        if (place != &removed)
            fail(GL_INVALID_OPERATION, "shader %u is not attached to program %u", shader, program);
        place = nullptr;
        context.shared->programs.removeUser(removed);
    });
}

void glBindAttribLocation(GLuint program, GLuint index, const GLchar* name) noexcept {
    enterShared([&](Context& context) {
        Program& object = context.shared->programs.program(program);
        requireInRange("index", index, 0, kMaxAttributes - 1);
        requirePointer("name", name);
        if (std::string_view(name).starts_with("gl_")) fail(GL_INVALID_OPERATION, "name starts with \"gl_\"");
        object.attributeBindings[name] = static_cast<int>(index);
    });
}

void glLinkProgram(GLuint program) noexcept {
    enter([&](Context& context) { linkProgram(context, program); });
}

void glValidateProgram(GLuint program) noexcept {
    enterShared([&](Context& context) {
        Program& object = context.shared->programs.program(program);
        object.validated = object.linked && !object.executable->samplersConflict();
        if (object.linked) {
            object.log =
                object.validated ? "" : "error: samplers of different types use the same texture unit\n";
        } else if (object.log.empty()) {
            object.log = "error: the program has not been linked\n";
        }
    });
}

void glUseProgram(GLuint program) noexcept {
    enterShared([&](Context& context) {
        ProgramTable& table = context.shared->programs;
        Program* next = program ? &table.program(program) : nullptr;
        if (next) {
            next->requireLinked();
            ProgramTable::addUser(*next);
        }
        if (Program* previous = std::exchange(context.program, next)) table.removeUser(*previous);
    });
}

void glGetProgramiv(GLuint program, GLenum pname, GLint* params) noexcept {
    enterShared([&](Context& context) {
        storeResult(params, queryProgram(context.shared->programs.program(program), pname));
    });
}

void glGetProgramInfoLog(GLuint program, GLsizei bufSize, GLsizei* length, GLchar* infoLog) noexcept {
    enterShared([&](Context& context) {
        returnString(context.shared->programs.program(program).log, bufSize, length, infoLog);
    });
}

void glGetAttachedShaders(GLuint program, GLsizei maxCount, GLsizei* count, GLuint* shaders) noexcept {
    enterShared([&](Context& context) {
        const Program& object = context.shared->programs.program(program);
        requireNotNegative("maxCount", maxCount);
        GLsizei written = 0;
        for (const Shader* shader : object.shaders) {
            if (shader && shaders && written < maxCount) shaders[written++] = shader->name;
        }
        storeResult(count, written);
    });
}

void glGetActiveAttrib(GLuint program, GLuint index, GLsizei bufSize, GLsizei* length, GLint* size,
                       GLenum* type, GLchar* name) noexcept {
    enterShared([&](Context& context) {
        const auto attributes = activeAttributes(context.shared->programs.program(program));
        describeVariable(attributes, index, bufSize, length, type, name);
        storeResult(size, 1);
    });
}

void glGetActiveUniform(GLuint program, GLuint index, GLsizei bufSize, GLsizei* length, GLint* size,
                        GLenum* type, GLchar* name) noexcept {
    enterShared([&](Context& context) {
        const auto uniforms = activeUniforms(context.shared->programs.program(program));
        storeResult(size, describeVariable(uniforms, index, bufSize, length, type, name).elements);
    });
}

GLint glGetAttribLocation(GLuint program, const GLchar* name) noexcept {
    return findLocation(program, name, &Executable::attributeLocation);
}

GLint glGetUniformLocation(GLuint program, const GLchar* name) noexcept {
    return findLocation(program, name, &Executable::uniformLocation);
}

}  // namespace tessera::gl::api
