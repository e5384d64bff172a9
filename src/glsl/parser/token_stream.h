#pragma once

#include <optional>

#include "glsl/preprocessor/preprocessor.h"

namespace tessera::glsl {

// The preprocessor's tokens, with the two of lookahead that the grammar needs.
class TokenStream {
public:
    explicit TokenStream(Preprocessor& source) : source_(source), first_(source.next()) {}

    const Token& peek() const { return first_; }
    const Token& peekSecond();
    Location location() const { return first_.location; }
    bool at(TokenKind kind) const { return first_.is(kind); }

    void skip();
    Token take();
    // Skips the next token if it is of this kind.
    bool accept(TokenKind kind);
    void expect(TokenKind punctuator);
    Token expectName();
    [[noreturn]] void failExpecting(const char* what) const;

private:
    Preprocessor& source_;
    Token first_;
    std::optional<Token> second_;
};

}  // namespace tessera::glsl
