#include "glsl/preprocessor/macro_expander.h"

#include "glsl/bounds.h"

namespace tessera::glsl {

void MacroExpander::push(const Token& token) {
    checkLimit(token.location, ++pushed_, kMaxMacroTokens, "tokens of macro expansion");
    pending_.push_back(token);
}

void MacroExpander::insert(std::span<const Token> tokens, Location end) {
    push({.kind = TokenKind::End, .location = end});
    for (size_t i = tokens.size(); i-- > 0;) push(tokens[i]);
}

Token MacroExpander::nextUnexpanded() {
    while (!pending_.empty()) {
        Token token = pending_.back();
        pending_.pop_back();
        if (!token.is(TokenKind::EndOfMacro)) {
            if (token.name && token.name->macro && token.name->macro->isExpanding) token.isExpandable = false;
            return token;
        }
        expanding_.back()->isExpanding = false;
        expanding_.pop_back();
    }
    return source_();
}

Token MacroExpander::next() {
    for (;;) {
        const Token token = nextUnexpanded();
        if (!token.name || !token.name->macro || !token.isExpandable || !expand(token)) return token;
    }
}

// Returns false for the name of a function-like macro that is not being called.
bool MacroExpander::expand(const Token& name) {
    Macro& macro = *name.name->macro;
    Location location = name.location;
    if (macro.kind == Macro::Kind::Line || macro.kind == Macro::Kind::File) {
        const auto value =
            static_cast<uint32_t>(macro.kind == Macro::Kind::Line ? location.line : location.source);
        push({.kind = TokenKind::Number, .location = location, .name = names_.intern(std::to_string(value))});
        return true;
    }
    std::vector<Tokens> arguments;
    if (macro.kind == Macro::Kind::Function) {
        if (const Token following = nextUnexpanded(); !following.is(TokenKind::LeftParen)) {
            push(following);
            return false;
        }
        location = collectArguments(name, macro, arguments);
        for (Tokens& argument : arguments) argument = expandArgument(argument, location);
    }
    substitute(macro, arguments, location);
    return true;
}

// Returns where the call ends.
Location MacroExpander::collectArguments(const Token& name, const Macro& macro,
                                         std::vector<Tokens>& arguments) {
    arguments.emplace_back();
    Token token = nextUnexpanded();
    for (int open = 0; open > 0 || !token.is(TokenKind::RightParen); token = nextUnexpanded()) {
        if (token.is(TokenKind::End)) fail(name.location, "the call of macro ", name, " has no closing ')'");
        open += token.is(TokenKind::LeftParen) - token.is(TokenKind::RightParen);
        if (open == 0 && token.is(TokenKind::Comma)) {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(token);
        }
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (arguments.size() != macro.parameters.size()) {
        fail(name.location, "macro ", name, " takes ", static_cast<int>(macro.parameters.size()),
             " arguments, but is given ", static_cast<int>(arguments.size()));
    }
    return token.location;
}

MacroExpander::Tokens MacroExpander::expandArgument(const Tokens& argument, Location location) {
    const NestingGuard guard(depth_, location, kMaxMacroNesting, "nested macro calls");
    insert(argument, location);
    Tokens expanded;
    for (Token token = next(); !token.is(TokenKind::End); token = next()) expanded.push_back(token);
    return expanded;
}

void MacroExpander::substitute(Macro& macro, const std::vector<Tokens>& arguments, Location location) {
    push({.kind = TokenKind::EndOfMacro, .location = location});
    expanding_.push_back(&macro);
    macro.isExpanding = true;
    for (size_t i = macro.body.size(); i-- > 0;) {
        Token token = macro.body[i];
        const auto parameter = std::find(macro.parameters.begin(), macro.parameters.end(), token.name);
        if (parameter == macro.parameters.end()) {
            token.location = location;
            push(token);
            continue;
        }
        const Tokens& argument = arguments[parameter - macro.parameters.begin()];
        for (size_t k = argument.size(); k-- > 0;) push(argument[k]);
        ++pushed_;  // An empty argument takes time too.
    }
}

}  // namespace tessera::glsl
