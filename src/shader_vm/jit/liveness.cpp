#include "shader_vm/jit/liveness.h"

#include <algorithm>

namespace tessera::vm::jit {

void removeDeadInstructions(MachineProgram& program) {
    std::vector<uint8_t> used(program.banks.size());
    auto kept = program.code.end();
    for (auto instruction = program.code.rbegin(); instruction != program.code.rend(); ++instruction) {
        bool hasResult = false;
        bool needed = instruction->flow != Flow::Straight;
        for (const Operand& operand : program.operandsOf(*instruction)) {
            hasResult |= operand.isResult();
            needed |= operand.isResult() && used[operand.value];
        }
        if (hasResult && !needed) continue;
        for (const Operand& operand : program.operandsOf(*instruction)) {
            forEachRead(operand, [&](VirtualRegister value) { used[value] = true; });
        }
        *--kept = *instruction;
    }
    program.code.erase(program.code.begin(), kept);
}

Liveness::Liveness(const MachineProgram& program)
    : ranges_(program.banks.size(), {.start = -1, .end = -1}), firstUse_(program.banks.size()) {
    findLoopsAndUses(program);
    findRanges(program);
    measurePressure(program);
}

void Liveness::findLoopsAndUses(const MachineProgram& program) {
    const int size = static_cast<int>(program.code.size());
    std::vector<size_t> open;
    for (int position = 0; position < size; ++position) {
        const MachineInstruction& instruction = program.code[position];
        for (const Operand& operand : program.operandsOf(instruction)) {
            forEachRead(operand, [&](VirtualRegister value) { ++firstUse_[value]; });
        }
        if (instruction.flow == Flow::Loop) {
            open.push_back(loops_.size());
            loops_.push_back({.start = position});
        } else if (instruction.flow == Flow::Repeat) {
            loops_[open.back()].end = position;
            open.pop_back();
        }
    }

    // Each count becomes the end of the value's list, which then fills from the back.
    int total = 0;
    for (int& entry : firstUse_) {
        total += entry + 1;
        entry = total - 1;
    }
    uses_.assign(total, kNever);
    for (int position = size - 1; position >= 0; --position) {
        for (const Operand& operand : program.operandsOf(program.code[position])) {
            forEachRead(operand, [&](VirtualRegister value) { uses_[--firstUse_[value]] = position; });
        }
    }
}

void Liveness::findRanges(const MachineProgram& program) {
    std::vector<const LoopExtent*> open;
    const LoopExtent* nextLoop = loops_.data();
    int position = 0;
    const auto extend = [&](VirtualRegister value) {
        LiveRange& range = ranges_[value];
        range.end = std::max(range.end, position);
        for (auto loop = open.rbegin(); loop != open.rend() && (*loop)->start > range.start; ++loop) {
            range.end = std::max(range.end, (*loop)->end);
        }
    };
    for (const MachineInstruction& instruction : program.code) {
        for (const Operand& operand : program.operandsOf(instruction)) {
            if (operand.isResult()) ranges_[operand.value] = {position, position};
            forEachRead(operand, extend);
        }
        if (instruction.flow == Flow::Loop) open.push_back(nextLoop++);
        if (instruction.flow == Flow::Repeat) open.pop_back();
        ++position;
    }
}

void Liveness::measurePressure(const MachineProgram& program) {
    // A value counts from its definition until just before its last use, where a result may replace it.
    std::vector<PerBank<int>> change(program.code.size() + 1);
    for (size_t value = 0; value < ranges_.size(); ++value) {
        const auto [start, end] = ranges_[value];
        if (start < 0) continue;
        ++change[start][program.banks[value]];
        --change[std::max(end, start + 1)][program.banks[value]];
    }
    // What a loop inherits stays live throughout, so any rise from its start, phis included, is its own.
    for (LoopExtent& loop : loops_) {
        PerBank<int> live{};
        for (const Operand& operand : program.operandsOf(program.code[loop.start])) {
            if (operand.isResult()) ++live[program.banks[operand.value]];
        }
        loop.ownPressure = live;
        for (int position = loop.start + 1; position < loop.end; ++position) {
            for (Bank bank : kBanks) {
                live[bank] += change[position][bank];
                loop.ownPressure[bank] = std::max(loop.ownPressure[bank], live[bank]);
            }
        }
    }
}

}  // namespace tessera::vm::jit
