#include "glsl/parser/call_graph.h"

namespace tessera::glsl {

void CallGraph::add(Function& function) {
    function.number = static_cast<int>(nodes_.size());
    nodes_.push_back({&function});
}

// A depth-first search with a stack of its own, since a chain of calls may be of any length.
void CallGraph::rejectRecursion() const {
    std::vector<size_t> calleesSeen(nodes_.size());
    std::vector<bool> isOnPath(nodes_.size());
    std::vector<int> path;
    for (int root = 0; root < std::ssize(nodes_); ++root) {
        for (path = {root}; !path.empty();) {
            const int caller = path.back();
            const std::vector<int>& callees = nodes_[caller].callees;
            isOnPath[caller] = calleesSeen[caller] < callees.size();
            if (!isOnPath[caller]) {
                path.pop_back();
                continue;
            }
            const int callee = callees[calleesSeen[caller]++];
            const Function& function = *nodes_[callee].function;
            if (isOnPath[callee]) fail(function.location, "the function '", function.name, "' is recursive");
            path.push_back(callee);
        }
    }
}

void CallGraph::markReachable(Shader& shader) const {
    std::vector<bool> isReached(nodes_.size());
    std::vector<int> pending{kInitializers};
    if (shader.main) pending.push_back(shader.main->number);
    while (!pending.empty()) {
        const int number = pending.back();
        pending.pop_back();
        if (isReached[number]) continue;
        isReached[number] = true;
        const Node& node = nodes_[number];
        if (node.function && !node.function->body) shader.undefined = node.function;
        for (Variable* global : node.globals) global->isActive = true;
        pending.insert(pending.end(), node.callees.begin(), node.callees.end());
    }
}

}  // namespace tessera::glsl
