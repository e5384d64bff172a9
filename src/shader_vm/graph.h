#pragma once

#include <initializer_list>
#include <vector>

#include "shader_vm/facts.h"
#include "shader_vm/program.h"

namespace tessera::vm {

inline Instruction makeInstruction(Op op, Type type, std::initializer_list<Id> args, int32_t imm = 0,
                                   int32_t imm2 = 0) {
    Instruction instruction{op, type, 0, imm, imm2};
    for (const Id arg : args) instruction.args[instruction.argCount++] = arg;
    return instruction;
}

// A program under construction, in which no visible value is computed twice.
// Unlike in a Program, a Const serves everywhere whatever its place, and a Phi stands anywhere in its loop,
// with the Loop's Id as its imm. sweep() puts both where they belong.
class Graph {
public:
    Graph();

    // Appends an instruction, unless simplify() or an earlier twin gives its value.
    Id emit(Instruction&& instruction);
    Id emit(const Instruction& instruction) { return emit(Instruction(instruction)); }
    Id constant(Type type, uint32_t bits);

    // A value of the open `loop` that starts as `initial` and keeps it until setNext() says otherwise.
    Id emitPhi(Id loop, Id initial);
    void setNext(Id phi, Id next) { program_.code[phi].args[1] = next; }

    int allocateLocals(int words);

    const Instruction& operator[](Id id) const { return program_.code[id]; }
    const Facts& facts(Id id) const { return facts_[id]; }
    size_t size() const { return program_.code.size(); }
    const Program& program() const { return program_; }

    bool isConstant(Id id) const { return (*this)[id].op == Op::Const; }
    bool isConstant(Id id, uint32_t bits) const {
        return isConstant(id) && (*this)[id].imm == static_cast<int32_t>(bits);
    }
    // False for a value from an If that has ended, which is garbage if the If was skipped.
    bool isVisible(Id id) const { return regionIsOpen_[places_[id].region] != 0; }

private:
    struct Place {
        int region;
        // The first instruction that had this one as its youngest argument. Most never have a second, so most
        // instructions find or rule out a twin here, and stay out of the hash table.
        Id firstUser = kNoId;
    };
    struct Twin {
        uint32_t hash = 0;
        Id id = kNoId;
    };

    Id append(const Instruction& instruction, int region);
    Id findOrAppend(const Instruction& instruction);
    Id& twinOf(const Instruction& instruction);
    void growTwins();

    Program program_;
    std::vector<Facts> facts_;

    // Region 0 is the whole program, and each If's body is another.
    std::vector<Place> places_;
    std::vector<uint8_t> regionIsOpen_{1};
    std::vector<int> openRegions_{0};

    std::vector<Twin> twins_;  // Open addressing; a power of two in size, and at most half full.
    size_t twinCount_ = 0;
};

}  // namespace tessera::vm
