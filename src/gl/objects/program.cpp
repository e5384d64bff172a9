#include "gl/objects/program.h"

#include "gl/error.h"

namespace tessera::gl {

void Program::requireLinked() const {
    if (!linked) fail(GL_INVALID_OPERATION, "program %u has not been linked successfully", name);
}

const Executable& Program::linkedExecutable() const {
    requireLinked();
    return *executable;
}

GLuint ProgramTable::createShader(glsl::Stage stage) {
    return names_.findOrCreate<Shader>(names_.reserve(), stage)->name;
}

GLuint ProgramTable::createProgram() { return names_.findOrCreate<Program>(names_.reserve())->name; }

Shader& ProgramTable::shader(GLuint name) const {
    ShaderOrProgram* object = find(name).get();
    if (!object) fail(GL_INVALID_VALUE, "shader %u does not exist", name);
    if (object->isProgram) fail(GL_INVALID_OPERATION, "shader %u is the name of a program", name);
    return static_cast<Shader&>(*object);
}

Program& ProgramTable::program(GLuint name) const {
    ShaderOrProgram* object = find(name).get();
    if (!object) fail(GL_INVALID_VALUE, "program %u does not exist", name);
    if (!object->isProgram) fail(GL_INVALID_OPERATION, "program %u is the name of a shader", name);
    return static_cast<Program&>(*object);
}

void ProgramTable::removeUser(ShaderOrProgram& object) {
    --object.users;
    collect(object);
}

void ProgramTable::deleteWhenUnused(ShaderOrProgram& object) {
    object.deletePending = true;
    collect(object);
}

void ProgramTable::collect(ShaderOrProgram& object) {
    if (!object.deletePending || object.users > 0) return;
    if (object.isProgram) {
        for (Shader* attached : static_cast<Program&>(object).shaders) {
            if (attached) removeUser(*attached);
        }
    }
    names_.release(object.name);
}

}  // namespace tessera::gl
