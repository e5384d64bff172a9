#pragma once

#include <string_view>
#include <vector>

#include "glsl/extensions.h"
#include "glsl/preprocessor/lexer.h"
#include "glsl/preprocessor/macro_expander.h"

namespace tessera::glsl {

// Obeys directives and expands macros, a token at a time as the parser asks.
class Preprocessor {
public:
    Preprocessor(std::string_view source, Arena& arena, ExtensionState& extensions, Warnings& warnings);
    Preprocessor(const Preprocessor&) = delete;
    Preprocessor& operator=(const Preprocessor&) = delete;

    // Keywords come out with their own kinds.
    Token next();

    // Whether there was a `#pragma STDGL invariant(all)`.
    bool isAllInvariant() const { return isAllInvariant_; }

private:
    // An #if whose #endif is yet to come.
    struct Conditional {
        Location location;
        bool isSkipping = false;
        bool isSettled = false;  // No later group can be taken.
        bool hasElse = false;
    };

    void predefine(std::string_view name, Macro::Kind kind, std::string_view value = {});
    bool isSkipping() const { return !conditionals_.empty() && conditionals_.back().isSkipping; }
    Token nextFromSource();

    void directive();
    bool conditionalDirective(const Token& name);
    void openConditional(const Token& name);
    void continueConditional(const Token& name);
    bool evaluateCondition();

    void define();
    std::vector<Name*> macroParameters();
    Token changeableMacroName();
    void extension(Location location);
    void version(Location location);
    void line(Location location);
    void pragma();
    [[noreturn]] void error(Location location);

    Token expect(TokenKind kind, const char* what);
    void expectEndOfLine() { expect(TokenKind::End, "the end of the line"); }
    // Its last token is TokenKind::End.
    std::vector<Token> restOfLine();

    Arena& arena_;
    ExtensionState& extensions_;
    Warnings& warnings_;
    NameTable names_;
    Lexer lexer_;
    MacroExpander expander_;
    std::vector<Conditional> conditionals_;
    int openBraces_ = 0;
    bool isAtStart_ = true;
    bool hasCode_ = false;
    bool isAllInvariant_ = false;
};

}  // namespace tessera::glsl
