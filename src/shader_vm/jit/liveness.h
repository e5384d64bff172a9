// Which values of a machine program are needed where. A position is an instruction's index.
#pragma once

#include <limits>

#include "shader_vm/jit/machine_program.h"

namespace tessera::vm::jit {

// Instruction choice leaves behind whatever it has folded into a later instruction; this sweeps it up.
void removeDeadInstructions(MachineProgram& program);

struct LiveRange {
    int start = 0;
    int end = 0;  // The last use, or the end of a loop that uses the value and does not define it.
};

struct LoopExtent {
    int start = 0;
    int end = 0;
    PerBank<int> ownPressure{};  // The most values defined within the loop that are live at once.
};

class Liveness {
public:
    static constexpr int kNever = std::numeric_limits<int>::max();

    explicit Liveness(const MachineProgram& program);

    const std::vector<LiveRange>& ranges() const { return ranges_; }
    const std::vector<LoopExtent>& loops() const { return loops_; }  // In order of their starts.

    // The first use after `position`, or kNever. Positions must not decrease from call to call.
    int nextUse(VirtualRegister value, int position) {
        int& cursor = firstUse_[value];
        while (uses_[cursor] <= position) ++cursor;
        return uses_[cursor];
    }

private:
    void findLoopsAndUses(const MachineProgram& program);
    void findRanges(const MachineProgram& program);
    void measurePressure(const MachineProgram& program);

    std::vector<LiveRange> ranges_;
    std::vector<LoopExtent> loops_;
    std::vector<int> uses_;      // Each value's in order, followed by kNever.
    std::vector<int> firstUse_;  // Indexes uses_.
};

}  // namespace tessera::vm::jit
