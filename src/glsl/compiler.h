// The GLSL ES 1.00 compiler and linker. Safe to call from any number of threads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shader_vm/program.h"

namespace tessera::glsl {

constexpr int kMaxUniformVectors = 1024;  // In each stage.
constexpr int kMaxSamplersPerStage = 16;

enum class Stage : uint8_t { Vertex, Fragment };

// A shader that has been parsed and checked. Immutable.
struct Shader;

struct CompileResult {
    std::shared_ptr<const Shader> shader;  // Null if there were errors.
    std::string log;                       // Lines such as "0:3(12): error: ...".
};

CompileResult compile(Stage stage, std::string_view source);

enum class BasicType : uint8_t {
    Float,
    Int,
    Bool,
    Sampler2D,
    SamplerCube,
    Sampler3D,
    Sampler2DShadow,
    SamplerExternal
};

constexpr bool isSampler(BasicType basic) { return basic >= BasicType::Sampler2D; }

// A scalar is 1 x 1, a vector has one column, and a matrix is square.
struct VariableType {
    BasicType basic = BasicType::Float;
    uint8_t rows = 1;
    uint8_t columns = 1;

    bool operator==(const VariableType&) const = default;
};

struct Attribute {
    std::string name;
    VariableType type;
    int location = 0;  // A matrix takes one for each column.
};

// One active uniform of a basic type, or one array of them. Structs are flattened: "lights[1].color".
struct Uniform {
    std::string name;  // With no "[0]" at the end.
    VariableType type;
    bool isArray = false;
    int elements = 1;
    // Elements are tightly packed from this word on, column by column: a float as its bits, an int as
    // itself, a bool as 0 or 1. For a sampler, this is instead the first of its sampler numbers.
    int offset = 0;
};

// What one of the words that pass between the stages is a part of.
struct VaryingComponent {
    std::string name;
    int component = 0;
    int components = 1;  // In the whole varying.
};

struct Program {
    std::vector<Attribute> attributes;
    std::vector<Uniform> uniforms;
    std::vector<VaryingComponent> varyings;  // By word.
    int uniformWords = 0;
    int samplers = 0;
    // Both follow base/shader_interface.h.
    vm::Program vertex;
    vm::Program fragment;
};

struct LinkResult {
    std::optional<Program> program;
    std::string log;
};

LinkResult link(const Shader& vertex, const Shader& fragment,
                const std::map<std::string, int>& attributeBindings);

}  // namespace tessera::glsl
