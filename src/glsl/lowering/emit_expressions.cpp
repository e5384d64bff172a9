#include "glsl/bounds.h"
#include "glsl/lowering/builtin_functions.h"
#include "glsl/lowering/code_emitter.h"

namespace tessera::glsl {
namespace {

using Kind = Expression::Kind;

// Up to this cost, computing an operand that no lane needs is cheaper than branching around it.
constexpr int kCheapOperandCost = 24;

bool needsBranch(const Expression& operand) {
    return operand.traits.has(Traits::kSideEffects) || operand.traits.cost > kCheapOperandCost;
}

}  // namespace

NestingGuard CodeEmitter::enter(Location location, int words) {
    steps_ += 1 + words;
    checkLimit(location, steps_, kMaxLoweringSteps, "steps to inline all function calls");
    checkLimit(location, vm::Builder::current().size(), kMaxInstructions, "instructions in a shader");
    return {depth_, location, kMaxInlinedNesting, "levels of nesting, counted through function calls,"};
}

Words CodeEmitter::evaluate(const Expression& expression) {
    const NestingGuard guard = enter(expression.location, expression.type.words());
    switch (expression.kind) {
        case Kind::Constant: return constantWords(expression.type, expression.bits);
        case Kind::Negate: return negate(evaluate(expression.operand(0)));
        case Kind::Not: return logicalNot(evaluate(expression.operand(0)));
        case Kind::Binary: return evaluateTerm(expression).settle();
        case Kind::Assign:
        case Kind::PostAssign: return assign(expression);
        case Kind::Conditional: return choose(expression);
        case Kind::Construct: return constructValue(expression);
        case Kind::CallBuiltin: return callBuiltin(expression);
        case Kind::Call: return callFunction(expression);
        default: return load(expression);
    }
}

// `a + b + c + ...` is as deep as it is long, so its left side is followed by a loop.
Term CodeEmitter::evaluateTerm(const Expression& expression) {
    std::vector<const Expression*> chain;
    const Expression* leftmost = &expression;
    for (; leftmost->kind == Kind::Binary; leftmost = leftmost->operands[0]) chain.push_back(leftmost);
    Term term{evaluate(*leftmost)};
    for (; !chain.empty(); chain.pop_back()) term = combine(*chain.back(), std::move(term));
    return term;
}

Term CodeEmitter::combine(const Expression& binary, Term left) {
    const NestingGuard guard = enter(binary.location);
    const Expression& right = binary.operand(1);
    if (binary.op != Operator::And && binary.op != Operator::Or)
        return apply(binary, std::move(left), evaluateTerm(right));
    const Mask first = Mask::fromId(left.value[0]);
    if (binary.op == Operator::And) return {{(first & conditionAmong(first, right)).id}};
    return {{(first | conditionAmong(!first, right)).id}};
}

Term CodeEmitter::apply(const Expression& operation, Term left, Term right) const {
    Term result = applyBinary(operation.op, operation.operand(0).type, std::move(left),
                              operation.operand(1).type, std::move(right));
    if (!layout_.shader.needsInvariance) result.dropZeroProducts();
    return result;
}

// Has its effects only in `lanes`, and means nothing in the others.
Mask CodeEmitter::conditionAmong(Mask lanes, const Expression& condition) {
    if (!needsBranch(condition)) return evaluateCondition(condition);
    vm::Variable<Mask> result(false);
    vm::when(lanes, [&] { result.set(evaluateCondition(condition)); });
    return result.get();
}

Place CodeEmitter::locate(const Expression& expression) {
    if (expression.kind == Kind::Variable) return variables_.placeOf(*expression.variable);
    if (!expression.isAccess()) return {variables_.hold(evaluate(expression)), expression.type};

    const NestingGuard guard = enter(expression.location);
    Place place = locate(expression.operand(0));
    if (expression.kind == Kind::Member) {
        place.selectMember(expression.offset, expression.type);
    } else if (expression.kind == Kind::Swizzle) {
        place.selectComponents(expression.swizzle, expression.type);
    } else {
        place.selectIndex(I32::fromId(evaluate(expression.operand(1))[0]), expression.type);
        steps_ += place.steps.empty() ? 0 : place.steps.back().count;
    }
    return place;
}

Words CodeEmitter::load(const Expression& expression) {
    const VariableStore::Scope temporaries(variables_);
    return variables_.load(locate(expression));
}

Words CodeEmitter::assign(const Expression& assignment) {
    const Place target = locate(assignment.operand(0));

    Words before;
    if (assignment.op != Operator::None) before = variables_.load(target);
    Term term = evaluateTerm(assignment.operand(1));
    if (!before.empty()) term = apply(assignment, {before}, std::move(term));
    Words value = std::move(term).settle();
    variables_.store(target, value);
    return assignment.kind == Kind::PostAssign ? std::move(before) : std::move(value);
}

Words CodeEmitter::choose(const Expression& conditional) {
    const Mask condition = evaluateCondition(conditional.operand(0));
    const Expression& yes = conditional.operand(1);
    const Expression& no = conditional.operand(2);
    if (isAlways(condition) || isNever(condition)) return evaluate(isAlways(condition) ? yes : no);
    if (!needsBranch(yes) && !needsBranch(no)) {
        const Words a = evaluate(yes);
        const Words b = evaluate(no);
        return generate(a.size(), [&](size_t i) { return selectWord(condition, a[i], b[i]); });
    }
    const NestingGuard guard = enter(conditional.location);
    MutableWords result(constantWords(conditional.type));
    vm::when(condition, [&] { result.set(evaluate(yes)); });
    vm::when(!condition, [&] { result.set(evaluate(no)); });
    return result.get();
}

Words CodeEmitter::constructValue(const Expression& constructor) {
    Words words;
    words.reserve(constructor.type.words());
    for (const Expression* operand : constructor.operands) {
        const Words part = evaluate(*operand);
        words.insert(words.end(), part.begin(), part.end());
    }
    return construct(constructor, std::move(words));
}

Words CodeEmitter::callBuiltin(const Expression& call) {
    std::vector<Words> arguments;
    arguments.reserve(call.operands.size());
    for (const Expression* operand : call.operands) arguments.push_back(evaluate(*operand));
    return call.builtin->emit({call, arguments, layout_});
}

Words CodeEmitter::callFunction(const Expression& call) {
    const auto parameters = call.function->parameters;
    std::vector<Words> arguments(parameters.size());
    std::vector<Place> places(parameters.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (!parameters[i]->isCopiedOut()) {
            arguments[i] = evaluate(call.operand(i));
            continue;
        }
        places[i] = locate(call.operand(i));
        const bool isCopiedIn = parameters[i]->storage == Storage::InOut;
        arguments[i] = isCopiedIn ? variables_.load(places[i]) : constantWords(places[i].type);
        steps_ += arguments[i].size();
    }

    const VariableStore::Scope scope(variables_);
    for (size_t i = 0; i < parameters.size(); ++i) variables_.declare(*parameters[i], arguments[i]);
    Words result = inlineBody(*call.function);
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i]->isCopiedOut())
            variables_.store(places[i], variables_.load(variables_.placeOf(*parameters[i])));
    }
    return result;
}

}  // namespace tessera::glsl
