// Shaders and programs, which share one space of names and keep theirs for as long as they are in use.
#pragma once

#include <array>
#include <map>

#include "gl/objects/executable.h"
#include "gl/objects/name_table.h"

namespace tessera::gl {

struct ShaderOrProgram : Object {
    ShaderOrProgram(GLuint objectName, bool program) : Object(objectName), isProgram(program) {}

    const bool isProgram;
    // The programs that a shader is attached to, or the contexts in which a program is current.
    int users = 0;
    bool deletePending = false;
    std::string log;
};

struct Shader : ShaderOrProgram {
    Shader(GLuint shaderName, glsl::Stage shaderStage)
        : ShaderOrProgram(shaderName, false), stage(shaderStage) {}

    const glsl::Stage stage;
    std::string source;
    std::shared_ptr<const glsl::Shader> compiled;  // Null unless the last compilation succeeded.
};

struct Program : ShaderOrProgram {
    explicit Program(GLuint programName) : ShaderOrProgram(programName, true) {}

    Shader*& attached(glsl::Stage stage) { return shaders[static_cast<size_t>(stage)]; }
    // These two fail unless the last link succeeded.
    void requireLinked() const;
    const Executable& linkedExecutable() const;

    std::array<Shader*, 2> shaders{};
    std::map<std::string, int> attributeBindings;
    bool linked = false;
    bool validated = false;
    // From the last link that succeeded: a program that is in use goes on drawing after a failed one.
    std::unique_ptr<Executable> executable;
};

class ProgramTable {
public:
    GLuint createShader(glsl::Stage stage);
    GLuint createProgram();

    // Null for a name that is neither a shader nor a program.
    const std::shared_ptr<ShaderOrProgram>& find(GLuint name) const { return names_.find(name); }
    // These fail for a name that is not of the right kind.
    Shader& shader(GLuint name) const;
    Program& program(GLuint name) const;

    // An object stays alive from addUser() to removeUser(), so its users hold plain pointers.
    static void addUser(ShaderOrProgram& object) { ++object.users; }
    void removeUser(ShaderOrProgram& object);
    void deleteWhenUnused(ShaderOrProgram& object);

private:
    void collect(ShaderOrProgram& object);

    NameTable<ShaderOrProgram> names_;
};

}  // namespace tessera::gl
