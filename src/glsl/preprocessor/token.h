// Tokens, and the table that makes each distinct spelling one object.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "glsl/arena.h"
#include "glsl/diagnostics.h"
#include "glsl/types.h"

namespace tessera::glsl {

// X(name, spelling, precedence as a binary operator or 0)
// clang-format off
#define TESSERA_GLSL_PUNCTUATORS(X)                                                                          \
    X(LeftParen, "(", 0) X(RightParen, ")", 0) X(LeftBracket, "[", 0) X(RightBracket, "]", 0)                \
    X(LeftBrace, "{", 0) X(RightBrace, "}", 0) X(Dot, ".", 0) X(Comma, ",", 0) X(Colon, ":", 0)              \
    X(Semicolon, ";", 0) X(Question, "?", 0) X(Hash, "#", 0) X(Bang, "!", 0) X(Tilde, "~", 0)                \
    X(Increment, "++", 0) X(Decrement, "--", 0) X(Assign, "=", 0) X(PlusAssign, "+=", 0)                     \
    X(MinusAssign, "-=", 0) X(StarAssign, "*=", 0) X(SlashAssign, "/=", 0)                                   \
    X(OrOr, "||", 1) X(XorXor, "^^", 2) X(AndAnd, "&&", 3) X(Bar, "|", 4) X(Caret, "^", 5)                   \
    X(Ampersand, "&", 6) X(Equal, "==", 7) X(NotEqual, "!=", 7) X(Less, "<", 8) X(Greater, ">", 8)           \
    X(LessEqual, "<=", 8) X(GreaterEqual, ">=", 8) X(ShiftLeft, "<<", 9) X(ShiftRight, ">>", 9)              \
    X(Plus, "+", 10) X(Minus, "-", 10) X(Star, "*", 11) X(Slash, "/", 11) X(Percent, "%", 11)

enum class TokenKind : uint8_t {
#define TESSERA_GLSL_ENUMERATOR(name, spelling, precedence) name,
    TESSERA_GLSL_PUNCTUATORS(TESSERA_GLSL_ENUMERATOR)
#undef TESSERA_GLSL_ENUMERATOR
    Identifier,
    Number,      // Anything that starts like one. It is checked when its value is needed.
    Invalid,     // A byte outside the language's character set.
    End,         // Of the shader, or of a directive's line.
    EndOfMacro,  // Marks, inside the macro expander, where a replacement ends.

    // To the preprocessor these are all identifiers.
    TypeName, Reserved,
    Attribute, Const, Uniform, Varying, Invariant, In, Out, InOut, Lowp, Mediump, Highp, Precision, Struct,
    If, Else, For, While, Do, Break, Continue, Return, Discard, True, False,
};
// clang-format on

struct Macro;
struct Symbol;

// One spelling and what it means at present, so that neither the preprocessor nor the parser looks up text.
struct Name {
    std::string_view text;
    uint32_t hash = 0;
    TokenKind keyword = TokenKind::Identifier;
    Type type;  // For TokenKind::TypeName.
    Macro* macro = nullptr;
    Symbol* symbol = nullptr;  // The innermost declaration.
};

struct Token {
    TokenKind kind = TokenKind::End;
    bool startsLine = false;
    bool followsSpace = false;
    bool isExpandable = true;  // False for a macro's name that was met inside its own replacement.
    Location location;
    Name* name = nullptr;  // Null for punctuation.

    bool is(TokenKind other) const { return kind == other; }
    bool isWord(std::string_view word) const { return is(TokenKind::Identifier) && name->text == word; }
};

class NameTable {
public:
    explicit NameTable(Arena& arena) : arena_(arena) {}

    Name* intern(std::string_view text);

private:
    Name*& slotFor(std::string_view text, uint32_t hash);
    void grow();

    Arena& arena_;
    std::vector<Name*> slots_ = std::vector<Name*>(512);  // Open addressing; never more than half full.
    size_t count_ = 0;
};

// Higher binds tighter; 0 if it is not a binary operator.
int precedenceOf(TokenKind kind);
std::string_view spellingOf(TokenKind punctuator);
// The punctuator that is spelled `text`.
std::optional<TokenKind> findPunctuator(std::string_view text);

// Describes the token for a message.
void appendTo(std::string& text, const Token& token);

// For TokenKind::Number. The two conversions fail if it is malformed.
bool isFloatLiteral(const Token& number);
bool hasFloatSuffix(const Token& number);
float floatValue(const Token& number);
int32_t integerValue(const Token& number);

}  // namespace tessera::glsl
