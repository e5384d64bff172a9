#include "shader_vm/replay.h"

#include <algorithm>

#include "shader_vm/flow.h"
#include "shader_vm/optimize.h"

namespace tessera::vm {
namespace {

class Replay {
public:
    Replay(const Program& program, Graph& graph, const Host* host)
        : code_(program.code),
          graph_(graph),
          host_(host),
          firstLocal_(graph.allocateLocals(program.localWords)),
          values_(code_.size(), kNoId) {}

    void run() {
        findRepeats();
        for (Id id = 0; id < std::ssize(code_); ++id) {
            if (effectOf(code_[id].op) == Effect::Control) {
                id = control(id);
            } else if (host_ == nullptr || !askHost(id)) {
                values_[id] = graph_.emit(translated(code_[id]));
            }
        }
    }

private:
    // Until a Loop is replayed, its value is the place of its Repeat.
    void findRepeats() {
        for (Id id = 0; id < std::ssize(code_); ++id) {
            if (code_[id].op == Op::Loop) openLoops_.push_back(id);
            if (code_[id].op != Op::Repeat) continue;
            values_[openLoops_.back()] = id;
            openLoops_.pop_back();
        }
    }

    Instruction translated(Instruction instruction) const {
        for (int i = 0; i < instruction.argCount; ++i) instruction.args[i] = values_[instruction.args[i]];
        if (instruction.op == Op::LoadLocal || instruction.op == Op::StoreLocal)
            instruction.imm += firstLocal_;
        return instruction;
    }

    // Returns the last instruction that it dealt with.
    Id control(Id id) {
        switch (code_[id].op) {
            case Op::If: return beginIf(id);
            case Op::EndIf:
                if (ifIsKept_.back()) graph_.emit(code_[id]);
                ifIsKept_.pop_back();
                return id;
            case Op::Loop: return beginLoop(id);
            default: endLoop(id); return id;
        }
    }

    Id beginIf(Id id) {
        const Id mask = values_[code_[id].args[0]];
        if (graph_.isConstant(mask, 0)) return skipIf(id);
        ifIsKept_.push_back(!graph_.isConstant(mask));
        if (ifIsKept_.back()) graph_.emit(translated(code_[id]));
        return id;
    }

    // What a skipped If computes is garbage, and zero will do for that.
    Id skipIf(Id id) {
        for (int depth = 1; depth > 0;) {
            const Instruction& skipped = code_[++id];
            depth += static_cast<int>(skipped.op == Op::If) - static_cast<int>(skipped.op == Op::EndIf);
            if (skipped.type == Type::None) continue;
            values_[id] = graph_.constant(skipped.type,
                                          skipped.op == Op::Const ? static_cast<uint32_t>(skipped.imm) : 0);
        }
        return id;
    }

    Id beginLoop(Id start) {
        const Instruction& again = code_[code_[values_[start]].args[0]];
        const bool runsOnce = again.op == Op::Const && again.imm == 0;
        values_[start] = runsOnce ? kNoId : graph_.emit(code_[start]);
        openLoops_.push_back(start);

        Id id = start + 1;
        for (; code_[id].op == Op::Phi; ++id) {
            const Id initial = values_[code_[id].args[0]];
            values_[id] =
                runsOnce || isTrivialPhi(code_[id], id) ? initial : graph_.emitPhi(values_[start], initial);
        }
        return id - 1;
    }

    void endLoop(Id repeat) {
        const Id start = openLoops_.back();
        openLoops_.pop_back();
        if (values_[start] == kNoId) return;
        for (Id id = start + 1; code_[id].op == Op::Phi; ++id) {
            if (!isTrivialPhi(code_[id], id)) graph_.setNext(values_[id], values_[code_[id].args[1]]);
        }
        graph_.emit(translated(code_[repeat]));
    }

    // Returns whether the instruction is an open end. A Call's value is the place of its first result.
    bool askHost(Id id) {
        const Instruction& instruction = code_[id];
        switch (instruction.op) {
            case Op::Import:
                withOwnBudget([&] { values_[id] = host_->import(instruction.imm); });
                return true;
            case Op::Export: host_->exportValue(instruction.imm, values_[instruction.args[0]]); return true;
            case Op::Tuple: return true;
            case Op::Call: withOwnBudget([&] { values_[id] = call(instruction); }); return true;
            case Op::Result:
                if (code_[instruction.args[0]].op != Op::Call) return false;
                values_[id] = callResults_[values_[instruction.args[0]] + instruction.imm];
                return true;
            default: return false;
        }
    }

    Id call(const Instruction& instruction) {
        std::vector<Id> arguments;
        for (const Id tuple : instruction.arguments()) {
            for (const Id argument : code_[tuple].arguments()) arguments.push_back(values_[argument]);
        }
        const std::vector<Id> results = host_->call(instruction.imm, arguments);
        callResults_.insert(callResults_.end(), results.begin(), results.end());
        return static_cast<Id>(callResults_.size() - results.size());
    }

    // What a host's loop leaves of its budget could not be carried out of the replayed If around it.
    static void withOwnBudget(auto ask) {
        Flow& flow = Builder::current().flow();
        const int budget = flow.replaceBudget();
        ask();
        flow.restoreBudget(budget);
    }

    const std::vector<Instruction>& code_;
    Graph& graph_;
    const Host* host_;
    int firstLocal_;
    std::vector<Id> values_;  // What each instruction of the program became in the graph.
    std::vector<Id> callResults_;
    std::vector<Id> openLoops_;
    std::vector<bool> ifIsKept_;
};

}  // namespace

void replay(const Program& program, Graph& graph, const Host* host) { Replay(program, graph, host).run(); }

void inlineProgram(const Program& program, const Host& host) {
    replay(program, Builder::current().graph(), &host);
}

std::vector<Id> callHost(int32_t number, std::span<const Id> arguments, int resultCount) {
    Builder& builder = Builder::current();
    builder.flow().expectWork(costOf(Op::Call));

    Instruction call{Op::Call, Type::None, 0, number, resultCount};
    while (!arguments.empty()) {
        Instruction tuple{Op::Tuple};
        tuple.argCount = static_cast<uint8_t>(std::min(arguments.size(), tuple.args.size()));
        std::copy_n(arguments.begin(), tuple.argCount, tuple.args.begin());
        arguments = arguments.subspan(tuple.argCount);
        call.args[call.argCount++] = builder.emit(tuple);
    }
    const Id id = builder.emit(call);

    std::vector<Id> results(resultCount);
    for (int i = 0; i < resultCount; ++i) results[i] = builder.emit(Op::Result, Type::F32, {id}, i);
    return results;
}

}  // namespace tessera::vm
