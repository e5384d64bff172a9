#pragma once

#include <span>

#include "glsl/preprocessor/macro_expander.h"

namespace tessera::glsl {

// Evaluates the integer expressions that make up the rest of an #if, #elif or #line.
class DirectiveExpressions {
public:
    // `line` ends with a TokenKind::End.
    DirectiveExpressions(MacroExpander& expander, std::span<const Token> line);

    int32_t evaluate() { return binary(1, true); }
    bool atEnd() const { return current_.is(TokenKind::End); }
    void expectEnd() const;

private:
    // `matters` is false in an operand that && or || skips, where only the syntax has to be right.
    int32_t binary(int lowestPrecedence, bool matters);
    int32_t unary(bool matters);
    bool definedOperand();
    Token take();

    MacroExpander& expander_;
    Token current_;
    int depth_ = 0;
};

}  // namespace tessera::glsl
