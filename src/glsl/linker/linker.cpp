// link(): checks that two shaders agree, lays out what they share, and lowers both.
#include <array>
#include <unordered_map>

#include "glsl/compiler.h"
#include "glsl/linker/attributes.h"
#include "glsl/linker/uniforms.h"
#include "glsl/lowering/stage.h"

namespace tessera::glsl {
namespace {

// The vertex shader's uniforms and varyings, by name.
class VertexInterface {
public:
    explicit VertexInterface(const Shader& vertex) {
        for (const Variable* global : vertex.globals) {
            if (global->storage == Storage::Uniform || global->storage == Storage::Varying) {
                byName_.emplace(global->name, global);
            }
        }
    }

    const Variable* counterpartOf(const Variable& inFragment) const {
        const auto found = byName_.find(inFragment.name);
        return found != byName_.end() && found->second->storage == inFragment.storage ? found->second
                                                                                      : nullptr;
    }

private:
    std::unordered_map<std::string_view, const Variable*> byName_;
};

void checkComplete(const Shader& shader, Stage expected) {
    if (shader.stage != expected) failToLink("the ", expected, " was compiled as a ", shader.stage);
    if (!shader.main) failToLink("the ", shader.stage, " has no main()");
    if (shader.undefined)
        failToLink("the ", shader.stage, " calls '", shader.undefined->name, "', which has no body");
}

// Structs of different shaders are the same type if they are spelled the same.
bool isSameType(const Type& a, const Type& b, bool comparesPrecision) {
    if (!a.structure || !b.structure) return a == b;
    const auto isSameMember = [=](const Member& x, const Member& y) {
        return x.name == y.name && (!comparesPrecision || x.precision == y.precision) &&
               isSameType(x.type, y.type, comparesPrecision);
    };
    const auto x = a.structure->members;
    const auto y = b.structure->members;
    return a.length == b.length && a.structure->name == b.structure->name &&
           std::equal(x.begin(), x.end(), y.begin(), y.end(), isSameMember);
}

void checkSameType(const Variable& a, const Variable& b) {
    if (isSameType(a.type, b.type, false)) return;
    if (a.type.structure && b.type.structure)
        failToLink("the two shaders give '", a.name, "' different struct types");
    failToLink("'", a.name, "' is ", a.type, " in the vertex shader, but ", b.type,
               " in the fragment shader");
}

void checkUniformPrecision(const Variable& a, const Variable& b) {
    if (a.isUsed && b.isUsed && (a.precision != b.precision || !isSameType(a.type, b.type, true))) {
        failToLink("the two shaders give the uniform '", a.name, "' different precisions");
    }
}

// Where the pragma applies, a varying matches either way.
void checkVaryingInvariance(const Variable& a, const Shader& vertex, const Variable& b,
                            const Shader& fragment) {
    const Shader& unmarked = a.isInvariant ? fragment : vertex;
    if (a.isInvariant != b.isInvariant && !unmarked.isAllInvariant) {
        failToLink("the varying '", a.name, "' is not invariant in the ", unmarked.stage);
    }
}

void checkBuiltinInvariance(const Shader& vertex, const char* output, const Shader& fragment,
                            const char* input) {
    const auto isInvariant = [](const Variable* variable) { return variable && variable->isInvariant; };
    if (isInvariant(fragment.findGlobal(input)) && !isInvariant(vertex.findGlobal(output)) &&
        !vertex.isAllInvariant) {
        failToLink(input, " can be invariant only if ", output, " is");
    }
}

void checkInterface(const Shader& vertex, const Shader& fragment, const VertexInterface& interface) {
    for (const Variable* global : fragment.globals) {
        const bool isVarying = global->storage == Storage::Varying;
        const Variable* counterpart = interface.counterpartOf(*global);
        if (!counterpart) {
            if (isVarying && global->isUsed)
                failToLink("the vertex shader does not declare the varying '", global->name, "'");
            continue;
        }
        checkSameType(*counterpart, *global);
        if (isVarying) {
            checkVaryingInvariance(*counterpart, vertex, *global, fragment);
        } else {
            checkUniformPrecision(*counterpart, *global);
        }
    }
    checkBuiltinInvariance(vertex, "gl_Position", fragment, "gl_FragCoord");
    checkBuiltinInvariance(vertex, "gl_PointSize", fragment, "gl_PointCoord");
}

// Numbers every word that the fragment shader might read, and returns where each comes from.
std::vector<VaryingWord> layOutVaryings(StageLayout& fragment, const VertexInterface& interface) {
    std::vector<VaryingWord> words;
    for (const Variable* global : fragment.shader.globals) {
        if (global->storage != Storage::Varying || !global->isActive) continue;
        fragment.firstWords[global->number] = static_cast<int>(words.size());
        if (std::ssize(words) + global->type.words() > shader::kMaxVaryingWords) {
            failToLink("the varying '", global->name, "' does not fit within the limit of ",
                       shader::kMaxVaryingWords / 4, " varying vectors");
        }
        const Variable* source = interface.counterpartOf(*global);
        for (int word = 0; word < global->type.words(); ++word) words.push_back({source, word});
    }
    return words;
}

// Keeps the words that the optimized fragment program still imports, and renumbers them from 0.
std::vector<VaryingWord> keepImportedVaryings(vm::Program& fragment,
                                              const std::vector<VaryingWord>& declared) {
    std::vector<VaryingWord> kept;
    std::array<std::optional<int>, shader::kMaxVaryingWords> numbers;
    for (vm::Instruction& instruction : fragment.code) {
        if (instruction.op != vm::Op::Import) continue;
        const auto slot = shader::InputSlot::fromId(instruction.imm);
        if (slot.kind != shader::Input::Varying) continue;
        std::optional<int>& number = numbers[slot.index];
        if (!number) {
            number = static_cast<int>(kept.size());
            kept.push_back(declared[slot.index]);
        }
        instruction.imm = shader::InputSlot{slot.kind, *number}.id();
    }
    return kept;
}

Program linkOrFail(const Shader& vertex, const Shader& fragment, const std::map<std::string, int>& bindings) {
    checkComplete(vertex, Stage::Vertex);
    checkComplete(fragment, Stage::Fragment);
    const VertexInterface interface(vertex);
    checkInterface(vertex, fragment, interface);

    Program program;
    StageLayout vertexLayout(vertex);
    StageLayout fragmentLayout(fragment);
    program.attributes = locateAttributes(vertexLayout, bindings);
    UniformAllocator uniforms(program);
    uniforms.allocate(vertexLayout);
    uniforms.allocate(fragmentLayout);
    const std::vector<VaryingWord> varyings = layOutVaryings(fragmentLayout, interface);

    program.fragment = lowerStage(fragmentLayout);
    const std::vector<VaryingWord> kept = keepImportedVaryings(program.fragment, varyings);
    program.vertex = lowerStage(vertexLayout, kept);
    for (const auto& [variable, word] : kept)
        program.varyings.push_back({std::string(variable->name), word, variable->type.words()});
    return program;
}

}  // namespace

LinkResult link(const Shader& vertex, const Shader& fragment,
                const std::map<std::string, int>& attributeBindings) {
    try {
        return {linkOrFail(vertex, fragment, attributeBindings), {}};
    } catch (const Error& error) {
        return {std::nullopt, error.line};
    }
}

}  // namespace tessera::glsl
