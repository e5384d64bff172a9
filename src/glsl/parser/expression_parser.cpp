#include "glsl/parser/expression_parser.h"

#include "glsl/parser/builtin_variables.h"

namespace tessera::glsl {
namespace {

using enum TokenKind;

bool isAssignment(TokenKind kind) { return kind >= Assign && kind <= SlashAssign; }

bool isPrefix(TokenKind kind) {
    return kind == Plus || kind == Minus || kind == Bang || kind == Tilde || kind == Increment ||
           kind == Decrement;
}

}  // namespace

std::optional<Type> typeNamedBy(const Token& token) {
    if (token.is(TypeName)) return token.name->type;
    if (!token.is(Identifier)) return std::nullopt;
    const Symbol* symbol = token.name->symbol;
    const Structure* structure = symbol ? symbol->structure : findBuiltinStructure(token.name->text);
    if (structure) return Type{.structure = structure};
    return std::nullopt;
}

const Expression* ExpressionParser::expression() {
    const Expression* left = assignment();
    while (tokens_.at(Comma)) {
        const Token op = tokens_.take();
        left = checker_.binary(op, left, assignment());
    }
    return left;
}

const Expression* ExpressionParser::assignment() {
    const NestingGuard guard = context_.nest();
    const Expression* left = binary(1);
    if (tokens_.accept(Question)) {
        const Expression* yes = expression();
        tokens_.expect(Colon);
        return checker_.conditional(left, yes, assignment());
    }
    if (!isAssignment(tokens_.peek().kind)) return left;
    const Token op = tokens_.take();
    return checker_.assign(op, left, assignment());
}

const Expression* ExpressionParser::binary(int lowestPrecedence) {
    const Expression* left = unary();
    while (precedenceOf(tokens_.peek().kind) >= lowestPrecedence) {
        const NestingGuard guard = context_.nest();
        const Token op = tokens_.take();
        left = checker_.binary(op, left, binary(precedenceOf(op.kind) + 1));
    }
    return left;
}

const Expression* ExpressionParser::unary() {
    if (!isPrefix(tokens_.peek().kind)) return postfix(primary());
    const NestingGuard guard = context_.nest();
    const Token op = tokens_.take();
    return checker_.prefix(op, unary());
}

const Expression* ExpressionParser::postfix(const Expression* base) {
    for (;;) {
        const Location location = tokens_.location();
        if (tokens_.accept(Dot)) {
            base = checker_.field(base, tokens_.expectName());
        } else if (tokens_.accept(LeftBracket)) {
            base = checker_.index(base, expression(), location);
            tokens_.expect(RightBracket);
        } else if (tokens_.at(Increment) || tokens_.at(Decrement)) {
            base = checker_.postfix(tokens_.take(), base);
        } else {
            return base;
        }
    }
}

const Expression* ExpressionParser::primary() {
    if (tokens_.accept(LeftParen)) {
        const Expression* inner = expression();
        tokens_.expect(RightParen);
        return inner;
    }
    if (tokens_.at(Number) || tokens_.at(True) || tokens_.at(False)) return checker_.literal(tokens_.take());
    if (!tokens_.at(Identifier) && !tokens_.at(TypeName)) tokens_.failExpecting("an expression");
    if (tokens_.at(TypeName) || tokens_.peekSecond().is(LeftParen)) return call();
    const Token name = tokens_.take();
    return checker_.variable(findVariable(context_, name), name.location);
}

const Expression* ExpressionParser::call() {
    const Token name = tokens_.take();
    tokens_.expect(LeftParen);
    std::vector<const Expression*> arguments;
    if (typeNamedBy(tokens_.peek()) == kVoid) {
        tokens_.skip();
    } else if (!tokens_.at(RightParen)) {
        arguments.reserve(4);
        do {
            arguments.push_back(assignment());
        } while (tokens_.accept(Comma));
    }
    tokens_.expect(RightParen);
    const std::optional<Type> type = typeNamedBy(name);
    return type ? checker_.construct(*type, arguments, name.location) : checker_.call(name, arguments);
}

}  // namespace tessera::glsl
