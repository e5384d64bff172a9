#pragma once

#include <optional>

#include "glsl/parser/expression_checker.h"

namespace tessera::glsl {

// The type that a keyword or a struct's name stands for.
std::optional<Type> typeNamedBy(const Token& token);

// The grammar of expressions. Each function reads the production that it is named after.
class ExpressionParser {
public:
    ExpressionParser(ParseContext& context, ExpressionChecker& checker)
        : context_(context), tokens_(context.tokens), checker_(checker) {}

    const Expression* expression();
    const Expression* assignment();

private:
    const Expression* binary(int lowestPrecedence);
    const Expression* unary();
    const Expression* postfix(const Expression* base);
    const Expression* primary();
    const Expression* call();

    ParseContext& context_;
    TokenStream& tokens_;
    ExpressionChecker& checker_;
};

}  // namespace tessera::glsl
