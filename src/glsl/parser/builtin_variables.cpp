#include "glsl/parser/builtin_variables.h"

namespace tessera::glsl {
namespace {

using shader::Input;
using shader::Output;

constexpr Member kDepthRangeMembers[] = {
    {"near", kFloat, Precision::High, 0},
    {"far", kFloat, Precision::High, 1},
    {"diff", kFloat, Precision::High, 2},
};
constexpr Structure kDepthRange{"gl_DepthRangeParameters", kDepthRangeMembers, 3};
constexpr Type kColors = kVec4.arrayOf(shader::kMaxColorOutputs);

struct BuiltinVariable {
    Variable variable;
    Availability availability;
};

constexpr Variable input(std::string_view name, Type type, Input slot) {
    return {.name = name, .type = type, .storage = Storage::BuiltinInput, .input = slot};
}

constexpr Variable output(std::string_view name, Type type, Output slot) {
    return {.name = name, .type = type, .storage = Storage::BuiltinOutput, .output = slot};
}

constexpr BuiltinVariable kVariables[] = {
    {input("gl_DepthRange", {.structure = &kDepthRange}, Input::DepthRange)},
    {output("gl_Position", kVec4, Output::Position), {Stage::Vertex}},
    {output("gl_PointSize", kFloat, Output::PointSize), {Stage::Vertex}},
    {input("gl_FragCoord", kVec4, Input::FragCoord), {Stage::Fragment}},
    {input("gl_FrontFacing", kBool, Input::FrontFacing), {Stage::Fragment}},
    {input("gl_PointCoord", Type::vector(BasicType::Float, 2), Input::PointCoord), {Stage::Fragment}},
    {input("gl_LastFragData", kColors, Input::LastColor), {Stage::Fragment, Extension::FramebufferFetch}},
    {output("gl_FragColor", kVec4, Output::Broadcast), {Stage::Fragment}},
    {output("gl_FragData", kColors, Output::Color), {Stage::Fragment}},
    {output("gl_FragDepthEXT", kFloat, Output::Depth), {Stage::Fragment, Extension::FragDepth}},
};

struct BuiltinConstant {
    std::string_view name;
    int32_t value;
};

constexpr BuiltinConstant kConstants[] = {
    {"gl_MaxVertexAttribs", shader::kMaxAttributes},
    {"gl_MaxVertexUniformVectors", kMaxUniformVectors},
    {"gl_MaxFragmentUniformVectors", kMaxUniformVectors},
    {"gl_MaxVaryingVectors", shader::kMaxVaryingWords / 4},
    {"gl_MaxVertexTextureImageUnits", kMaxSamplersPerStage},
    {"gl_MaxTextureImageUnits", kMaxSamplersPerStage},
    {"gl_MaxCombinedTextureImageUnits", shader::kMaxSamplers},
    {"gl_MaxDrawBuffers", shader::kMaxColorOutputs},
};

Variable builtinVariable(ParseContext& context, const Token& name) {
    for (const auto& [variable, availability] : kVariables) {
        if (variable.name != name.name->text || !availability.includes(context.shader.stage)) continue;
        context.extensions.use(availability.extension, name.location, variable.name);
        return variable;
    }
    for (const BuiltinConstant& constant : kConstants) {
        if (constant.name != name.name->text) continue;
        const Expression* value = context.arena.make(Expression{.type = kInt, .bits = &constant.value});
        return {.name = constant.name, .type = kInt, .storage = Storage::Const, .initializer = value};
    }
    fail(name.location, name, " is not declared");
}

}  // namespace

const Structure* findBuiltinStructure(std::string_view name) {
    return name == kDepthRange.name ? &kDepthRange : nullptr;
}

Variable& findVariable(ParseContext& context, const Token& name) {
    Symbol*& symbol = name.name->symbol;
    if (!symbol) {
        Variable builtin = builtinVariable(context, name);
        builtin.location = name.location;
        builtin.isGlobal = true;
        symbol = context.arena.make(Symbol{.variable = &context.addVariable(builtin)});
    }
    if (!symbol->variable)
        fail(name.location, name, " is a ", symbol->function ? "function" : "type", ", not a variable");
    return *symbol->variable;
}

}  // namespace tessera::glsl
