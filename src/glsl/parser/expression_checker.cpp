// Literals, variables and operators. Calls and constructors are in call_checker.cpp.
#include "glsl/parser/expression_checker.h"

#include <bit>

namespace tessera::glsl {
namespace {

using Kind = Expression::Kind;
using Node = ExpressionChecker::Node;

constexpr int kDivisionCost = 4;

Operator operatorOf(const Token& token) {
    switch (token.kind) {
        case TokenKind::Assign: return Operator::None;
        case TokenKind::Plus:
        case TokenKind::PlusAssign:
        case TokenKind::Increment: return Operator::Add;
        case TokenKind::Minus:
        case TokenKind::MinusAssign:
        case TokenKind::Decrement: return Operator::Subtract;
        case TokenKind::Star:
        case TokenKind::StarAssign: return Operator::Multiply;
        case TokenKind::Slash:
        case TokenKind::SlashAssign: return Operator::Divide;
        case TokenKind::Less: return Operator::Less;
        case TokenKind::Greater: return Operator::Greater;
        case TokenKind::LessEqual: return Operator::LessEqual;
        case TokenKind::GreaterEqual: return Operator::GreaterEqual;
        case TokenKind::Equal: return Operator::Equal;
        case TokenKind::NotEqual: return Operator::NotEqual;
        case TokenKind::AndAnd: return Operator::And;
        case TokenKind::OrOr: return Operator::Or;
        case TokenKind::XorXor: return Operator::Xor;
        case TokenKind::Comma: return Operator::Comma;
        default: fail(token.location, "the operator ", token, " is reserved");
    }
}

// Whether values of the type can be assigned, compared and chosen between.
bool isFirstClass(const Type& type) {
    return !type.isVoid() && !type.containsArray() && !type.containsSampler();
}

std::optional<Type> arithmeticType(Operator op, const Type& a, const Type& b) {
    if (!a.isNumeric() || !b.isNumeric() || a.basic != b.basic) return std::nullopt;
    if (a == b || b.isScalar()) return a;
    if (a.isScalar()) return b;
    if (op == Operator::Multiply && a.rows == b.rows) return a.isVector() ? a : b;
    return std::nullopt;
}

std::optional<Type> binaryType(Operator op, const Type& a, const Type& b) {
    const auto boolIf = [&](bool isAllowed) {
        return isAllowed && a == b ? std::optional(kBool) : std::nullopt;
    };
    switch (op) {
        case Operator::Less:
        case Operator::Greater:
        case Operator::LessEqual:
        case Operator::GreaterEqual: return boolIf(a.isScalar() && a.isNumeric());
        case Operator::Equal:
        case Operator::NotEqual: return boolIf(isFirstClass(a));
        case Operator::And:
        case Operator::Or:
        case Operator::Xor: return boolIf(a == kBool);
        case Operator::Comma: return b.isArray() ? std::nullopt : std::optional(b);
        default: return arithmeticType(op, a, b);
    }
}

int costOf(Operator op, const Type& a, const Type& b) {
    const int words = std::max(a.words(), b.words());
    if (op == Operator::Multiply && a.isMatrix() && b.isMatrix()) return words * a.rows;
    return op == Operator::Divide ? words * kDivisionCost : words;
}

[[noreturn]] void failOperands(const Token& op, Node left, Node right) {
    fail(op.location, "the operator ", op, " cannot be applied to ", left->type, " and ", right->type);
}

[[noreturn]] void failOperand(const Token& op, Node operand) {
    fail(op.location, "the operator ", op, " cannot be applied to ", operand->type);
}

bool repeatsComponent(const Swizzle& swizzle) {
    unsigned seen = 0;
    for (int i = 0; i < swizzle.count; ++i) seen |= 1u << swizzle.components[i];
    return std::popcount(seen) < swizzle.count;
}

bool isWritable(const Variable& variable, Stage stage) {
    switch (variable.storage) {
        case Storage::Const:
        case Storage::ConstIn:
        case Storage::Attribute:
        case Storage::Uniform:
        case Storage::BuiltinInput: return false;
        case Storage::Varying: return stage == Stage::Vertex;
        default: return true;
    }
}

// The variable that `node` is a part of, if any.
Variable* rootOf(Node node) {
    while (node->isAccess()) node = node->operands[0];
    return node->variable;
}

}  // namespace

Node ExpressionChecker::make(Expression node, Nodes operands) {
    bool isConstant = node.traits.flags == 0;
    for (Node operand : operands) {
        node.traits += operand->traits;
        isConstant &= operand->isConstant();
    }
    node.operands = operands;
    if (isConstant) return constant(node.type, folder_.fold(node), node.location);
    node.operands = context_.arena.copy(operands);
    return context_.arena.make(node);
}

Node ExpressionChecker::constant(const Type& type, std::span<const int32_t> bits, Location location) {
    return context_.arena.make(
        Expression{.type = type, .location = location, .bits = context_.arena.copy(bits).data()});
}

Node ExpressionChecker::literal(const Token& token) {
    const auto scalar = [&](const Type& type, int32_t bits) {
        return constant(type, {&bits, 1}, token.location);
    };
    if (!token.is(TokenKind::Number)) return scalar(kBool, token.is(TokenKind::True) ? -1 : 0);
    if (!isFloatLiteral(token)) return scalar(kInt, integerValue(token));
    if (hasFloatSuffix(token)) context_.warnings.add(token.location, "GLSL ES 1.00 has no 'f' suffix");
    return scalar(kFloat, std::bit_cast<int32_t>(floatValue(token)));
}

Node ExpressionChecker::variable(Variable& variable, Location location) {
    Expression node{.type = variable.type, .location = location};
    if (variable.storage == Storage::Const) {
        node.bits = variable.initializer->bits;
        return context_.arena.make(node);
    }
    variable.isUsed = true;
    if (variable.isGlobal) context_.calls.use(variable);
    node.kind = Kind::Variable;
    node.variable = &variable;
    node.traits.flags = variable.isCounter ? 0 : Traits::kReadsData;
    return context_.arena.make(node);
}

Node ExpressionChecker::field(Node base, const Token& name) {
    if (base->type.isVector()) return swizzle(base, name);
    if (base->type.isStruct()) {
        for (const Member& member : base->type.structure->members) {
            if (member.name != name.name->text) continue;
            return make({.kind = Kind::Member,
                         .type = member.type,
                         .location = name.location,
                         .offset = member.offset},
                        {base});
        }
    }
    fail(name.location, base->type, " has no member ", name);
}

Node ExpressionChecker::swizzle(Node base, const Token& name) {
    const std::string_view letters = name.name->text;
    for (std::string_view set : {"xyzw", "rgba", "stpq"}) {
        set = set.substr(0, base->type.rows);
        if (letters.size() > 4 || letters.find_first_not_of(set) != std::string_view::npos) continue;
        Swizzle chosen;
        for (char letter : letters)
            chosen.components[chosen.count++] = static_cast<uint8_t>(set.find(letter));
        const Type type = Type::vector(base->type.basic, chosen.count);
        return make({.kind = Kind::Swizzle, .swizzle = chosen, .type = type, .location = name.location},
                    {base});
    }
    fail(name.location, name, " is not a swizzle of ", base->type);
}

Node ExpressionChecker::index(Node base, Node subscript, Location location) {
    const Type& type = base->type;
    if (!type.isArray() && !type.isVector() && !type.isMatrix()) fail(location, type, " cannot be indexed");
    if (subscript->type != kInt) fail(subscript->location, "an index must be an int, not ", subscript->type);

    Expression node{.kind = Kind::Index, .type = type.indexed(), .location = location};
    if (!subscript->isConstant()) {
        node.traits = {.cost = node.type.words(), .indexRange = type.indexCount()};
        if (Variable* root = rootOf(base); root && type.isArray()) {
            const bool readsData = subscript->traits.has(Traits::kReadsData);
            root->indexing = std::max(root->indexing, readsData ? Indexing::Data : Indexing::Counters);
        }
    } else if (subscript->bits[0] < 0 || subscript->bits[0] >= type.indexCount()) {
        fail(subscript->location, "the index ", subscript->bits[0], " is out of range for ", type);
    }
    return make(node, {base, subscript});
}

Node ExpressionChecker::prefix(const Token& op, Node operand) {
    const Type& type = operand->type;
    Expression node{.kind = Kind::Not, .type = type, .location = op.location, .traits = {type.words()}};
    if (op.is(TokenKind::Bang)) {
        if (type != kBool) failOperand(op, operand);
    } else if (op.is(TokenKind::Increment) || op.is(TokenKind::Decrement)) {
        return increment(Kind::Assign, op, operand);
    } else {
        node.kind = operatorOf(op) == Operator::Subtract ? Kind::Negate : Kind::Construct;
        if (!type.isNumeric()) failOperand(op, operand);
    }
    return make(node, {operand});
}

Node ExpressionChecker::postfix(const Token& op, Node operand) {
    return increment(Kind::PostAssign, op, operand);
}

Node ExpressionChecker::increment(Kind kind, const Token& op, Node target) {
    const Type& type = target->type;
    if (!type.isNumeric()) failOperand(op, target);
    markWritten(target);
    const int32_t one = type.basic == BasicType::Float ? std::bit_cast<int32_t>(1.f) : 1;
    const Traits traits{type.words(), Traits::kSideEffects};
    return make({.kind = kind, .op = operatorOf(op), .type = type, .location = op.location, .traits = traits},
                {target, constant(Type::scalar(type.basic), {&one, 1}, op.location)});
}

Node ExpressionChecker::binary(const Token& op, Node left, Node right) {
    Expression node{.kind = Kind::Binary, .op = operatorOf(op), .location = op.location};
    const std::optional<Type> type = binaryType(node.op, left->type, right->type);
    if (!type) failOperands(op, left, right);
    node.type = *type;
    node.traits.cost = costOf(node.op, left->type, right->type);
    return make(node, {left, right});
}

Node ExpressionChecker::assign(const Token& op, Node target, Node value) {
    Expression node{
        .kind = Kind::Assign, .op = operatorOf(op), .type = target->type, .location = op.location};
    node.traits.flags = Traits::kSideEffects;
    markWritten(target);
    if (node.op == Operator::None) {
        requireAssignable(target->type, value, op.location);
    } else {
        if (arithmeticType(node.op, target->type, value->type) != target->type)
            failOperands(op, target, value);
        node.traits.cost = costOf(node.op, target->type, value->type);
    }
    return make(node, {target, value});
}

Node ExpressionChecker::conditional(Node condition, Node yes, Node no) {
    requireCondition(condition);
    const Type& type = yes->type;
    if (type != no->type || !(isFirstClass(type) || type.isVoid())) {
        fail(yes->location, "'?:' cannot choose between ", type, " and ", no->type);
    }
    return make(
        {.kind = Kind::Conditional, .type = type, .location = condition->location, .traits = {type.words()}},
        {condition, yes, no});
}

void ExpressionChecker::requireCondition(Node condition) {
    if (condition->type != kBool)
        fail(condition->location, "a condition must be a bool, not ", condition->type);
}

void ExpressionChecker::requireAssignable(const Type& target, Node value, Location location) {
    if (target != value->type) fail(location, "cannot assign ", value->type, " to ", target);
    if (!isFirstClass(target))
        fail(location, "cannot assign ", target, ": arrays and samplers cannot be assigned");
}

void ExpressionChecker::markWritten(Node target) const {
    for (Node part = target; part->isAccess(); part = part->operands[0]) {
        if (repeatsComponent(part->swizzle))
            fail(part->location, "cannot assign to a swizzle that repeats a component");
    }
    Variable* root = rootOf(target);
    if (!root) fail(target->location, "cannot assign to a constant or a computed value");
    if (!isWritable(*root, context_.shader.stage)) fail(target->location, "'", root->name, "' is read-only");
    ++root->writes;
}

}  // namespace tessera::glsl
