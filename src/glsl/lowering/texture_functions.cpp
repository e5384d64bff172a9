// Section 8.7 of the specification, and the lookups that extensions add.
#include "glsl/lowering/builtin_functions.h"
#include "glsl/lowering/variables.h"
#include "shader_vm/control_flow.h"

namespace tessera::glsl {
namespace {

using shader::LodSource;
using shader::TextureCall;
using shader::TextureShape;

constexpr int kLookupCost = 16;
constexpr int kChannels = 4;

enum class Projection : uint8_t { None, Divide };

TextureShape shapeOf(BasicType sampler) {
    if (sampler == BasicType::SamplerCube) return TextureShape::Cube;
    return sampler == BasicType::Sampler3D ? TextureShape::Volume : TextureShape::Flat;
}

// The coordinates, and the reference depth of a shadow lookup.
Words coordinates(const Words& given, const TextureCall& lookup, Projection projection) {
    if (projection == Projection::None) return given;
    const F32 scale = 1.f / F32::fromId(given.back());
    const size_t count = lookup.shape == TextureShape::Flat && !lookup.shadow ? 2 : 3;
    return generate(count, [&](size_t i) { return component(given, i) * scale; });
}

Words sample(const SamplerSlot& sampler, TextureCall lookup, Words arguments) {
    lookup.sampler = sampler.number;
    arguments.insert(arguments.begin(), vm::activeLanes().id);
    return vm::callHost(lookup.id(), arguments, kChannels);
}

// If an index has left the sampler open until run time, each lane takes the one that it names.
Words sampleAny(I32 word, BasicType type, const StageLayout& layout, const TextureCall& lookup,
                const Words& arguments) {
    MutableWords color(constantWords(kVec4));
    for (const SamplerSlot& sampler : layout.samplers) {
        if (sampler.type != type) continue;
        vm::when(word == sampler.word, [&] { color.set(sample(sampler, lookup, arguments)); });
    }
    return color.get();
}

Words lookUp(const BuiltinCall& call, Projection projection, LodSource lod) {
    const BasicType type = call.expression.operand(0).type.basic;
    TextureCall lookup{.shape = shapeOf(type), .lod = lod, .shadow = type == BasicType::Sampler2DShadow};
    Words arguments = coordinates(call[1], lookup, projection);
    for (const Words& more : call.arguments.subspan(2))
        arguments.insert(arguments.end(), more.begin(), more.end());
    if (lod == LodSource::Implicit && call.layout.shader.stage == Stage::Vertex) {
        lookup.lod = LodSource::Explicit;
        arguments.push_back(F32(0.f).id);
    }
    Words color = sampleAny(component<I32>(call[0], 0), type, call.layout, lookup, arguments);
    color.resize(call.size());
    return color;
}

template <Projection kProjection, LodSource kLod>
Words emit(const BuiltinCall& call) {
    return lookUp(call, kProjection, kLod);
}

template <LodSource kLod>
constexpr BuiltinFunction row(std::string_view name, std::string_view signatures,
                              Extension extension = Extension::Core, std::optional<Stage> onlyIn = {}) {
    const bool projects = name.find("Proj") != std::string_view::npos;
    const auto emitter = projects ? emit<Projection::Divide, kLod> : emit<Projection::None, kLod>;
    if (kLod == LodSource::Bias) onlyIn = Stage::Fragment;
    return {name, signatures, emitter, kLookupCost, false, {onlyIn, extension}};
}

using enum LodSource;
using enum Extension;

constexpr BuiltinFunction kFunctions[] = {
    row<Implicit>("texture2D", "4S2 4E2"),
    row<Implicit>("texture2DProj", "4S3 4S4 4E3 4E4"),
    row<Implicit>("textureCube", "4C3"),
    row<Bias>("texture2D", "4S2f"),
    row<Bias>("texture2DProj", "4S3f 4S4f"),
    row<Bias>("textureCube", "4C3f"),
    row<Explicit>("texture2DLod", "4S2f", Core, Stage::Vertex),
    row<Explicit>("texture2DProjLod", "4S3f 4S4f", Core, Stage::Vertex),
    row<Explicit>("textureCubeLod", "4C3f", Core, Stage::Vertex),

    row<Explicit>("texture2DLodEXT", "4S2f", ShaderTextureLod),
    row<Explicit>("texture2DProjLodEXT", "4S3f 4S4f", ShaderTextureLod),
    row<Explicit>("textureCubeLodEXT", "4C3f", ShaderTextureLod),
    row<Gradients>("texture2DGradEXT", "4S222", ShaderTextureLod),
    row<Gradients>("texture2DProjGradEXT", "4S322 4S422", ShaderTextureLod),
    row<Gradients>("textureCubeGradEXT", "4C333", ShaderTextureLod),

    row<Implicit>("texture3D", "4V3", Texture3D),
    row<Implicit>("texture3DProj", "4V4", Texture3D),
    row<Bias>("texture3D", "4V3f", Texture3D),
    row<Bias>("texture3DProj", "4V4f", Texture3D),
    row<Explicit>("texture3DLod", "4V3f", Texture3D, Stage::Vertex),
    row<Explicit>("texture3DProjLod", "4V4f", Texture3D, Stage::Vertex),

    row<Implicit>("shadow2DEXT", "fH3", ShadowSamplers),
    row<Implicit>("shadow2DProjEXT", "fH4", ShadowSamplers),
};

}  // namespace

std::span<const BuiltinFunction> textureFunctions() { return kFunctions; }

}  // namespace tessera::glsl
