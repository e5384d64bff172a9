#include "toolkit/program.h"

#include <array>
#include <stdexcept>

namespace toolkit {
namespace {

constexpr std::array<const char*, kAttributeCount> kAttributeNames = {"position", "normal", "texCoord",
                                                                      "color", "tangent"};

// Shaders and programs report their status and log through functions of the same shape.
void requireStatus(GLuint object, GLenum status, PFNGLGETSHADERIVPROC query,
                   PFNGLGETSHADERINFOLOGPROC getLog) {
    GLint succeeded = GL_FALSE;
    query(object, status, &succeeded);
    if (succeeded) return;
    std::array<char, 4096> log{};
    getLog(object, log.size(), nullptr, log.data());
    throw std::runtime_error(std::string("the driver refused a shader:\n") + log.data());
}

void attachShader(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    requireStatus(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

void setFloatArray(Attribute attribute, int size, size_t stride, const void* data) {
    glVertexAttribPointer(attribute, size, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride), data);
    glEnableVertexAttribArray(attribute);
}

void setUniform(GLint location, int value) { glUniform1i(location, value); }
void setUniform(GLint location, float value) { glUniform1f(location, value); }
void setUniform(GLint location, const vec2& value) { glUniform2fv(location, 1, &value.x); }
void setUniform(GLint location, const vec3& value) { glUniform3fv(location, 1, &value.x); }
void setUniform(GLint location, const vec4& value) { glUniform4fv(location, 1, &value.x); }
void setUniform(GLint location, const mat4& value) { setUniform(location, std::span(&value, 1)); }

void setUniform(GLint location, std::span<const vec3> values) {
    glUniform3fv(location, static_cast<GLsizei>(values.size()), &values[0].x);
}

void setUniform(GLint location, std::span<const mat4> values) {
    glUniformMatrix4fv(location, static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
}

Program::Program(const std::string& vertexSource, const std::string& fragmentSource)
    : name_(glCreateProgram()) {
    attachShader(name_, GL_VERTEX_SHADER, vertexSource);
    attachShader(name_, GL_FRAGMENT_SHADER, fragmentSource);
    for (GLuint attribute = 0; attribute < kAttributeCount; attribute++)
        glBindAttribLocation(name_, attribute, kAttributeNames[attribute]);
    glLinkProgram(name_);
    requireStatus(name_, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
    use();
}

}  // namespace toolkit
