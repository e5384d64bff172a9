#include "glsl/harness.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "base/float_mode.h"
#include "shader_vm/kernel.h"
#include "shader_vm/memory.h"

namespace tessera::glsl::test {
namespace {

using shader::Input;
using vm::F32;
using vm::I32;

vm::Id answerImport(int32_t number, int activeLanes) {
    const auto slot = shader::InputSlot::fromId(number);
    const I32 lane = vm::laneIndex();
    if (slot.kind == Input::Uniforms) return vm::argument(0).base.id;
    if (slot.kind == Input::Active) return (lane < activeLanes).id;
    if (slot.kind == Input::FrontFacing) return ((lane & 1) == 1).id;
    if (slot.kind != Input::FragCoord) return toFloat(lane * 100 + slot.index).id;
    return toFloat(slot.index == 0 ? lane : (lane & 2) * 5 + (lane & 1)).id;
}

std::vector<vm::Id> answerLookup(int32_t number, std::span<const vm::Id> arguments) {
    const F32 sampler = static_cast<float>(shader::TextureCall::fromId(number).sampler);
    const F32 count = static_cast<float>(arguments.size() - 1);
    return {arguments[1], arguments.back(), sampler.id, count.id};
}

Program buildOrThrow(const std::string& vertex, const std::string& fragment) {
    LinkResult result = build(vertex, fragment);
    if (!result.program) throw std::runtime_error(result.log + fragment);
    return std::move(*result.program);
}

}  // namespace

LinkResult build(const std::string& vertex, const std::string& fragment,
                 const std::map<std::string, int>& bindings) {
    const CompileResult first = compile(Stage::Vertex, vertex);
    const CompileResult second = compile(Stage::Fragment, fragment);
    if (!first.shader || !second.shader) return {std::nullopt, first.log + second.log};
    return link(*first.shader, *second.shader, bindings);
}

std::string fragmentShader(const std::string& body, const std::string& globals) {
    return "precision highp float;\n" + globals +
           "\nvoid main() { int x = int(gl_FragCoord.x); vec4 color;\n" + body + "\ngl_FragColor = color; }";
}

int countOps(const vm::Program& program, vm::Op op) {
    const auto matches = [op](const vm::Instruction& instruction) { return instruction.op == op; };
    return static_cast<int>(std::count_if(program.code.begin(), program.code.end(), matches));
}

bool Outputs::has(shader::Output kind, int index) const {
    return bySlot.contains(shader::OutputSlot{kind, index}.id());
}

float Outputs::at(shader::Output kind, int index, int lane) const {
    return bySlot.at(shader::OutputSlot{kind, index}.id())[lane];
}

Vec4 Outputs::color(int lane) const {
    Vec4 result{};
    for (int i = 0; i < 4; ++i) result[i] = at(shader::Output::Broadcast, i, lane);
    return result;
}

Runner::Runner(Program program) : program_(std::move(program)), uniforms_(program_.uniformWords + 4) {}

Runner::Runner(const std::string& vertex, const std::string& fragment)
    : Runner(buildOrThrow(vertex, fragment)) {}

void Runner::setUniform(const std::string& name, const std::vector<float>& values) {
    const auto uniform = std::find_if(program_.uniforms.begin(), program_.uniforms.end(),
                                      [&](const Uniform& each) { return each.name == name; });
    if (uniform == program_.uniforms.end()) throw std::runtime_error("no uniform " + name);
    size_t word = uniform->offset;
    for (const float value : values) {
        const bool isFloat = uniform->type.basic == BasicType::Float;
        uniforms_.at(word++) = isFloat ? std::bit_cast<int32_t>(value) : static_cast<int32_t>(value);
    }
}

Outputs Runner::run(const vm::Program& stage, int activeLanes, const Settings& machine) const {
    std::vector<int32_t> slots;
    vm::Builder builder;
    const auto storeExport = [&](int32_t number, vm::Id id) {
        const bool isMask = builder[id].type == vm::Type::Mask;
        const F32 value = isMask ? select(vm::Mask::fromId(id), 1.f, 0.f) : F32::fromId(id);
        vm::store(vm::argument(1) + slots.size() * sizeof(Lanes), value);
        slots.push_back(number);
    };
    vm::inlineProgram(stage, {[&](int32_t number) { return answerImport(number, activeLanes); }, storeExport,
                              answerLookup});
    const auto kernel = vm::compile(builder.finish(), machine.backend, machine.isa);

    std::vector<Lanes> values(slots.size());
    const ScopedFloatMode floatMode;
    Outputs outputs{.finished = kernel->run({uniforms_.data(), values.data()}, 1)};
    for (size_t i = 0; i < slots.size(); ++i) outputs.bySlot[slots[i]] = values[i];
    return outputs;
}

}  // namespace tessera::glsl::test
