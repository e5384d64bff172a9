#include "raster/pipeline/shader.h"

#include <algorithm>

#include "raster/pipeline/draw.h"
#include "raster/texture/sampling.h"

namespace tessera::raster {
namespace {

using shader::Input;
using shader::Output;

void insertSorted(std::vector<int>& set, int value) {
    const auto place = std::lower_bound(set.begin(), set.end(), value);
    if (place == set.end() || *place != value) set.insert(place, value);
}

void noteImport(Shader& shader, shader::InputSlot slot) {
    if (slot.kind == Input::Attribute) insertSorted(shader.attributes, slot.index / 4);
    if (slot.kind == Input::Varying) shader.varyingWords = std::max(shader.varyingWords, slot.index + 1);
    static_assert(shader::kMaxVaryingWords <= 64);
    if (slot.kind == Input::Varying) shader.varyingsRead |= uint64_t{1} << slot.index;
    if (slot.kind == Input::LastColor) shader.readsLastColor = true;
}

void noteExport(Shader& shader, shader::OutputSlot slot) {
    if (slot.kind == Output::Color) shader.colorOutputs |= 1 << slot.index / 4;
    if (slot.kind == Output::Broadcast) shader.colorOutputs = (1 << shader::kMaxColorOutputs) - 1;
    if (slot.kind == Output::Depth) shader.writesDepth = true;
    if (slot.kind == Output::Discarded) shader.discards = true;
}

void noteCall(Shader& shader, const shader::TextureCall& call) {
    insertSorted(shader.samplers, call.sampler);
    shader.lookups++;
    shader.usesQuads |= call.lod == shader::LodSource::Implicit || call.lod == shader::LodSource::Bias;
}

}  // namespace

Shader::Shader(vm::Program ir) : program(std::move(ir)) {
    constexpr int kGuessedRounds = 8;
    int openLoops = 0;
    for (const vm::Instruction& instruction : program.code) {
        switch (instruction.op) {
            case vm::Op::Import: noteImport(*this, shader::InputSlot::fromId(instruction.imm)); break;
            case vm::Op::Export: noteExport(*this, shader::OutputSlot::fromId(instruction.imm)); break;
            case vm::Op::Call: noteCall(*this, shader::TextureCall::fromId(instruction.imm)); break;
            case vm::Op::QuadShuffle: usesQuads = true; break;
            case vm::Op::If: branches = true; break;
            case vm::Op::Loop:
                branches = loops = true;
                openLoops++;
                break;
            case vm::Op::Repeat: openLoops--; break;
            case vm::Op::Const:
            case vm::Op::Splat: break;
            default: arithmeticCost += openLoops == 0 ? 1 : kGuessedRounds;
        }
    }
}

void emitShader(const Shader& shader, vm::Address draw, std::span<const SamplerKey> samplerKeys,
                const StageInterface& stage) {
    vm::Host host;
    host.import = [&](int32_t number) {
        const auto slot = shader::InputSlot::fromId(number);
        if (slot.kind == Input::Uniforms) return vm::loadPointer(draw + offsetof(Draw, uniforms)).base.id;
        if (slot.kind == Input::DepthRange)
            return drawConstant<vm::F32>(draw, offsetof(Constants, depthRange), slot.index).id;
        return stage.input(slot);
    };
    host.exportValue = [&](int32_t number, vm::Id value) {
        stage.output(shader::OutputSlot::fromId(number), value);
    };
    host.call = [&](int32_t number, std::span<const vm::Id> arguments) {
        const auto call = shader::TextureCall::fromId(number);
        const auto index =
            std::find(shader.samplers.begin(), shader.samplers.end(), call.sampler) - shader.samplers.begin();
        const vm::Address textures = vm::loadPointer(draw + offsetof(Draw, textures));
        const vm::Address descriptor = vm::loadPointer(textures + call.sampler * sizeof(void*));
        const auto [red, green, blue, alpha] =
            emitSample(samplerKeys[index], descriptor, call, arguments, shader.lookups == 1);
        return std::vector{red.id, green.id, blue.id, alpha.id};
    };
    vm::inlineProgram(shader.program, host);
}

}  // namespace tessera::raster
