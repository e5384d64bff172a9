#pragma once

#include <initializer_list>
#include <span>

#include "glsl/lowering/constant_folder.h"
#include "glsl/parser/context.h"

namespace tessera::glsl {

// Makes expression nodes: applies the type rules, notes what is used and written, and folds constants.
class ExpressionChecker {
public:
    using Node = const Expression*;
    using Nodes = std::span<const Node>;

    explicit ExpressionChecker(ParseContext& context) : context_(context) {}

    Node literal(const Token& token);
    Node variable(Variable& variable, Location location);
    // A struct's member or a vector's swizzle.
    Node field(Node base, const Token& name);
    Node index(Node base, Node subscript, Location location);

    Node prefix(const Token& op, Node operand);
    Node postfix(const Token& op, Node operand);
    Node binary(const Token& op, Node left, Node right);
    Node assign(const Token& op, Node target, Node value);
    Node conditional(Node condition, Node yes, Node no);

    Node construct(const Type& type, Nodes arguments, Location location);
    Node call(const Token& name, Nodes arguments);

    static void requireCondition(Node condition);
    static void requireAssignable(const Type& target, Node value, Location location);

private:
    Node constant(const Type& type, std::span<const int32_t> bits, Location location);
    Node swizzle(Node base, const Token& name);
    Node increment(Expression::Kind kind, const Token& op, Node target);
    Node callFunction(const Function& function, Nodes arguments, Location location);
    void markWritten(Node target) const;

    // Completes a node whose own traits are set.
    Node make(Expression node, Nodes operands);
    Node make(const Expression& node, std::initializer_list<Node> operands) {
        return make(node, Nodes(operands.begin(), operands.size()));
    }

    ParseContext& context_;
    ConstantFolder folder_;
};

}  // namespace tessera::glsl
