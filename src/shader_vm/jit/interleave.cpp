#include "shader_vm/jit/interleave.h"

#include <algorithm>
#include <cstring>

namespace tessera::vm::jit {
namespace {

// Time is in half cycles, in each of which one vector instruction issues. This is roughly true of recent
// cores.
int latencyOf(Op op) {
    if (isGather(op)) return 80;
    if (op == Op::FSqrt) return 32;
    if (op == Op::FDiv) return 24;
    return op <= Op::ToFloat ? 8 : 5;
}

int issueTimeOf(Op op) {
    if (isGather(op) || op == Op::StoreRows) return 30;
    if (op == Op::LoadQuads || op == Op::ReloadQuads || op == Op::StoreQuads) return 6;
    return 1;
}

struct Node {
    int finishTime = 0;
    int usesLeft = 0;
    int argumentsLeft = 0;  // Yet to be issued.
    int firstUser = -1;     // Indexes the list of edges.
    int place = -1;         // In the stretch being ordered, until it is issued.
};

// From an instruction to one of its users.
struct Edge {
    Id user;
    int next;
};

// A list scheduler that keeps to the given order until that would stall. It works on one stretch between
// control instructions at a time, and moves only pure instructions.
class Interleaver {
public:
    Interleaver(Schedule& schedule, int width, int maxLive)
        : schedule_(schedule), width_(width), maxLive_(maxLive), nodes_(schedule.code.size()) {}

    Timing run() {
        std::vector<Id>& body = schedule_.body;
        const auto isControl = [&](Id id) { return effectOf(at(id).op) == Effect::Control; };
        for (auto first = body.begin(); first != body.end();) {
            const auto last = std::find_if(first, body.end(), isControl);
            reorder({first, last});
            first = std::find_if_not(last, body.end(), isControl);
        }
        return {work_, now_ / width_};
    }

private:
    static constexpr int kLookahead = 160;
    static constexpr int kMostCandidates = 16;

    const Instruction& at(Id id) const { return schedule_.code[id]; }
    bool isPure(Id id) const { return effectOf(at(id).op) == Effect::None; }
    bool isWaiting(Id id) const { return nodes_[id].place >= 0; }
    bool isAddressing(Id id) const { return jit::isAddressing(at(id)); }

    bool occupiesRegister(Id id) const {
        return !isAddressing(id) && schedule_.placements[schedule_.producer(id)].region != kPrologue;
    }
    int resultCount(Id id) const { return at(id).type != Type::None ? 1 : isPure(id) ? 4 : 0; }

    int startTime(Id id) const {
        int time = 0;
        for (Id argument : at(id).arguments())
            time = std::max(time, nodes_[schedule_.producer(argument)].finishTime);
        return time;
    }

    bool fitsInRegisters(Id id) const {
        int growth = resultCount(id);
        for (Id argument : at(id).arguments())
            growth -= nodes_[argument].usesLeft == 1 && occupiesRegister(argument) ? 1 : 0;
        return growth <= 0 || live_ + growth <= maxLive_;
    }

    void markReady(Id id) { ready_[nodes_[id].place] = isPure(id) ? 1 : 0; }

    void issue(Id id) {
        if (!isWaiting(id)) return;
        for (Id argument : at(id).arguments()) {
            if (isAddressing(argument)) issue(argument);
            if (occupiesRegister(argument) && --nodes_[argument].usesLeft == 0) --live_;
        }
        Node& node = nodes_[id];
        ready_[node.place] = 0;
        node.place = -1;
        *output_++ = id;
        if (isAddressing(id)) return;

        live_ += resultCount(id);
        now_ = std::max(now_, startTime(id));
        node.finishTime = now_ + latencyOf(at(id).op);
        now_ += width_ * issueTimeOf(at(id).op);
        work_ += issueTimeOf(at(id).op);
        for (int edge = node.firstUser; edge >= 0; edge = edges_[edge].next) {
            if (--nodes_[edges_[edge].user].argumentsLeft == 0) markReady(edges_[edge].user);
        }
    }

    void findDependencies() {
        edges_.clear();
        ready_.assign(given_.size(), 0);
        for (int place = 0; place < std::ssize(given_); ++place) {
            const Id id = given_[place];
            nodes_[id].place = place;
            if (isAddressing(id)) continue;
            for (Id argument : at(id).arguments()) {
                nodes_[argument].usesLeft = schedule_.placements[argument].uses;
                const Id producer = schedule_.producer(argument);
                if (!isWaiting(producer) || isAddressing(producer)) continue;
                edges_.push_back({id, nodes_[producer].firstUser});
                nodes_[producer].firstUser = static_cast<int>(edges_.size()) - 1;
                ++nodes_[id].argumentsLeft;
            }
            if (nodes_[id].argumentsLeft == 0) markReady(id);
        }
    }

    // The first instruction from `head` on that can start now, or else the one that can start soonest.
    Id choose(int head) const {
        Id best = given_[head];
        int bestTime = startTime(best);
        const uint8_t* next = &ready_[head];
        const uint8_t* last = &ready_[std::min<size_t>(head + kLookahead, ready_.size() - 1)];
        for (int tried = 0; tried < kMostCandidates && bestTime > now_; ++tried) {
            next = static_cast<const uint8_t*>(std::memchr(next + 1, 1, last - next));
            if (!next) break;
            const Id candidate = given_[next - ready_.data()];
            if (const int time = startTime(candidate); time < bestTime && fitsInRegisters(candidate)) {
                best = candidate;
                bestTime = time;
            }
        }
        return best;
    }

    void reorder(std::span<Id> stretch) {
        given_.assign(stretch.begin(), stretch.end());
        findDependencies();
        output_ = stretch.data();
        live_ = 0;
        for (int head = 0; head < std::ssize(given_); ++head) {
            while (isWaiting(given_[head]) && !isAddressing(given_[head])) issue(choose(head));
        }
        for (Id id : given_) issue(id);
    }

    Schedule& schedule_;
    int width_;
    int maxLive_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
    std::vector<Id> given_;       // The stretch as it was.
    std::vector<uint8_t> ready_;  // For each of those: whether it may move, and has its arguments.
    Id* output_ = nullptr;
    int now_ = 0;
    int work_ = 0;
    int live_ = 0;
};

}  // namespace

Timing interleaveChains(Schedule& schedule, int width, int maxLive) {
    return Interleaver(schedule, width, maxLive).run();
}

}  // namespace tessera::vm::jit
