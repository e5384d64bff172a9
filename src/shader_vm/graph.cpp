#include "shader_vm/graph.h"

#include <algorithm>

#include "shader_vm/simplify.h"

namespace tessera::vm {
namespace {

constexpr size_t kUsualSize = 1024;

uint32_t hashOf(const Instruction& instruction) {
    const auto pair = [](int32_t low, int32_t high) {
        return uint64_t{static_cast<uint32_t>(low)} | uint64_t{static_cast<uint32_t>(high)} << 32;
    };
    const auto& args = instruction.args;
    uint64_t hash = pair(args[0], args[1] ^ args[4] << 12 ^ args[5] << 20) * 0x9e3779b97f4a7c15;
    hash ^= pair(instruction.imm, args[2] ^ args[3] << 12) * 0xc2b2ae3d27d4eb4f;
    hash ^= pair(static_cast<int>(instruction.op), instruction.imm2) * 0x165667b19e3779f9;
    return static_cast<uint32_t>((hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

}  // namespace

Graph::Graph() : twins_(kUsualSize / 2) {
    program_.code.reserve(kUsualSize);
    facts_.reserve(kUsualSize);
    places_.reserve(kUsualSize);
}

Id Graph::emit(Instruction&& instruction) {
    const Id simpler = simplify(*this, instruction);
    if (simpler != kNoId) return simpler;
    if (effectOf(instruction.op) == Effect::None) return findOrAppend(instruction);

    if (instruction.op == Op::If) {
        openRegions_.push_back(static_cast<int>(regionIsOpen_.size()));
        regionIsOpen_.push_back(1);
    } else if (instruction.op == Op::EndIf) {
        regionIsOpen_[openRegions_.back()] = 0;
        openRegions_.pop_back();
    }
    return append(instruction, openRegions_.back());
}

Id Graph::constant(Type type, uint32_t bits) {
    return findOrAppend(makeInstruction(Op::Const, type, {}, static_cast<int32_t>(bits)));
}

Id Graph::emitPhi(Id loop, Id initial) {
    const Id phi = append(makeInstruction(Op::Phi, (*this)[initial].type, {initial, initial}, loop),
                          places_[loop].region);
    setNext(phi, phi);
    return phi;
}

int Graph::allocateLocals(int words) {
    program_.localWords += words;
    return program_.localWords - words;
}

Id Graph::append(const Instruction& instruction, int region) {
    facts_.push_back(deduceFacts(instruction, facts_.data()));
    places_.push_back({region});
    program_.code.push_back(instruction);
    return static_cast<Id>(size() - 1);
}

Id Graph::findOrAppend(const Instruction& instruction) {
    Id& twin = twinOf(instruction);
    if (twin != kNoId && isVisible(twin)) return twin;
    twin = static_cast<Id>(size());
    return append(instruction, instruction.op == Op::Const ? 0 : openRegions_.back());
}

// Where the latest instruction that equals this one is noted, or would be.
Id& Graph::twinOf(const Instruction& instruction) {
    const Id youngest = std::max(std::max(instruction.args[0], instruction.args[1]), instruction.args[2]);
    if (youngest != kNoId) {
        Id& user = places_[youngest].firstUser;
        if (user == kNoId || (*this)[user] == instruction) return user;
    }

    if (2 * twinCount_ >= twins_.size()) growTwins();
    const uint32_t hash = hashOf(instruction);
    const size_t wrap = twins_.size() - 1;
    size_t at = hash & wrap;
    for (; twins_[at].id != kNoId; at = (at + 1) & wrap) {
        if (twins_[at].hash == hash && (*this)[twins_[at].id] == instruction) return twins_[at].id;
    }
    ++twinCount_;
    twins_[at].hash = hash;
    return twins_[at].id;
}

void Graph::growTwins() {
    std::vector<Twin> grown(4 * twins_.size());
    const size_t wrap = grown.size() - 1;
    for (const Twin& twin : twins_) {
        if (twin.id == kNoId) continue;
        size_t at = twin.hash & wrap;
        while (grown[at].id != kNoId) at = (at + 1) & wrap;
        grown[at] = twin;
    }
    twins_ = std::move(grown);
}

}  // namespace tessera::vm
