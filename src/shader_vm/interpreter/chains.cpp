#include "shader_vm/interpreter/chains.h"

#include <algorithm>

#include "shader_vm/evaluate.h"
#include "shader_vm/optimize.h"

namespace tessera::vm::interpreter {
namespace {

struct Link {
    int uses = 0;
    bool varies = false;  // From item to item. What does not is computed elsewhere.
    bool isDelayed = false;
    Id before = kNoId;  // The argument that was delayed for this instruction.
};

bool canBeDelayed(Op op) {
    return isLanewise(op) || op == Op::QuadShuffle || op == Op::Splat || op == Op::Load ||
           op == Op::LoadQuads;
}

std::vector<Link> findLinks(const std::vector<Instruction>& code) {
    std::vector<Link> links(code.size());
    for (Id id = 0; id < std::ssize(code); ++id) {
        const Instruction& instruction = code[id];
        links[id].varies = effectOf(instruction.op) != Effect::None ||
                           (instruction.op == Op::Argument && instruction.imm2 != 0);
        for (const Id argument : instruction.arguments()) {
            ++links[argument].uses;
            links[id].varies |= links[argument].varies;
        }
    }

    Id lastControl = kNoId;
    for (Id id = 0; id < std::ssize(code); ++id) {
        if (effectOf(code[id].op) == Effect::Control) lastControl = id;
        if (!isLanewise(code[id].op) && code[id].op != Op::QuadShuffle) continue;
        Id& before = links[id].before;
        for (const Id argument : code[id].arguments()) {
            const Link& link = links[argument];
            if (argument > lastControl && link.uses == 1 && link.varies && canBeDelayed(code[argument].op))
                before = std::max(before, argument);
        }
        if (before != kNoId) links[before].isDelayed = true;
    }
    return links;
}

}  // namespace

Program chainSingleUses(const Program& program) {
    const std::vector<Link> links = findLinks(program.code);
    std::vector<Id> order;
    order.reserve(links.size());
    for (Id id = 0; id < std::ssize(links); ++id) {
        if (links[id].isDelayed) continue;
        const auto start = std::ssize(order);
        for (Id link = id; link != kNoId; link = links[link].before) order.push_back(link);
        std::reverse(order.begin() + start, order.end());
    }
    return reordered(program, order);
}

}  // namespace tessera::vm::interpreter
