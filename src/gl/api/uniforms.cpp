// Setting and reading the values of uniforms.
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "base/float_mode.h"
#include "gl/api/entry.h"
#include "gl/api/state_value.h"

namespace tessera::gl::api {
namespace {

using glsl::BasicType;

// What one of the glUniform calls passes.
struct UniformValues {
    glsl::VariableType type;
    GLsizei count;
    const void* data;
    bool transposed = false;
};

const Executable::Location& locationIn(const Executable& executable, GLint location) {
    const Executable::Location* found = executable.findLocation(location);
    if (!found) fail(GL_INVALID_OPERATION, "location %d is not a uniform of the program", location);
    return *found;
}

// For a location that exists. An array has one for each element.
const char* nameAt(const Executable& executable, GLint location) {
    const glsl::Uniform* uniform = executable.uniforms().data();
    for (; location >= uniform->elements; ++uniform) location -= uniform->elements;
    return uniform->name.c_str();
}

bool accepts(glsl::VariableType uniform, glsl::VariableType given) {
    if (uniform.rows != given.rows || uniform.columns != given.columns) return false;
    if (isSampler(uniform.basic)) return given.basic == BasicType::Int;
    return uniform.basic == given.basic || uniform.basic == BasicType::Bool;
}

void setBooleans(Executable& executable, int offset, const UniformValues& values, int words) {
    const uint32_t significantBits = values.type.basic == BasicType::Float ? 0x7fffffff : 0xffffffff;
    for (int i = 0; i < words; ++i) {
        uint32_t word = 0;
        std::memcpy(&word, static_cast<const uint32_t*>(values.data) + i, sizeof word);
        word = (word & significantBits) != 0;
        executable.setWords(offset + i, &word, 1);
    }
}

void setSamplers(Executable& executable, int first, std::span<const GLint> units) {
    for (const GLint unit : units) requireInRange("a sampler's texture unit", unit, 0, kTextureUnits - 1);
    executable.setSamplerUnits(first, units);
}

void writeUniform(Context& context, GLint location, const UniformValues& values) {
    requireNotNegative("count", values.count);
    if (values.transposed) fail(GL_INVALID_VALUE, "transpose is not GL_FALSE");
    if (!context.program) fail(GL_INVALID_OPERATION, "no program is in use");
    if (location == -1) return;

    const auto lock = context.lockShared();
    Executable& executable = *context.program->executable;
    const Executable::Location& uniform = locationIn(executable, location);
    if (!accepts(uniform.type, values.type)) {
        fail(GL_INVALID_OPERATION, "uniform '%.80s' has type 0x%04X, which this call does not set",
             nameAt(executable, location), tokenOf(uniform.type));
    }
    if (values.count > 1 && !uniform.inArray) {
        fail(GL_INVALID_OPERATION, "count is %d, but uniform '%.80s' is no array", values.count,
             nameAt(executable, location));
    }
    if (values.count == 0) return;
    requirePointer("value", values.data);

    const int words = std::min(values.count, uniform.elementsLeft) * uniform.components();
    if (isSampler(uniform.type.basic)) {
        setSamplers(executable, uniform.offset, std::span(static_cast<const GLint*>(values.data), words));
    } else if (uniform.type.basic == BasicType::Bool) {
        setBooleans(executable, uniform.offset, values, words);
    } else {
        executable.setWords(uniform.offset, values.data, words);
    }
}

void setUniform(GLint location, const UniformValues& values, const char* call) {
    enter([&](Context& context) { writeUniform(context, location, values); }, call);
}

template <typename T>
void setVectors(GLint location, uint8_t size, GLsizei count, const T* data,
                const char* call = __builtin_FUNCTION()) {
    setUniform(location, {{std::is_integral_v<T> ? BasicType::Int : BasicType::Float, size}, count, data},
               call);
}

template <typename T>
void setVector(GLint location, std::initializer_list<T> components, const char* call = __builtin_FUNCTION()) {
    setVectors(location, static_cast<uint8_t>(components.size()), 1, components.begin(), call);
}

void setMatrices(GLint location, uint8_t size, GLsizei count, GLboolean transpose, const GLfloat* data,
                 const char* call = __builtin_FUNCTION()) {
    setUniform(location, {{BasicType::Float, size, size}, count, data, transpose != GL_FALSE}, call);
}

StateValue valueOf(const Executable& executable, const Executable::Location& uniform) {
    if (isSampler(uniform.type.basic)) return executable.samplers()[uniform.offset].unit;
    StateValue value;
    for (const uint32_t word : executable.words().subspan(uniform.offset, uniform.components())) {
        if (uniform.type.basic == BasicType::Float) {
            value.append(std::bit_cast<float>(word));
        } else {
            value.append(std::bit_cast<int32_t>(word));
        }
    }
    return value;
}

template <typename T>
void readUniform(Context& context, GLuint program, GLint location, T* results,
                 GLsizei capacity = std::numeric_limits<GLsizei>::max()) {
    const ScopedFloatMode floatMode;
    const Executable& executable = context.shared->programs.program(program).linkedExecutable();
    const StateValue value = valueOf(executable, locationIn(executable, location));
    if (capacity < static_cast<GLsizei>(value.size() * sizeof(T))) {
        fail(GL_INVALID_OPERATION, "bufSize %d is too small for %zu values", capacity, value.size());
    }
    value.store(results);
}

}  // namespace

void glUniform1f(GLint location, GLfloat v0) noexcept { setVector(location, {v0}); }
void glUniform2f(GLint location, GLfloat v0, GLfloat v1) noexcept { setVector(location, {v0, v1}); }
void glUniform3f(GLint location, GLfloat v0, GLfloat v1, GLfloat v2) noexcept {
    setVector(location, {v0, v1, v2});
}
void glUniform4f(GLint location, GLfloat v0, GLfloat v1, GLfloat v2, GLfloat v3) noexcept {
    setVector(location, {v0, v1, v2, v3});
}

void glUniform1fv(GLint location, GLsizei count, const GLfloat* value) noexcept {
    setVectors(location, 1, count, value);
}
void glUniform2fv(GLint location, GLsizei count, const GLfloat* value) noexcept {
    setVectors(location, 2, count, value);
}
void glUniform3fv(GLint location, GLsizei count, const GLfloat* value) noexcept {
    setVectors(location, 3, count, value);
}
void glUniform4fv(GLint location, GLsizei count, const GLfloat* value) noexcept {
    setVectors(location, 4, count, value);
}

void glUniform1i(GLint location, GLint v0) noexcept { setVector(location, {v0}); }
void glUniform2i(GLint location, GLint v0, GLint v1) noexcept { setVector(location, {v0, v1}); }
void glUniform3i(GLint location, GLint v0, GLint v1, GLint v2) noexcept { setVector(location, {v0, v1, v2}); }
void glUniform4i(GLint location, GLint v0, GLint v1, GLint v2, GLint v3) noexcept {
    setVector(location, {v0, v1, v2, v3});
}

void glUniform1iv(GLint location, GLsizei count, const GLint* value) noexcept {
    setVectors(location, 1, count, value);
}
void glUniform2iv(GLint location, GLsizei count, const GLint* value) noexcept {
    setVectors(location, 2, count, value);
}
void glUniform3iv(GLint location, GLsizei count, const GLint* value) noexcept {
    setVectors(location, 3, count, value);
}
void glUniform4iv(GLint location, GLsizei count, const GLint* value) noexcept {
    setVectors(location, 4, count, value);
}

void glUniformMatrix2fv(GLint location, GLsizei count, GLboolean transpose, const GLfloat* value) noexcept {
    setMatrices(location, 2, count, transpose, value);
}
void glUniformMatrix3fv(GLint location, GLsizei count, GLboolean transpose, const GLfloat* value) noexcept {
    setMatrices(location, 3, count, transpose, value);
}
void glUniformMatrix4fv(GLint location, GLsizei count, GLboolean transpose, const GLfloat* value) noexcept {
    setMatrices(location, 4, count, transpose, value);
}

void glGetUniformfv(GLuint program, GLint location, GLfloat* params) noexcept {
    enterShared([&](Context& context) { readUniform(context, program, location, params); });
}

void glGetUniformiv(GLuint program, GLint location, GLint* params) noexcept {
    enterShared([&](Context& context) { readUniform(context, program, location, params); });
}

void glGetnUniformfvEXT(GLuint program, GLint location, GLsizei bufSize, GLfloat* params) noexcept {
    enterShared([&](Context& context) { readUniform(context, program, location, params, bufSize); });
}

void glGetnUniformivEXT(GLuint program, GLint location, GLsizei bufSize, GLint* params) noexcept {
    enterShared([&](Context& context) { readUniform(context, program, location, params, bufSize); });
}

}  // namespace tessera::gl::api
