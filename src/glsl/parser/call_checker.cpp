// The part of ExpressionChecker that deals with constructors and function calls.
#include "glsl/lowering/builtin_functions.h"
#include "glsl/parser/expression_checker.h"

namespace tessera::glsl {
namespace {

using Kind = Expression::Kind;
using Node = ExpressionChecker::Node;
using Nodes = ExpressionChecker::Nodes;

// What is assumed of a function whose body is yet to come.
constexpr Traits kUnknownBody{.cost = 200};

std::vector<Type> typesOf(Nodes arguments) {
    std::vector<Type> types;
    types.reserve(arguments.size());
    for (Node argument : arguments) types.push_back(argument->type);
    return types;
}

std::string describe(Nodes arguments) {
    std::string text;
    for (Node argument : arguments) text += concatenate(text.empty() ? "" : ", ", argument->type);
    return "(" + text + ")";
}

void checkStructArguments(const Type& type, Nodes arguments, Location location) {
    const auto members = type.structure->members;
    const auto fits = [](const Member& member, Node argument) { return member.type == argument->type; };
    if (!std::equal(members.begin(), members.end(), arguments.begin(), arguments.end(), fits)) {
        fail(location, "the arguments ", describe(arguments), " do not match the members of ", type);
    }
}

void checkComponents(const Type& type, Nodes arguments, Location location) {
    int words = 0;
    for (Node argument : arguments) {
        if (!argument->type.isPlain())
            fail(argument->location, "cannot construct ", type, " from ", argument->type);
        if (words >= type.words()) fail(argument->location, "too many arguments to construct ", type);
        if (type.isMatrix() && argument->type.isMatrix()) {
            if (arguments.size() == 1) return;
            fail(argument->location, "a matrix made from a matrix takes no other arguments");
        }
        words += argument->type.words();
    }
    if (words != 1 && words < type.words()) fail(location, "too few components to construct ", type);
}

const Function* findOverload(const Function* function, Nodes arguments) {
    const auto fits = [](const Variable* parameter, Node argument) {
        return parameter->type == argument->type;
    };
    for (; function; function = function->nextOverload) {
        const auto parameters = function->parameters;
        if (std::equal(parameters.begin(), parameters.end(), arguments.begin(), arguments.end(), fits)) break;
    }
    return function;
}

}  // namespace

Node ExpressionChecker::construct(const Type& type, Nodes arguments, Location location) {
    if (type.isVoid() || type.containsSampler()) fail(location, type, " has no constructor");
    if (type.structure) {
        checkStructArguments(type, arguments, location);
    } else {
        checkComponents(type, arguments, location);
    }
    return make({.kind = Kind::Construct, .type = type, .location = location}, arguments);
}

Node ExpressionChecker::call(const Token& name, Nodes arguments) {
    const Symbol* symbol = name.name->symbol;
    if (symbol && !symbol->function) fail(name.location, name, " is not a function");
    if (const Function* function = symbol ? findOverload(symbol->function, arguments) : nullptr) {
        return callFunction(*function, arguments, name.location);
    }

    const auto match = matchBuiltinFunction(name.name->text, typesOf(arguments), context_.shader.stage);
    if (!match) fail(name.location, "there is no function ", name, " that takes ", describe(arguments));
    const BuiltinFunction& builtin = *match->function;
    context_.extensions.use(builtin.availability.extension, name.location, builtin.name);
    const int size = std::max(match->result.words(), arguments[0]->type.words());
    const Traits traits{builtin.cost * size, builtin.isConstantExpression ? 0 : Traits::kReadsData};
    return make({.kind = Kind::CallBuiltin,
                 .type = match->result,
                 .location = name.location,
                 .traits = traits,
                 .builtin = &builtin},
                arguments);
}

Node ExpressionChecker::callFunction(const Function& function, Nodes arguments, Location location) {
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (function.parameters[i]->isCopiedOut()) markWritten(arguments[i]);
    }
    context_.calls.call(function);
    Traits traits = function.body ? function.body->traits.without(Traits::kJumps) : kUnknownBody;
    traits.flags |= Traits::kSideEffects | Traits::kReadsData;
    return make({.kind = Kind::Call,
                 .type = function.returnType,
                 .location = location,
                 .traits = traits,
                 .function = &function},
                arguments);
}

}  // namespace tessera::glsl
