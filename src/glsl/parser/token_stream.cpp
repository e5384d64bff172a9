#include "glsl/parser/token_stream.h"

namespace tessera::glsl {

const Token& TokenStream::peekSecond() {
    if (!second_) second_ = source_.next();
    return *second_;
}

void TokenStream::skip() {
    first_ = second_ ? *second_ : source_.next();
    second_.reset();
}

Token TokenStream::take() {
    const Token token = first_;
    skip();
    return token;
}

bool TokenStream::accept(TokenKind kind) {
    if (!at(kind)) return false;
    skip();
    return true;
}

void TokenStream::expect(TokenKind punctuator) {
    if (!accept(punctuator)) fail(location(), "expected '", spellingOf(punctuator), "', but found ", first_);
}

Token TokenStream::expectName() {
    if (!at(TokenKind::Identifier)) failExpecting("a name");
    return take();
}

void TokenStream::failExpecting(const char* what) const {
    fail(location(), "expected ", what, ", but found ", first_);
}

}  // namespace tessera::glsl
