#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gl/objects/texture.h"
#include "glsl/compiler.h"
#include "raster/shader_program.h"

namespace tessera::gl {

// GL_FLOAT_VEC3, GL_SAMPLER_2D and so on.
GLenum tokenOf(glsl::VariableType type);

// The result of a successful link, with the values of its uniforms.
class Executable {
public:
    // What a uniform location stands for: one element of a uniform.
    struct Location {
        glsl::VariableType type;
        bool inArray;
        int elementsLeft;  // From this one to the end of the array.
        int offset;        // Its first word, or its sampler number.

        int components() const { return type.rows * type.columns; }
    };

    struct Sampler {
        glsl::BasicType type;
        TextureTarget target;
        uint8_t unit = 0;
    };

    explicit Executable(glsl::Program program);

    const raster::ShaderProgramRef& code() const { return code_; }

    std::span<const glsl::Attribute> attributes() const { return attributes_; }
    uint32_t attributeMask() const { return attributeMask_; }  // A bit for each location in use.
    // These two return -1 for a name that is not active.
    GLint attributeLocation(std::string_view name) const;
    GLint uniformLocation(std::string_view name) const;

    std::span<const glsl::VaryingComponent> varyings() const { return varyings_; }

    std::span<const glsl::Uniform> uniforms() const { return uniforms_; }
    // Null for a number that is not a location.
    const Location* findLocation(GLint location) const {
        return static_cast<size_t>(location) < locations_.size() ? &locations_[location] : nullptr;
    }

    std::span<const uint32_t> words() const { return words_; }
    // Changes whenever a word does.
    uint64_t wordsRevision() const { return wordsRevision_; }
    void setWords(int offset, const void* values, int count);

    std::span<const Sampler> samplers() const { return samplers_; }
    void setSamplerUnits(int first, std::span<const GLint> units);
    // Whether samplers of different types name one texture unit, which forbids drawing.
    bool samplersConflict() const { return samplersConflict_; }

private:
    void addLocations(const glsl::Uniform& uniform);
    bool findSamplerConflict() const;

    raster::ShaderProgramRef code_;
    std::vector<glsl::Attribute> attributes_;
    uint32_t attributeMask_ = 0;
    std::vector<glsl::VaryingComponent> varyings_;
    std::vector<glsl::Uniform> uniforms_;
    std::vector<Location> locations_;  // The elements of each uniform in turn.
    std::vector<uint32_t> words_;
    uint64_t wordsRevision_ = 1;
    std::vector<Sampler> samplers_;
    bool samplersConflict_ = false;
};

}  // namespace tessera::gl
