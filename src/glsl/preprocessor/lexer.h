#pragma once

#include <string>
#include <string_view>

#include "glsl/preprocessor/token.h"

namespace tessera::glsl {

// Splits text into tokens. Line endings of any kind, comments, byte-order marks, NULs and backslash
// continuations end here.
class Lexer {
public:
    Lexer(std::string_view text, NameTable& names);

    Token next();
    // The same, but gives TokenKind::End instead of going past the end of the line.
    Token nextInLine();

    // For #line, at the end of a line: gives the following line this number.
    void renumber(int source, int nextLine);

private:
    char current() const { return position_ < text_.size() ? text_[position_] : '\0'; }
    bool atEnd() const { return position_ >= text_.size(); }
    bool atLineBreak() const { return current() == '\n' || current() == '\r'; }
    Location location() const;

    void advance();
    void skipSplices();
    void skipLineBreak();
    bool skipComment();
    bool skipSpace();

    void take();
    void scanWord();
    void scanNumber();
    TokenKind scan();

    std::string_view text_;
    NameTable& names_;
    size_t position_ = 0;  // Never at a NUL or a continuation.
    size_t lineStart_ = 0;
    int source_ = 0;
    uint32_t line_ = 1;  // Unsigned, since #line can put it anywhere.
    std::string spelling_;
    bool startsLine_ = true;
};

}  // namespace tessera::glsl
