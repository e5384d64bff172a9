#include "glsl/preprocessor/directive_expression.h"

#include "glsl/bounds.h"

namespace tessera::glsl {
namespace {

using enum TokenKind;

// Computed in 64 bits, where nothing can overflow, and wrapped to 32 by the caller.
int64_t apply(const Token& op, int64_t a, int64_t b, bool matters) {
    const bool divides = op.is(Slash) || op.is(Percent);
    const bool shifts = op.is(ShiftLeft) || op.is(ShiftRight);
    if ((divides && b == 0) || (shifts && (b < 0 || b > 31))) {
        if (matters) fail(op.location, divides ? "division by zero" : "the shift count is out of range");
        return 0;
    }
    switch (op.kind) {
        case OrOr: return a != 0 || b != 0;
        case AndAnd: return a != 0 && b != 0;
        case Bar: return a | b;
        case Caret: return a ^ b;
        case Ampersand: return a & b;
        case Equal: return a == b;
        case NotEqual: return a != b;
        case Less: return a < b;
        case Greater: return a > b;
        case LessEqual: return a <= b;
        case GreaterEqual: return a >= b;
        case ShiftLeft: return a << b;
        case ShiftRight: return a >> b;
        case Plus: return a + b;
        case Minus: return a - b;
        case Star: return a * b;
        case Slash: return a / b;
        case Percent: return a % b;
        default: fail(op.location, op, " cannot be used in a directive");
    }
}

}  // namespace

DirectiveExpressions::DirectiveExpressions(MacroExpander& expander, std::span<const Token> line)
    : expander_(expander) {
    expander_.insert(line.first(line.size() - 1), line.back().location);
    current_ = expander_.next();
}

void DirectiveExpressions::expectEnd() const {
    if (!atEnd()) fail(current_.location, "expected the end of the line, but found ", current_);
}

Token DirectiveExpressions::take() {
    const Token token = current_;
    if (!atEnd()) current_ = expander_.next();
    return token;
}

int32_t DirectiveExpressions::binary(int lowestPrecedence, bool matters) {
    int32_t left = unary(matters);
    while (precedenceOf(current_.kind) >= lowestPrecedence) {
        const NestingGuard guard(depth_, current_.location, kMaxNesting, "levels of nesting");
        const Token op = take();
        const bool isDecided = (op.is(OrOr) && left != 0) || (op.is(AndAnd) && left == 0);
        const int32_t right = binary(precedenceOf(op.kind) + 1, matters && !isDecided);
        left = static_cast<int32_t>(apply(op, left, right, matters));
    }
    return left;
}

int32_t DirectiveExpressions::unary(bool matters) {
    const NestingGuard guard(depth_, current_.location, kMaxNesting, "levels of nesting");
    if (current_.isWord("defined")) return definedOperand();
    const Token token = take();
    switch (token.kind) {
        case Number: return integerValue(token);
        case Plus: return unary(matters);
        case Minus: return static_cast<int32_t>(-int64_t{unary(matters)});
        case Tilde: return ~unary(matters);
        case Bang: return unary(matters) == 0;
        case LeftParen: {
            const int32_t value = binary(1, matters);
            if (!current_.is(RightParen)) fail(current_.location, "expected ')', but found ", current_);
            take();
            return value;
        }
        case Identifier:
            if (matters) fail(token.location, token, " is not a defined macro");
            return 0;
        default: fail(token.location, "expected an integer expression, but found ", token);
    }
}

bool DirectiveExpressions::definedOperand() {
    Token name = expander_.nextUnexpanded();
    const bool isParenthesized = name.is(LeftParen);
    if (isParenthesized) name = expander_.nextUnexpanded();
    if (!name.is(Identifier)) fail(name.location, "expected a name after 'defined', but found ", name);
    if (isParenthesized && !expander_.nextUnexpanded().is(RightParen)) {
        fail(name.location, "expected ')' after ", name);
    }
    current_ = expander_.next();
    return name.name->macro != nullptr;
}

}  // namespace tessera::glsl
