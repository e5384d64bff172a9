#include "gl/objects/executable.h"

#include <charconv>
#include <cstring>

#include "gl/limits.h"

namespace tessera::gl {
namespace {

using glsl::BasicType;

constexpr Token<glsl::VariableType> kVariableTypes[] = {
    {GL_FLOAT, {BasicType::Float, 1}},
    {GL_FLOAT_VEC2, {BasicType::Float, 2}},
    {GL_FLOAT_VEC3, {BasicType::Float, 3}},
    {GL_FLOAT_VEC4, {BasicType::Float, 4}},
    {GL_FLOAT_MAT2, {BasicType::Float, 2, 2}},
    {GL_FLOAT_MAT3, {BasicType::Float, 3, 3}},
    {GL_FLOAT_MAT4, {BasicType::Float, 4, 4}},
    {GL_INT, {BasicType::Int, 1}},
    {GL_INT_VEC2, {BasicType::Int, 2}},
    {GL_INT_VEC3, {BasicType::Int, 3}},
    {GL_INT_VEC4, {BasicType::Int, 4}},
    {GL_BOOL, {BasicType::Bool, 1}},
    {GL_BOOL_VEC2, {BasicType::Bool, 2}},
    {GL_BOOL_VEC3, {BasicType::Bool, 3}},
    {GL_BOOL_VEC4, {BasicType::Bool, 4}},
    {GL_SAMPLER_2D, {BasicType::Sampler2D}},
    {GL_SAMPLER_CUBE, {BasicType::SamplerCube}},
    {GL_SAMPLER_3D_OES, {BasicType::Sampler3D}},
    {GL_SAMPLER_2D_SHADOW_EXT, {BasicType::Sampler2DShadow}},
    {GL_SAMPLER_EXTERNAL_OES, {BasicType::SamplerExternal}},
};

TextureTarget targetOf(BasicType sampler) {
    switch (sampler) {
        case BasicType::SamplerCube: return TextureTarget::Cube;
        case BasicType::Sampler3D: return TextureTarget::Volume;
        case BasicType::SamplerExternal: return TextureTarget::External;
        default: return TextureTarget::Flat;
    }
}

// The number in a text such as "[12]".
std::optional<unsigned> parseSubscript(std::string_view text) {
    if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
    unsigned element = 0;
    const auto [end, error] = std::from_chars(&text.front() + 1, &text.back(), element);
    if (error != std::errc{} || end != &text.back()) return std::nullopt;
    return element;
}

}  // namespace

GLenum tokenOf(glsl::VariableType type) { return tokenOf(kVariableTypes, type); }

Executable::Executable(glsl::Program program)
    : code_(std::make_shared<raster::ShaderProgram>(std::move(program.vertex), std::move(program.fragment))),
      attributes_(std::move(program.attributes)),
      varyings_(std::move(program.varyings)),
      uniforms_(std::move(program.uniforms)),
      words_(program.uniformWords),
      samplers_(program.samplers, {BasicType::Sampler2D, TextureTarget::Flat}) {
    for (const glsl::Attribute& attribute : attributes_) {
        attributeMask_ |= ((1U << attribute.type.columns) - 1) << attribute.location;
    }
    for (const glsl::Uniform& uniform : uniforms_) addLocations(uniform);
    samplersConflict_ = findSamplerConflict();
}

void Executable::addLocations(const glsl::Uniform& uniform) {
    const BasicType basic = uniform.type.basic;
    Location location{uniform.type, uniform.isArray, uniform.elements, uniform.offset};
    for (; location.elementsLeft > 0; --location.elementsLeft, location.offset += location.components()) {
        locations_.push_back(location);
        if (isSampler(basic)) samplers_[location.offset] = {basic, targetOf(basic)};
    }
}

GLint Executable::attributeLocation(std::string_view name) const {
    for (const glsl::Attribute& attribute : attributes_) {
        if (attribute.name == name) return attribute.location;
    }
    return -1;
}

GLint Executable::uniformLocation(std::string_view name) const {
    GLint first = 0;
    for (const glsl::Uniform& uniform : uniforms_) {
        if (name == uniform.name) return first;
        if (uniform.isArray && name.starts_with(uniform.name)) {
            const std::optional<unsigned> element = parseSubscript(name.substr(uniform.name.size()));
            if (element && *element < static_cast<unsigned>(uniform.elements)) {
                return first + static_cast<GLint>(*element);
            }
        }
        first += uniform.elements;
    }
    return -1;
}

void Executable::setWords(int offset, const void* values, int count) {
    uint32_t* place = words_.data() + offset;
    const size_t bytes = count * sizeof(uint32_t);
    if (std::memcmp(place, values, bytes) == 0) return;
    std::memcpy(place, values, bytes);
    ++wordsRevision_;
}

void Executable::setSamplerUnits(int first, std::span<const GLint> units) {
    bool changed = false;
    for (const GLint unit : units) {
        changed |= samplers_[first].unit != unit;
        samplers_[first++].unit = static_cast<uint8_t>(unit);
    }
    if (changed) samplersConflict_ = findSamplerConflict();
}

bool Executable::findSamplerConflict() const {
    std::array<const Sampler*, kTextureUnits> users{};
    for (const Sampler& sampler : samplers_) {
        const Sampler*& user = users[sampler.unit];
        if (user && user->type != sampler.type) return true;
        user = &sampler;
    }
    return false;
}

}  // namespace tessera::gl
