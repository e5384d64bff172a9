#include "glsl/types.h"

#include "glsl/diagnostics.h"

namespace tessera::glsl {
namespace {

using enum BasicType;

struct NamedType {
    std::string_view name;
    Type type;
};

constexpr NamedType kBuiltinTypes[] = {
    {"void", kVoid},
    {"float", kFloat},
    {"vec2", Type::vector(Float, 2)},
    {"vec3", Type::vector(Float, 3)},
    {"vec4", Type::vector(Float, 4)},
    {"int", kInt},
    {"ivec2", Type::vector(Int, 2)},
    {"ivec3", Type::vector(Int, 3)},
    {"ivec4", Type::vector(Int, 4)},
    {"bool", kBool},
    {"bvec2", Type::vector(Bool, 2)},
    {"bvec3", Type::vector(Bool, 3)},
    {"bvec4", Type::vector(Bool, 4)},
    {"mat2", Type::matrix(2)},
    {"mat3", Type::matrix(3)},
    {"mat4", Type::matrix(4)},
    {"sampler2D", Type::scalar(Sampler2D)},
    {"samplerCube", Type::scalar(SamplerCube)},
    {"sampler3D", Type::scalar(Sampler3D)},
    {"sampler2DShadow", Type::scalar(Sampler2DShadow)},
    {"samplerExternalOES", Type::scalar(SamplerExternal)},
};

}  // namespace

BasicType basicTypeOfWord(const Type& type, int word) {
    if (!type.structure) return type.basic;
    word %= type.structure->words;
    const auto members = type.structure->members;
    const Member& member = *std::prev(std::partition_point(
        members.begin(), members.end(), [word](const Member& each) { return each.offset <= word; }));
    return basicTypeOfWord(member.type, word - member.offset);
}

std::optional<Type> findBuiltinType(std::string_view name) {
    for (const NamedType& each : kBuiltinTypes) {
        if (each.name == name) return each.type;
    }
    return std::nullopt;
}

void appendTo(std::string& text, const Type& type) {
    if (type.structure) text += type.structure->name.empty() ? "struct" : type.structure->name;
    for (const NamedType& each : kBuiltinTypes) {
        if (each.type == type.element()) text += each.name;
    }
    if (type.isArray()) text += concatenate("[", type.length, "]");
}

}  // namespace tessera::glsl
