#pragma once

#include <vector>

#include "glsl/ast.h"

namespace tessera::glsl {

// Which functions and globals each function uses.
class CallGraph {
public:
    // Gives the function its number.
    void add(Function& function);

    // Later uses belong to `function`, or to the global initializers if it is null.
    void enter(const Function* function) { current_ = function ? function->number : kInitializers; }
    void use(Variable& global) { nodes_[current_].globals.push_back(&global); }
    void call(const Function& callee) { nodes_[current_].callees.push_back(callee.number); }

    void rejectRecursion() const;
    // Sets Variable::isActive and Shader::undefined.
    void markReachable(Shader& shader) const;

private:
    static constexpr int kInitializers = 0;

    struct Node {
        const Function* function = nullptr;
        std::vector<Variable*> globals;
        std::vector<int> callees;
    };

    std::vector<Node> nodes_{1};
    int current_ = kInitializers;
};

}  // namespace tessera::glsl
