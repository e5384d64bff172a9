#pragma once

#include <functional>
#include <span>
#include <vector>

#include "glsl/preprocessor/token.h"

namespace tessera::glsl {

struct Macro {
    enum class Kind : uint8_t { Object, Function, Line, File };

    Kind kind = Kind::Object;
    std::span<Name* const> parameters;
    std::span<const Token> body;
    bool isPredefined = false;
    bool isExpanding = false;
};

// Replaces macros in a stream of tokens, by the rules of C++.
class MacroExpander {
public:
    MacroExpander(NameTable& names, std::function<Token()> source)
        : names_(names), source_(std::move(source)) {}

    Token next();
    Token nextUnexpanded();

    // Makes `tokens` come next, and then a TokenKind::End at `end`, which no macro call can reach past.
    void insert(std::span<const Token> tokens, Location end);

private:
    using Tokens = std::vector<Token>;

    bool expand(const Token& name);
    Location collectArguments(const Token& name, const Macro& macro, std::vector<Tokens>& arguments);
    Tokens expandArgument(const Tokens& argument, Location location);
    void substitute(Macro& macro, const std::vector<Tokens>& arguments, Location location);
    void push(const Token& token);

    NameTable& names_;
    std::function<Token()> source_;
    Tokens pending_;                 // Read before the source, last first.
    std::vector<Macro*> expanding_;  // One for each TokenKind::EndOfMacro in pending_.
    size_t pushed_ = 0;
    int depth_ = 0;
};

}  // namespace tessera::glsl
