#include "shader_vm/jit/parallel_move.h"

#include <algorithm>

namespace tessera::vm::jit {

void sequenceMoves(std::vector<Move>& parallel, int scratch, std::vector<Move>& sequence) {
    std::erase_if(parallel, [](const Move& move) { return move.to == move.from; });
    if (parallel.empty()) return;
    std::sort(parallel.begin(), parallel.end(), [](const Move& a, const Move& b) { return a.to < b.to; });

    constexpr int kNone = -1;
    struct Node {
        int overwriter = kNone;  // The move whose destination is this one's source.
        int readers = 0;         // Moves yet to read this one's destination.
        bool done = false;
    };
    const int count = static_cast<int>(parallel.size());
    std::vector<Node> nodes(count);
    for (int i = 0; i < count; ++i) {
        const auto found = std::lower_bound(parallel.begin(), parallel.end(), parallel[i].from,
                                            [](const Move& move, Location at) { return move.to < at; });
        if (found == parallel.end() || found->to != parallel[i].from) continue;
        nodes[i].overwriter = static_cast<int>(found - parallel.begin());
        ++nodes[nodes[i].overwriter].readers;
    }

    const auto append = [&, bank = parallel[0].bank](Location to, Location from) {
        if (!to.isRegister() && !from.isRegister()) {
            sequence.push_back({bank, {scratch}, from});
            from = {scratch};
        }
        sequence.push_back({bank, to, from});
    };
    // Makes move `i` if nothing still reads its destination, and then each move that this sets free.
    const auto drain = [&](int i) {
        while (i != kNone && !nodes[i].done && nodes[i].readers == 0) {
            append(parallel[i].to, parallel[i].from);
            nodes[i].done = true;
            i = nodes[i].overwriter;
            if (i != kNone) --nodes[i].readers;
        }
    };
    for (int i = 0; i < count; ++i) drain(i);

    // Only cycles remain. Setting one source aside opens each.
    const bool writesMemory = !parallel.front().to.isRegister();
    const Location aside = writesMemory ? kSpareSlot : Location{scratch};
    for (int i = 0; i < count; ++i) {
        if (nodes[i].done) continue;
        append(aside, parallel[i].from);
        parallel[i].from = aside;
        const int freed = nodes[i].overwriter;
        nodes[i].overwriter = kNone;
        --nodes[freed].readers;
        drain(freed);
    }
}

}  // namespace tessera::vm::jit
