// A linked shader program. Like every GL object here, it lives as long as its context.
#pragma once

#include <GLES2/gl2.h>

#include <span>
#include <string>

#include "toolkit/math.h"

namespace toolkit {

// The locations of the attributes named position, normal, texCoord, color and tangent in any program.
enum Attribute : GLuint { kPosition, kNormal, kTexCoord, kColor, kTangent, kAttributeCount };

// Enables an attribute of `size` floats. `data` is a client pointer, or an offset in the bound buffer.
void setFloatArray(Attribute attribute, int size, size_t stride, const void* data);

void setUniform(GLint location, int value);
void setUniform(GLint location, float value);
void setUniform(GLint location, const vec2& value);
void setUniform(GLint location, const vec3& value);
void setUniform(GLint location, const vec4& value);
void setUniform(GLint location, const mat4& value);
void setUniform(GLint location, std::span<const vec3> values);
void setUniform(GLint location, std::span<const mat4> values);

class Program {
public:
    // Leaves the program in use. Throws std::runtime_error with the info log.
    Program(const std::string& vertexSource, const std::string& fragmentSource);

    GLuint name() const { return name_; }
    GLint location(const char* uniform) const { return glGetUniformLocation(name_, uniform); }
    void use() const { glUseProgram(name_); }

    // The program must be in use.
    template <typename T>
    void set(const char* uniform, const T& value) const {
        setUniform(location(uniform), value);
    }

private:
    GLuint name_;
};

}  // namespace toolkit
