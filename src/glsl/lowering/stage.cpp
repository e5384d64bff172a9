#include "glsl/lowering/stage.h"

#include <algorithm>

#include "glsl/bounds.h"
#include "glsl/lowering/code_emitter.h"

namespace tessera::glsl {
namespace {

using shader::Input;
using shader::Output;

Words importFloats(Input kind, int first, int count) {
    return generate(count, [&](size_t i) { return importValue<F32>(kind, first + static_cast<int>(i)); });
}

void exportWord(Output kind, int index, vm::Id value) {
    vm::Builder::current().emit(vm::Op::Export, vm::Type::None, {value},
                                shader::OutputSlot{kind, index}.id());
}

// Each column has a location of its own.
Words importAttribute(const Type& type, int first) {
    return generate(type.words(), [&](size_t i) {
        const int word = static_cast<int>(i);
        return importValue<F32>(Input::Attribute, first + word / type.rows * 4 + word % type.rows);
    });
}

Words importBuiltin(const Variable& variable) {
    if (variable.input == Input::FrontFacing) return {importValue<Mask>(Input::FrontFacing).id};
    if (variable.input != Input::DepthRange) return importFloats(variable.input, 0, variable.type.words());
    Words range = importFloats(Input::DepthRange, 0, 2);
    range.push_back((component(range, 1) - component(range, 0)).id);
    return range;
}

Words initialValue(const Variable& global, const StageLayout& layout) {
    const int first = layout.firstWords[global.number];
    if (global.storage == Storage::Attribute) return importAttribute(global.type, first);
    if (global.storage == Storage::BuiltinInput) return importBuiltin(global);
    if (global.storage == Storage::Varying && layout.shader.stage == Stage::Fragment) {
        return importFloats(Input::Varying, first, global.type.words());
    }
    return constantWords(global.type, global.initializer ? global.initializer->bits : nullptr);
}

void declareGlobals(const StageLayout& layout, VariableStore& variables) {
    for (const Variable* global : layout.shader.globals) {
        if (!global->isActive) continue;
        if (global->storage == Storage::Uniform) {
            variables.homeOf(*global) = {Home::Kind::Uniforms, layout.firstWords[global->number]};
        } else {
            variables.declare(*global, initialValue(*global, layout));
        }
    }
}

// Each vector is exported whole, if any store can reach it.
void exportBuiltin(const Variable& output, VariableStore& variables) {
    const Words value = variables.load(variables.placeOf(output));
    const int size = output.type.rows;
    for (int first = 0; first < output.type.words(); first += size) {
        bool isStored = false;
        for (int word = first; word < first + size; ++word) isStored |= variables.isStored(output, word);
        for (int word = first; isStored && word < first + size; ++word)
            exportWord(output.output, word, value[word]);
    }
}

// Zero, if the shader never names the variable.
vm::Id finalWord(const Variable* variable, int word, VariableStore& variables) {
    if (!variable || !variable->isActive) return F32(0.f).id;
    Place place = variables.placeOf(*variable);
    place.selectMember(word, kFloat);
    return variables.load(place)[0];
}

void exportVertex(const Shader& vertex, std::span<const VaryingWord> varyings, VariableStore& variables) {
    const Variable* position = vertex.findGlobal("gl_Position");
    for (int word = 0; word < kVec4.rows; ++word)
        exportWord(Output::Position, word, finalWord(position, word, variables));
    int index = 0;
    for (const auto& [variable, word] : varyings)
        exportWord(Output::Varying, index++, finalWord(variable, word, variables));
}

}  // namespace

vm::Program lowerStage(const StageLayout& layout, std::span<const VaryingWord> varyings) {
    const Shader& source = layout.shader;
    vm::Builder builder;
    VariableStore variables(source.variableCount);
    CodeEmitter emitter(layout, variables);

    declareGlobals(layout, variables);
    vm::onlyFor(importValue<Mask>(Input::Active), [&] {
        for (const Statement* initializer : source.initializers) emitter.execute(*initializer);
        emitter.inlineBody(*source.main);
    });

    if (source.stage == Stage::Vertex) exportVertex(source, varyings, variables);
    for (const Variable* global : source.globals) {
        const bool isOutput = global->isActive && global->storage == Storage::BuiltinOutput;
        if (isOutput && global->output != Output::Position) exportBuiltin(*global, variables);
    }
    if (!isNever(emitter.discarded())) exportWord(Output::Discarded, 0, emitter.discarded().id);
    vm::Program program = builder.finish();
    const auto isLookup = [](const vm::Instruction& instruction) { return instruction.op == vm::Op::Call; };
    checkLimit(source.main->location, std::count_if(program.code.begin(), program.code.end(), isLookup),
               kMaxLookups, "texture lookups in a shader");
    return program;
}

}  // namespace tessera::glsl
