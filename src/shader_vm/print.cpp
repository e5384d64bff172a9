#include <charconv>

#include "shader_vm/evaluate.h"
#include "shader_vm/program.h"

namespace tessera::vm {
namespace {

#define TESSERA_VM_OP_NAME(name, effect) #name,
constexpr const char* kOpNames[] = {TESSERA_VM_OPS(TESSERA_VM_OP_NAME)};
#undef TESSERA_VM_OP_NAME

// A value's name starts with its type.
constexpr char kTypeLetters[] = "tfims";

std::string digits(auto... arguments) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), arguments...).ptr};
}

std::string integerText(int32_t value) {
    return value >= -0xffff && value <= 0xffff ? digits(value)
                                               : "0x" + digits(static_cast<uint32_t>(value), 16);
}

// Floats that are not a small number of sixty-fourths appear as their bits.
std::string floatText(int32_t bits) {
    const float value = lane::asFloat(static_cast<uint32_t>(bits));
    const double millionths = __builtin_fabs(value * 1e6);
    const bool isShort =
        millionths < 1e12 && lane::round(value * 64) == value * 64 && (bits << 1 == 0 || millionths >= 1);
    if (!isShort) return "float(0x" + digits(static_cast<uint32_t>(bits), 16) + ")";

    const auto count = static_cast<int64_t>(millionths);
    std::string fraction = digits(count % 1'000'000 + 1'000'000).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return (bits < 0 ? "-" : "") + digits(count / 1'000'000) + "." + (fraction.empty() ? "0" : fraction);
}

std::string nameOf(const Program& program, Id id) {
    const Instruction& value = program.code[id];
    if (value.op != Op::Const) return kTypeLetters[static_cast<int>(value.type)] + digits(id);
    if (value.type == Type::Mask) return value.imm != 0 ? "true" : "false";
    return value.type == Type::F32 ? floatText(value.imm) : integerText(value.imm);
}

std::string lineOf(const Program& program, Id id) {
    const Instruction& instruction = program.code[id];
    const bool hasValue = instruction.type != Type::None || effectOf(instruction.op) == Effect::None;
    std::string line = hasValue ? nameOf(program, id) + " = " : "";
    line += kOpNames[static_cast<int>(instruction.op)];
    for (const Id argument : instruction.arguments()) line += " " + nameOf(program, argument);
    if (instruction.imm != 0 || instruction.imm2 != 0) line += " #" + integerText(instruction.imm);
    if (instruction.imm2 != 0) line += " #" + integerText(instruction.imm2);
    return line;
}

}  // namespace

// Constants appear where they are used, and immediates that are not zero after a '#'.
std::string print(const Program& program) {
    std::string text;
    size_t depth = 0;
    for (Id id = 0; id < std::ssize(program.code); ++id) {
        const Op op = program.code[id].op;
        if (op == Op::Const) continue;
        if (op == Op::EndIf || op == Op::Repeat) --depth;
        text += std::string(2 * depth, ' ') + lineOf(program, id) + '\n';
        if (op == Op::If || op == Op::Loop) ++depth;
    }
    return text;
}

}  // namespace tessera::vm
