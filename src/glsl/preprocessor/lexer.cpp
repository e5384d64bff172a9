#include "glsl/preprocessor/lexer.h"

#include <utility>

#include "glsl/bounds.h"

namespace tessera::glsl {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }

}  // namespace

Lexer::Lexer(std::string_view text, NameTable& names) : text_(text), names_(names) { skipSplices(); }

Location Lexer::location() const {
    return {source_, static_cast<int>(line_), static_cast<int>(position_ - lineStart_ + 1)};
}

void Lexer::renumber(int source, int nextLine) {
    source_ = source;
    line_ = static_cast<uint32_t>(nextLine) - 1;
}

void Lexer::advance() {
    ++position_;
    if (current() == '\\' || current() == '\0') skipSplices();
}

// Skips what is not there at all, even in the middle of a token.
void Lexer::skipSplices() {
    while (!atEnd()) {
        const std::string_view rest = text_.substr(position_);
        if (rest[0] == '\0') {
            ++position_;
        } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r")) {
            ++position_;
            skipLineBreak();
        } else {
            return;
        }
    }
}

void Lexer::skipLineBreak() {
    position_ += text_.substr(position_).starts_with("\r\n") ? 2 : 1;
    lineStart_ = position_;
    ++line_;
}

// Comments are read byte by byte: the language has no continuation, so a backslash in one means nothing.
bool Lexer::skipComment() {
    const std::string_view opening = text_.substr(position_, 2);
    if (opening == "//") {
        while (!atEnd() && !atLineBreak()) ++position_;
        return true;
    }
    if (opening != "/*") return false;
    const size_t end = text_.find("*/", position_ + 2);
    if (end == std::string_view::npos) fail(location(), "this comment has no end");
    while (position_ < end) {
        if (atLineBreak()) {
            skipLineBreak();
        } else {
            ++position_;
        }
    }
    ++position_;
    advance();
    return true;
}

// Stays within the line. Returns whether there was any.
bool Lexer::skipSpace() {
    for (bool skipped = false;; skipped = true) {
        if (isBlank(current())) {
            advance();
        } else if (current() == kByteOrderMark[0] && text_.substr(position_).starts_with(kByteOrderMark)) {
            position_ += kByteOrderMark.size() - 1;
            lineStart_ += kByteOrderMark.size();
            advance();
        } else if (current() != '/' || !skipComment()) {
            return skipped;
        }
    }
}

void Lexer::take() {
    spelling_ += current();
    advance();
}

void Lexer::scanWord() {
    while (isLetter(current()) || isDigit(current())) take();
}

void Lexer::scanNumber() {
    for (scanWord();; scanWord()) {
        const bool isHexadecimal = spelling_.size() > 1 && (spelling_[1] == 'x' || spelling_[1] == 'X');
        const bool inExponent = !isHexadecimal && (spelling_.back() == 'e' || spelling_.back() == 'E');
        if (current() != '.' && !(inExponent && (current() == '+' || current() == '-'))) return;
        take();
    }
}

TokenKind Lexer::scan() {
    const char first = current();
    spelling_.clear();
    take();
    if (isLetter(first)) {
        scanWord();
        return TokenKind::Identifier;
    }
    if (isDigit(first) || (first == '.' && isDigit(current()))) {
        scanNumber();
        return TokenKind::Number;
    }
    // Every punctuator of two characters ends in '=' or repeats its first.
    if (current() == '=' || current() == first) {
        const char pair[] = {first, current()};
        if (const auto kind = findPunctuator({pair, 2})) {
            advance();
            return *kind;
        }
    }
    return findPunctuator(spelling_).value_or(TokenKind::Invalid);
}

Token Lexer::nextInLine() {
    Token token;
    token.followsSpace = skipSpace();
    token.location = location();
    if (atEnd() || atLineBreak()) return token;
    token.startsLine = std::exchange(startsLine_, false);
    token.kind = scan();
    if (token.kind >= TokenKind::Identifier) {
        checkLimit(token.location, spelling_.size(), kMaxTokenLength, "characters in a name or number");
        token.name = names_.intern(spelling_);
    }
    return token;
}

Token Lexer::next() {
    for (;;) {
        const Token token = nextInLine();
        if (!token.is(TokenKind::End) || atEnd()) return token;
        skipLineBreak();
        skipSplices();
        startsLine_ = true;
    }
}

}  // namespace tessera::glsl
