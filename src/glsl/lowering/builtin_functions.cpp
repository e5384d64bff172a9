#include "glsl/lowering/builtin_functions.h"

namespace tessera::glsl {
namespace {

constexpr std::string_view kGenericLetters = "gvibm";

// void if the letter has no type of this size.
Type typeOfLetter(char letter, int size) {
    switch (letter) {
        case 'f': return kFloat;
        case 'B': return kBool;
        case 'g': return Type::vector(BasicType::Float, size);
        case 'v': return size > 1 ? Type::vector(BasicType::Float, size) : kVoid;
        case 'i': return size > 1 ? Type::vector(BasicType::Int, size) : kVoid;
        case 'b': return size > 1 ? Type::vector(BasicType::Bool, size) : kVoid;
        case 'm': return size > 1 ? Type::matrix(size) : kVoid;
        case 'S': return Type::scalar(BasicType::Sampler2D);
        case 'C': return Type::scalar(BasicType::SamplerCube);
        case 'V': return Type::scalar(BasicType::Sampler3D);
        case 'H': return Type::scalar(BasicType::Sampler2DShadow);
        case 'E': return Type::scalar(BasicType::SamplerExternal);
        default: return Type::vector(BasicType::Float, letter - '0');
    }
}

std::optional<Type> resultOfOverload(std::string_view signature, std::span<const Type> arguments) {
    const std::string_view parameters = signature.substr(1);
    if (parameters.size() != arguments.size()) return std::nullopt;
    const size_t generic = parameters.find_first_of(kGenericLetters);
    const int size = generic == std::string_view::npos ? 1 : arguments[generic].rows;
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i].rows == 0 || arguments[i] != typeOfLetter(parameters[i], size)) return std::nullopt;
    }
    return typeOfLetter(signature[0], size);
}

std::optional<Type> resultOf(const BuiltinFunction& function, std::span<const Type> arguments) {
    for (size_t start = 0; start < function.signatures.size();) {
        const std::string_view rest = function.signatures.substr(start);
        const std::string_view signature = rest.substr(0, rest.find(' '));
        if (const auto result = resultOfOverload(signature, arguments)) return result;
        start += signature.size() + 1;
    }
    return std::nullopt;
}

}  // namespace

std::optional<BuiltinMatch> matchBuiltinFunction(std::string_view name, std::span<const Type> arguments,
                                                 Stage stage) {
    for (const auto table : {mathFunctions(), textureFunctions()}) {
        for (const BuiltinFunction& function : table) {
            if (function.name != name || !function.availability.includes(stage)) continue;
            if (const auto result = resultOf(function, arguments)) return BuiltinMatch{&function, *result};
        }
    }
    return std::nullopt;
}

}  // namespace tessera::glsl
