#include "raster/probe/stand_ins.h"

#include "raster/pipeline/shader.h"
#include "raster/pipeline/shader_slots.h"
#include "raster/pixels/texel.h"

namespace tessera::raster {
namespace {

using shader::Input;
using shader::Output;
using vm::F32;
using vm::Mask;

struct Outputs {
    Color color{0.f, 0.f, 0.f, 0.f};  // The first.
    F32 depth;
    Mask discarded = false;
};

// Inlines the shader with its inputs and lookups left open.
Outputs emitOutputs(const Shader& shader) {
    Outputs outputs;
    vm::Host host;
    host.import = [](int32_t number) {
        const auto [kind, index] = shader::InputSlot::fromId(number);
        if (kind == Input::Uniforms) return importValue<vm::Scalar>(kind).id;
        const bool isMask = kind == Input::Active || kind == Input::FrontFacing;
        return isMask ? importValue<Mask>(kind).id : importValue<F32>(kind, index).id;
    };
    host.exportValue = [&](int32_t number, vm::Id value) {
        const auto [kind, index] = shader::OutputSlot::fromId(number);
        if ((kind == Output::Color || kind == Output::Broadcast) && index < 4)
            outputs.color[index] = F32::fromId(value);
        if (kind == Output::Depth) outputs.depth = F32::fromId(value);
        if (kind == Output::Discarded) outputs.discarded = Mask::fromId(value);
    };
    host.call = [](int32_t number, std::span<const vm::Id> arguments) {
        return vm::callHost(number, arguments, 4);
    };
    vm::inlineProgram(shader.program, host);
    return outputs;
}

void emitPlain(const Shader& shader) {
    if (shader.writesDepth) exportValue(Output::Depth, 0, emitOutputs(shader).depth.id);
}

void emitVisible(const Shader& shader) {
    const Outputs outputs = emitOutputs(shader);
    if (shader.writesDepth) exportValue(Output::Depth, 0, outputs.depth.id);
    exportValue(Output::Discarded, 0, (outputs.discarded | !(outputs.color[3] > 0.f)).id);
}

void emitSpy(const Shader& shader, size_t uniformWords) {
    const Outputs outputs = emitOutputs(shader);
    const vm::Address uniforms{importValue<vm::Scalar>(Input::Uniforms)};
    const vm::Address notes = vm::loadPointer(uniforms + uniformWords * sizeof(uint32_t));
    const auto note = [&](size_t field, int index, F32 value) {
        store(notes + (field + index * sizeof(SpyNotes::Lanes)), value);
    };
    for (int i = 0; i < 3; i++) note(offsetof(SpyNotes, fragCoord), i, importValue<F32>(Input::FragCoord, i));
    note(offsetof(SpyNotes, front), 0, select(importValue<Mask>(Input::FrontFacing), F32(1.f), F32(0.f)));
    note(offsetof(SpyNotes, discarded), 0, select(outputs.discarded, F32(1.f), F32(0.f)));
    note(offsetof(SpyNotes, depth), 0,
         shader.writesDepth ? outputs.depth : importValue<F32>(Input::FragCoord, 2));
    for (int i = 0; i < 4; i++) note(offsetof(SpyNotes, color), i, outputs.color[i]);
    for (int word = 0; word < shader.varyingWords; word++)
        note(offsetof(SpyNotes, varyings), word, importValue<F32>(Input::Varying, word));
    exportValue(Output::Discarded, 0, Mask(true).id);
}

void emitTally() {
    for (int i = 0; i < 4; i++) exportValue(Output::Broadcast, i, F32(1.f / 255).id);
}

}  // namespace

ShaderProgramRef makeStandIn(StandIn kind, const ShaderProgram& program, size_t uniformWords) {
    vm::Builder builder;
    switch (kind) {
        case StandIn::Plain: emitPlain(program.fragment()); break;
        case StandIn::Visible: emitVisible(program.fragment()); break;
        case StandIn::Spy: emitSpy(program.fragment(), uniformWords); break;
        case StandIn::Tally: emitTally(); break;
    }
    return std::make_shared<ShaderProgram>(program.vertex().program, builder.finish());
}

}  // namespace tessera::raster
