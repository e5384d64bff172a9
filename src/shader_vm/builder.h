// The untyped core of IR construction. Most code uses values.h and control_flow.h instead.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>

#include "shader_vm/program.h"

namespace tessera::vm {

class Flow;
class Graph;

// Collects the instructions that this thread emits while it lives. Builders nest: the newest is current.
// It holds the thread in ScopedFloatMode, so that constants fold as they would run.
class Builder {
public:
    Builder();
    ~Builder();
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;

    static Builder& current();

    // Appends an instruction, unless constant folding, an exact identity or an earlier twin gives its value.
    Id emit(Op op, Type type, std::initializer_list<Id> args = {}, int32_t imm = 0, int32_t imm2 = 0);
    Id emit(const Instruction& instruction);

    // The reference lasts until the next emit.
    const Instruction& operator[](Id id) const;
    std::optional<int32_t> constantBits(Id id) const;
    size_t size() const;

    // Reserves per-lane words for LoadLocal and StoreLocal, and returns the number of the first.
    int allocateLocals(int words);

    // The optimized program. The builder is spent.
    Program finish();

    // The builder's two halves, for the rest of this layer.
    Graph& graph();
    Flow& flow();

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Answers the open ends of a program as it is inlined. Each function may emit code, control flow too.
// `import` and `call` may be asked from inside the program's own Ifs and Loops, which activeLanes() knows
// nothing of: what they emit must not be kept for a later answer, nor assigned to an older Variable.
struct Host {
    std::function<Id(int32_t number)> import;
    std::function<void(int32_t number, Id value)> exportValue;
    std::function<std::vector<Id>(int32_t number, std::span<const Id> arguments)> call;
};

// Emits `program` into the current builder.
void inlineProgram(const Program& program, const Host& host);

// Emits a Call, and returns its F32 results.
std::vector<Id> callHost(int32_t number, std::span<const Id> arguments, int resultCount);

}  // namespace tessera::vm
