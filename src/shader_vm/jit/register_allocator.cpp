#include "shader_vm/jit/register_allocator.h"

#include <algorithm>
#include <bit>
#include <queue>

#include "shader_vm/jit/liveness.h"

namespace tessera::vm::jit {
namespace {

constexpr int kMaxRegisters = 32;
constexpr int kNoRegister = Location::kInMemory;

constexpr uint32_t bit(int reg) { return 1u << reg; }

void forEachRegister(uint32_t set, auto visit) {
    for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

// What one bank's registers hold at some point of the program.
struct Contents {
    uint32_t occupied = 0;
    std::array<VirtualRegister, kMaxRegisters> values{};

    bool holds(int reg, VirtualRegister value) const { return (occupied & bit(reg)) && values[reg] == value; }
    void put(int reg, VirtualRegister value) {
        occupied |= bit(reg);
        values[reg] = value;
    }
    Location find(VirtualRegister value) const {
        Location found{.slotOf = value};
        forEachRegister(occupied, [&](int reg) {
            if (values[reg] == value) found = {reg};
        });
        return found;
    }
};

struct ValueState {
    int reg = kNoRegister;
    int preferred = kNoRegister;  // Where a back edge wants it.
    bool needsSlot = false;
    int usesInLoop = 0;  // Zero except while a loop's entry is being planned.
};

// An If or a Loop that has begun, and the registers as they were at its start.
struct OpenRegion {
    int start = 0;
    int end = 0;  // Loops only.
    PerBank<Contents> contents;
};

class Allocator {
public:
    Allocator(MachineProgram& program, const RegisterFile& file)
        : program_(program),
          file_(file),
          liveness_(program),
          ranges_(liveness_.ranges()),
          states_(program.banks.size()) {}

    Allocation run() {
        result_.firstMove.reserve(program_.code.size() + 1);
        for (const MachineInstruction& instruction : program_.code) {
            result_.firstMove.push_back(static_cast<uint32_t>(result_.moves.size()));
            const std::span<Operand> operands = program_.operandsOf(instruction);
            switch (instruction.flow) {
                case Flow::Straight: allocate(operands); break;
                case Flow::If: ifs_.push_back({.start = position_, .contents = contents_}); break;
                case Flow::EndIf: joinSkippedPath(); break;
                case Flow::Loop: enterLoop(operands); break;
                case Flow::Repeat: closeLoop(operands); break;
            }
            ++position_;
        }
        result_.firstMove.push_back(static_cast<uint32_t>(result_.moves.size()));
        assignSlots();
        return std::move(result_);
    }

private:
    Bank bankOf(VirtualRegister value) const { return program_.banks[value]; }
    bool inRegister(VirtualRegister value) const { return states_[value].reg != kNoRegister; }
    bool isDead(VirtualRegister value) const { return ranges_[value].end <= position_; }
    uint32_t freeRegisters(Bank bank) const {
        return (bit(file_[bank].count) - 1) & ~contents_[bank].occupied;
    }

    Location locationOf(VirtualRegister value) const {
        return inRegister(value) ? Location{states_[value].reg} : Location{.slotOf = value};
    }

    void assign(VirtualRegister value, int reg) {
        contents_[bankOf(value)].put(reg, value);
        result_.usedRegisters[bankOf(value)] |= bit(reg);
        states_[value].reg = reg;
    }

    void release(VirtualRegister value) {
        if (!inRegister(value)) return;
        contents_[bankOf(value)].occupied &= ~bit(states_[value].reg);
        states_[value].reg = kNoRegister;
    }

    void evict(VirtualRegister value) {
        states_[value].needsSlot |= !isDead(value);
        release(value);
    }

    void releaseTheDead() {
        for (const Contents& contents : contents_) {
            forEachRegister(contents.occupied, [&](int reg) {
                if (isDead(contents.values[reg])) release(contents.values[reg]);
            });
        }
    }

    // How little it would hurt to take `reg` from its value.
    int64_t evictionScore(Bank bank, int reg) {
        const VirtualRegister value = contents_[bank].values[reg];
        int next = liveness_.nextUse(value, position_);
        if (!loops_.empty() && loops_.back().contents[bank].holds(reg, value)) {
            next = std::min(next, loops_.back().end);
        }
        // A value that is in memory already costs no new store.
        return int64_t{next - position_} * (states_[value].needsSlot ? 2 : 1);
    }

    // A register that the current instruction does not use yet, emptied if need be.
    int takeRegister(VirtualRegister value) {
        const Bank bank = bankOf(value);
        if (const uint32_t free = freeRegisters(bank)) {
            const int preferred = states_[value].preferred;
            return preferred != kNoRegister && (free & bit(preferred)) ? preferred : std::countr_zero(free);
        }
        int victim = 0;
        int64_t best = -1;
        forEachRegister(contents_[bank].occupied & ~locked_[bank], [&](int reg) {
            if (const int64_t score = evictionScore(bank, reg); score > best) {
                best = score;
                victim = reg;
            }
        });
        evict(contents_[bank].values[victim]);
        return victim;
    }

    uint8_t lock(VirtualRegister value) {
        locked_[bankOf(value)] |= bit(states_[value].reg);
        return static_cast<uint8_t>(states_[value].reg);
    }

    uint8_t load(VirtualRegister value) {
        if (!inRegister(value)) {
            assign(value, takeRegister(value));
            result_.moves.push_back({bankOf(value), locationOf(value), {.slotOf = value}});
        }
        return lock(value);
    }

    // Reading a slot as an operand is free, unless the value is soon wanted again and there is room for it.
    bool isBetterLeftInMemory(VirtualRegister value) {
        constexpr int kSoon = 12;
        return !inRegister(value) &&
               (freeRegisters(bankOf(value)) == 0 || liveness_.nextUse(value, position_) - position_ > kSoon);
    }

    void allocateSources(std::span<Operand> operands) {
        for (const Operand& operand : operands) {
            forEachRead(operand, [&](VirtualRegister value) {
                if (inRegister(value)) lock(value);
            });
        }
        bool readsSlot = false;
        for (Operand& operand : operands) {
            if (operand.isResult() || operand.value == kNoValue) continue;
            if (operand.mayBeSlot && !readsSlot && isBetterLeftInMemory(operand.value)) {
                operand.kind = Operand::Kind::Slot;
                readsSlot = true;
                continue;
            }
            operand.reg = load(operand.value);
            if (operand.index != kNoValue) operand.indexReg = load(operand.index);
        }
    }

    // The register of a source that ends here and that `result` may replace, if there is one.
    int inheritRegister(VirtualRegister result, std::span<const Operand> operands) {
        const int preferred = states_[result].preferred;
        const Operand* donor = nullptr;
        for (const Operand& operand : operands) {
            if (!operand.mayBeOverwritten || operand.value == kNoValue || !inRegister(operand.value))
                continue;
            if (operand.kind == Operand::Kind::Slot || !isDead(operand.value) ||
                bankOf(operand.value) != bankOf(result))
                continue;
            if (!donor || operand.reg == preferred) donor = &operand;
        }
        if (!donor) return kNoRegister;
        if (preferred != kNoRegister && (freeRegisters(bankOf(result)) & bit(preferred))) return preferred;
        release(donor->value);
        return donor->reg;
    }

    void allocate(std::span<Operand> operands) {
        locked_ = {};
        allocateSources(operands);
        for (Operand& operand : operands) {
            if (!operand.isResult()) continue;
            const int inherited =
                &operand == operands.data() ? inheritRegister(operand.value, operands) : kNoRegister;
            assign(operand.value, inherited != kNoRegister ? inherited : takeRegister(operand.value));
            operand.reg = lock(operand.value);
        }
        for (const Operand& operand : operands) {
            if (operand.value != kNoValue && isDead(operand.value)) release(operand.value);
            if (operand.index != kNoValue && isDead(operand.index)) release(operand.index);
        }
    }

    void flushMoves(Bank bank) {
        sequenceMoves(parallel_, file_[bank].count, result_.moves);
        parallel_.clear();
    }

    // The path through the body sets the registers; the path around it catches up.
    void joinSkippedPath() {
        const OpenRegion& skipped = ifs_.back();
        for (Bank bank : kBanks) {
            forEachRegister(contents_[bank].occupied, [&](int reg) {
                const VirtualRegister value = contents_[bank].values[reg];
                if (ranges_[value].start > skipped.start || skipped.contents[bank].holds(reg, value)) return;
                parallel_.push_back({bank, {reg}, skipped.contents[bank].find(value)});
            });
            flushMoves(bank);
        }
        ifs_.pop_back();
    }

    // The values from before `loop` that deserve a register in it, best first: those that it reads most,
    // and then those that merely have one.
    std::vector<VirtualRegister> rankInheritedValues(const LoopExtent& loop) {
        std::vector<VirtualRegister> values;
        const auto count = [&](VirtualRegister value) {
            if (ranges_[value].start < loop.start && states_[value].usesInLoop++ == 0)
                values.push_back(value);
        };
        for (int position = loop.start + 1; position <= loop.end; ++position) {
            for (const Operand& operand : program_.operandsOf(program_.code[position])) {
                forEachRead(operand, count);
            }
        }
        std::sort(values.begin(), values.end(), [&](VirtualRegister a, VirtualRegister b) {
            return std::pair(states_[a].usesInLoop, a) > std::pair(states_[b].usesInLoop, b);
        });
        for (const Contents& contents : contents_) {
            forEachRegister(contents.occupied, [&](int reg) {
                if (!isDead(contents.values[reg])) count(contents.values[reg]);
            });
        }
        for (VirtualRegister value : values) states_[value].usesInLoop = 0;
        return values;
    }

    // Chooses what a bank holds at the top of a loop, and makes it so.
    void arrangeLoopEntry(Bank bank, const LoopExtent& loop, std::span<Operand> phis,
                          std::span<const VirtualRegister> inherited) {
        struct Resident {
            VirtualRegister value;
            Location from;
        };
        std::vector<Resident> residents;
        const int count = file_[bank].count;
        int room = count - loop.ownPressure[bank] - 1;
        for (VirtualRegister value : inherited) {
            if (bankOf(value) == bank && room-- > 0) residents.push_back({value, locationOf(value)});
        }
        for (size_t i = 0; i < phis.size(); i += 2) {
            const VirtualRegister phi = phis[i].value;
            if (bankOf(phi) != bank) continue;
            if (std::ssize(residents) < count - 1) {
                residents.push_back({phi, locationOf(phis[i + 1].value)});
            } else {
                states_[phi].needsSlot = true;
                parallel_.push_back({bank, {.slotOf = phi}, locationOf(phis[i + 1].value)});
            }
        }

        Contents wanted;
        std::erase_if(residents, [&](const Resident& resident) {
            const bool stays = resident.from.isRegister() && !(wanted.occupied & bit(resident.from.reg));
            if (stays) wanted.put(resident.from.reg, resident.value);
            return stays;
        });
        for (const Resident& resident : residents) {
            const int reg = std::countr_one(wanted.occupied);
            wanted.put(reg, resident.value);
            parallel_.push_back({bank, {reg}, resident.from});
        }
        flushMoves(bank);

        forEachRegister(contents_[bank].occupied, [&](int reg) {
            if (!wanted.holds(reg, contents_[bank].values[reg])) evict(contents_[bank].values[reg]);
        });
        forEachRegister(wanted.occupied, [&](int reg) { assign(wanted.values[reg], reg); });
    }

    void enterLoop(std::span<Operand> phis) {
        const LoopExtent& loop = liveness_.loops()[loopsEntered_++];
        const std::vector<VirtualRegister> inherited = rankInheritedValues(loop);
        for (Bank bank : kBanks) arrangeLoopEntry(bank, loop, phis, inherited);

        const std::span<const Operand> nextValues = program_.operandsOf(program_.code[loop.end]);
        for (size_t i = 0; i < nextValues.size(); ++i) {
            Operand& phi = phis[2 * i];
            if (inRegister(phi.value)) {
                phi.reg = static_cast<uint8_t>(states_[phi.value].reg);
                states_[nextValues[i].value].preferred = states_[phi.value].reg;
            } else {
                phi.kind = Operand::Kind::Slot;
            }
        }
        loops_.push_back({loop.start, loop.end, contents_});
        releaseTheDead();
    }

    void closeLoop(std::span<const Operand> nextValues) {
        const OpenRegion& loop = loops_.back();
        const std::span<const Operand> phis = program_.operandsOf(program_.code[loop.start]);
        for (Bank bank : kBanks) {
            forEachRegister(loop.contents[bank].occupied, [&](int reg) {
                const VirtualRegister value = loop.contents[bank].values[reg];
                if (ranges_[value].start < loop.start) parallel_.push_back({bank, {reg}, locationOf(value)});
            });
            for (size_t i = 0; i < nextValues.size(); ++i) {
                const Operand& phi = phis[2 * i];
                if (bankOf(phi.value) != bank) continue;
                const Location to = phi.isRegister() ? Location{phi.reg} : Location{.slotOf = phi.value};
                parallel_.push_back({bank, to, locationOf(nextValues[i].value)});
                // The back edge writes the phi's slot, so nothing else may have that before the loop ends.
                ranges_[phi.value].end = std::max(ranges_[phi.value].end, position_);
            }
            flushMoves(bank);
        }
        loops_.pop_back();
        releaseTheDead();
    }

    // Values share a slot when their ranges do not meet. Wide slots come first, which keeps all aligned.
    void assignSlots() {
        PerBank<std::vector<VirtualRegister>> spilled;
        for (const MachineInstruction& instruction : program_.code) {
            for (const Operand& operand : program_.operandsOf(instruction)) {
                if (operand.isResult() && states_[operand.value].needsSlot) {
                    spilled[bankOf(operand.value)].push_back(operand.value);
                }
            }
        }
        result_.slots.assign(states_.size(), Allocation::kNoSlot);
        int size = file_[Bank::Vector].slotBytes;  // kSpareSlot
        for (Bank bank : {Bank::Vector, Bank::General, Bank::Mask}) {
            using Lease = std::pair<int, int>;  // Until when, and which slot.
            std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
            for (VirtualRegister value : spilled[bank]) {
                int& slot = result_.slots[value];
                if (!leases.empty() && leases.top().first < ranges_[value].start) {
                    slot = leases.top().second;
                    leases.pop();
                } else {
                    slot = size;
                    size += file_[bank].slotBytes;
                }
                leases.emplace(ranges_[value].end, slot);
            }
        }
        result_.slotBytes = size;
    }

    MachineProgram& program_;
    const RegisterFile& file_;
    Liveness liveness_;
    std::vector<LiveRange> ranges_;
    std::vector<ValueState> states_;
    Allocation result_;

    int position_ = 0;
    PerBank<Contents> contents_{};
    PerBank<uint32_t> locked_{};  // The registers of the current instruction.
    std::vector<OpenRegion> ifs_;
    std::vector<OpenRegion> loops_;
    size_t loopsEntered_ = 0;
    std::vector<Move> parallel_;
};

}  // namespace

Allocation allocateRegisters(MachineProgram& program, const RegisterFile& file) {
    return Allocator(program, file).run();
}

}  // namespace tessera::vm::jit
