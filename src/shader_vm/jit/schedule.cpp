#include "shader_vm/jit/schedule.h"

#include <algorithm>

namespace tessera::vm::jit {
namespace {

constexpr int kNoRegion = -1;

// Regions are numbered as they open, so those within one follow it without a gap.
struct Region {
    int parent = kNoRegion;
    int lastWithin = 0;
    bool isLoop = false;
    Id opener = kNoId;
    Id first = kNoId;  // The instructions placed so far, linked by Node::next.
    Id last = kNoId;
};

struct Node {
    int usersRegion = kNoRegion;  // The innermost region that holds every user.
    float delayCost = 0;          // Registers that stay occupied while this instruction is put off.
    int height = 0;               // Of the tree of delayed instructions that ends here.
    bool delayed = false;         // Placed when a user is, and not at its own turn.
    bool placed = false;
    Id next = kNoId;
};

class Scheduler {
public:
    explicit Scheduler(const Program& program)
        : result_{program.code, std::vector<Placement>(program.code.size())}, nodes_(program.code.size()) {}

    Schedule run() {
        bypassBitcasts();
        hoistOutOfLoops();
        sinkIntoIfs();
        chooseWhatToDelay();
        placeAll();
        result_.prologue = listOf(kPrologue);
        result_.body = listOf(kItemLoop);
        return std::move(result_);
    }

private:
    Id size() const { return static_cast<Id>(code_.size()); }
    bool isPure(Id id) const { return effectOf(code_[id].op) == Effect::None; }
    bool isAlias(Id id) const { return code_[id].op == Op::Bitcast || code_[id].op == Op::Result; }
    Id producer(Id id) const { return result_.producer(id); }
    int& regionOf(Id id) { return placements_[id].region; }
    bool holds(int outer, int inner) const { return outer <= inner && inner <= regions_[outer].lastWithin; }

    void bypassBitcasts() {
        for (Instruction& instruction : code_) {
            for (int i = 0; i < instruction.argCount; ++i) {
                Id& argument = instruction.args[i];
                while (code_[argument].op == Op::Bitcast) argument = code_[argument].args[0];
            }
        }
    }

    int open(int parent, bool isLoop, Id opener) {
        regions_.push_back({.parent = parent, .isLoop = isLoop, .opener = opener});
        return static_cast<int>(regions_.size()) - 1;
    }

    int close(int region) {
        regions_[region].lastWithin = static_cast<int>(regions_.size()) - 1;
        return regions_[region].parent;
    }

    // Builds the regions, and puts each pure instruction outside the loops that do not change it.
    void hoistOutOfLoops() {
        int current = open(open(kNoRegion, false, kNoId), true, kNoId);
        std::vector<int> loops{current};
        for (Id id = 0; id < size(); ++id) {
            const Op op = code_[id].op;
            if (op == Op::Loop) loops.push_back(current = open(current, true, id));
            regionOf(id) = isPure(id) ? hoistedRegion(id, current, loops) : current;
            if (op == Op::If) current = open(current, false, id);
            if (op == Op::EndIf || op == Op::Repeat) current = close(current);
            if (op == Op::Repeat) loops.pop_back();
        }
        close(close(current));
    }

    int hoistedRegion(Id id, int current, const std::vector<int>& openLoops) {
        const Instruction& instruction = code_[id];
        if (instruction.op == Op::Argument) return instruction.imm2 == 0 ? kPrologue : kItemLoop;
        int latest = kPrologue;
        for (Id argument : instruction.arguments()) latest = std::max(latest, regionOf(producer(argument)));
        // A gather is too dear to take out of an If on the chance that a loop needs it.
        if (isGather(instruction.op) && !regions_[current].isLoop) return current;
        const auto unchanging = std::upper_bound(openLoops.begin(), openLoops.end(), latest);
        return unchanging == openLoops.end() ? current : regions_[*unchanging].parent;
    }

    void noteUse(Id value, int region) {
        ++placements_[value].uses;
        int& common = nodes_[producer(value)].usersRegion;
        if (common == kNoRegion) common = region;
        while (!holds(common, region)) common = regions_[common].parent;
    }

    // Moves each pure instruction into the innermost If that holds all its users, but never into a loop.
    void sinkIntoIfs() {
        for (Id id = 0; id < size(); ++id) {
            if (code_[id].op == Op::Phi) noteUse(code_[id].args[1], regionOf(id));
        }
        for (Id id = size() - 1; id >= 0; --id) {
            if (isAlias(id)) continue;
            const int users = nodes_[id].usersRegion;
            placements_[id].escapes = users != kNoRegion && !holds(regionOf(id), users);
            if (isPure(id) && users != kNoRegion && !placements_[id].escapes) {
                int target = users;
                for (int region = users; region != regionOf(id); region = regions_[region].parent) {
                    if (regions_[region].isLoop) target = regions_[region].parent;
                }
                regionOf(id) = target;
            }
            if (code_[id].op == Op::Phi) {
                noteUse(code_[id].args[0], regions_[regionOf(id)].parent);
            } else {
                for (Id argument : code_[id].arguments()) noteUse(argument, regionOf(id));
            }
        }
    }

    // The share of a register that `user` keeps occupied by not yet having consumed `value`.
    float holdingCost(Id value, Id user) {
        const Instruction& instruction = code_[value];
        if (instruction.type == Type::Scalar || instruction.op == Op::Const || instruction.op == Op::Splat) {
            return 0;
        }
        if (regionOf(producer(value)) == kPrologue && regionOf(user) != kPrologue) return 0;
        const int uses = placements_[value].uses;
        return uses == 1 && nodes_[value].delayed ? nodes_[value].delayCost : 1.f / static_cast<float>(uses);
    }

    // An instruction waits for its first user if waiting occupies less than the register of its result.
    void chooseWhatToDelay() {
        for (Id id = 0; id < size(); ++id) {
            if (!isPure(id) || isAlias(id) || placements_[id].escapes) continue;
            Node& node = nodes_[id];
            for (Id argument : code_[id].arguments()) {
                node.delayCost += holdingCost(argument, id);
                node.height = std::max(node.height, nodes_[producer(argument)].height + 1);
            }
            node.delayed = node.delayCost < 0.99f;
            if (!node.delayed) node.height = 0;
        }
    }

    void append(int region, Id first, Id last) {
        Region& list = regions_[region];
        (list.first == kNoId ? list.first : nodes_[list.last].next) = first;
        list.last = last;
    }

    // The tallest tree goes first, so that the values of the others do not wait for it in registers.
    Id tallestUnplacedArgument(Id id) const {
        Id tallest = kNoId;
        for (Id argument : code_[id].arguments().first(code_[id].op == Op::Phi ? 1 : code_[id].argCount)) {
            const Node& node = nodes_[producer(argument)];
            if (node.placed) continue;
            if (tallest == kNoId || node.height > nodes_[tallest].height) tallest = producer(argument);
        }
        return tallest;
    }

    // Places an instruction after whatever it still needs.
    void place(Id root) {
        if (nodes_[root].placed) return;
        pending_.push_back(root);
        while (!pending_.empty()) {
            const Id id = pending_.back();
            if (const Id argument = tallestUnplacedArgument(id); argument != kNoId) {
                pending_.push_back(argument);
                continue;
            }
            pending_.pop_back();
            nodes_[id].placed = true;
            if (code_[id].op != Op::If) append(regionOf(id), id, id);
        }
    }

    // A region joins its parent's list only as it ends, so what it needs from outside lands before it.
    void placeAll() {
        for (Id id = 0; id < size(); ++id) {
            if (isAlias(id) || nodes_[id].delayed) continue;
            const Op op = code_[id].op;
            const Region& region = regions_[regionOf(id)];
            if (op == Op::Repeat) {
                for (Id phi = region.opener + 1; code_[phi].op == Op::Phi; ++phi) {
                    place(producer(code_[phi].args[1]));
                }
            }
            place(id);
            if (op == Op::EndIf) append(region.parent, region.opener, region.opener);
            if (op == Op::EndIf || op == Op::Repeat) append(region.parent, region.first, region.last);
        }
    }

    std::vector<Id> listOf(int region) const {
        std::vector<Id> list;
        list.reserve(nodes_.size());
        for (Id id = regions_[region].first; id != kNoId; id = nodes_[id].next) list.push_back(id);
        return list;
    }

    Schedule result_;
    std::vector<Instruction>& code_ = result_.code;
    std::vector<Placement>& placements_ = result_.placements;
    std::vector<Node> nodes_;
    std::vector<Region> regions_;
    std::vector<Id> pending_;
};

}  // namespace

Schedule schedule(const Program& program) { return Scheduler(program).run(); }

}  // namespace tessera::vm::jit
