#include "ir_listing.h"

#include <sstream>

#include "base/shader_interface.h"
#include "base/text.h"

namespace tessera::cli {
namespace {

using shader::Input;
using shader::Output;

std::string component(const std::string& vector, int index) { return vector + "." + "xyzw"[index % 4]; }

std::string element(const std::string& array, int word) {
    return component(array + "[" + std::to_string(word / 4) + "]", word);
}

std::string varyingName(const glsl::Program& program, int word) {
    const glsl::VaryingComponent& part = program.varyings[word];
    return part.components == 1 ? part.name : part.name + ", component " + std::to_string(part.component);
}

std::string attributeName(const glsl::Program& program, int word) {
    for (const glsl::Attribute& attribute : program.attributes) {
        const int own = word - 4 * attribute.location;
        if (own < 0 || own >= 4 * attribute.type.columns) continue;
        return attribute.type.columns > 1 ? element(attribute.name, own) : component(attribute.name, own);
    }
    return {};
}

std::string nameOf(const glsl::Program& program, shader::InputSlot slot) {
    switch (slot.kind) {
        case Input::Uniforms: return "the address of the uniforms";
        case Input::Active: return "the lanes that matter";
        case Input::DepthRange: return slot.index == 0 ? "gl_DepthRange.near" : "gl_DepthRange.far";
        case Input::Attribute: return attributeName(program, slot.index);
        case Input::Varying: return varyingName(program, slot.index);
        case Input::FragCoord: return component("gl_FragCoord", slot.index);
        case Input::FrontFacing: return "gl_FrontFacing";
        case Input::PointCoord: return component("gl_PointCoord", slot.index);
        case Input::LastColor: return element("gl_LastFragData", slot.index);
    }
    return {};
}

std::string nameOf(const glsl::Program& program, shader::OutputSlot slot) {
    switch (slot.kind) {
        case Output::Position: return component("gl_Position", slot.index);
        case Output::PointSize: return "gl_PointSize";
        case Output::Varying: return varyingName(program, slot.index);
        case Output::Color: return element("gl_FragData", slot.index);
        case Output::Broadcast: return component("gl_FragColor", slot.index);
        case Output::Depth: return "gl_FragDepthEXT";
        case Output::Discarded: return "discard";
    }
    return {};
}

std::string listStage(const glsl::Program& program, const vm::Program& stage) {
    std::string text;
    std::istringstream lines(vm::print(stage));
    for (const vm::Instruction& instruction : stage.code) {
        // The listing has a line for every instruction but the constants.
        if (instruction.op == vm::Op::Const) continue;
        std::string line;
        std::getline(lines, line);
        std::string name;
        if (instruction.op == vm::Op::Import)
            name = nameOf(program, shader::InputSlot::fromId(instruction.imm));
        if (instruction.op == vm::Op::Export)
            name = nameOf(program, shader::OutputSlot::fromId(instruction.imm));
        text += name.empty() ? line + "\n" : formatted("%-32s // %s\n", line.c_str(), name.c_str());
    }
    return text;
}

}  // namespace

std::string listIr(const glsl::Program& program) {
    return "\nVertex shader\n" + listStage(program, program.vertex) + "\nFragment shader\n" +
           listStage(program, program.fragment) + "\n";
}

}  // namespace tessera::cli
