#include "glsl/preprocessor/preprocessor.h"

#include "glsl/bounds.h"
#include "glsl/preprocessor/directive_expression.h"

namespace tessera::glsl {
namespace {

using enum TokenKind;

bool isSameToken(const Token& a, const Token& b) {
    return a.kind == b.kind && a.name == b.name && a.followsSpace == b.followsSpace;
}

bool isSameMacro(const Macro& a, const Macro& b) {
    return a.kind == b.kind &&
           std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end()) &&
           std::equal(a.body.begin(), a.body.end(), b.body.begin(), b.body.end(), isSameToken);
}

// The core language reserves the names of the other extensions' types, but not this one.
bool isFreeName(const Name& name, const ExtensionState& extensions) {
    return name.type.basic == BasicType::SamplerExternal && !extensions.isOn(Extension::ImageExternal);
}

Behavior behaviorOf(const Token& word) {
    if (word.isWord("require") || word.isWord("enable")) return Behavior::Enable;
    if (word.isWord("warn")) return Behavior::Warn;
    if (word.isWord("disable")) return Behavior::Disable;
    fail(word.location, "expected 'require', 'enable', 'warn' or 'disable', but found ", word);
}

}  // namespace

Preprocessor::Preprocessor(std::string_view source, Arena& arena, ExtensionState& extensions,
                           Warnings& warnings)
    : arena_(arena),
      extensions_(extensions),
      warnings_(warnings),
      names_(arena),
      lexer_(source, names_),
      expander_(names_, [this] { return nextFromSource(); }) {
    predefine("__LINE__", Macro::Kind::Line);
    predefine("__FILE__", Macro::Kind::File);
    predefine("__VERSION__", Macro::Kind::Object, "100");
    predefine("GL_ES", Macro::Kind::Object, "1");
    predefine("GL_FRAGMENT_PRECISION_HIGH", Macro::Kind::Object, "1");
    for (std::string_view name : extensionNames()) predefine(name, Macro::Kind::Object, "1");
}

void Preprocessor::predefine(std::string_view name, Macro::Kind kind, std::string_view value) {
    Macro macro{.kind = kind, .isPredefined = true};
    if (!value.empty()) macro.body = {arena_.make(Token{.kind = Number, .name = names_.intern(value)}), 1};
    names_.intern(name)->macro = arena_.make(macro);
}

Token Preprocessor::next() {
    Token token = expander_.next();
    if (token.is(Identifier) && !isFreeName(*token.name, extensions_)) token.kind = token.name->keyword;
    openBraces_ += token.is(LeftBrace) - token.is(RightBrace);
    hasCode_ = true;
    return token;
}

Token Preprocessor::nextFromSource() {
    for (;;) {
        const Token token = lexer_.next();
        if (token.is(End) && !conditionals_.empty())
            fail(conditionals_.back().location, "this #if has no #endif");
        const bool isDirective = token.is(Hash) && token.startsLine;
        if (isDirective) directive();
        isAtStart_ = false;
        if (!isDirective && !isSkipping()) return token;
    }
}

Token Preprocessor::expect(TokenKind kind, const char* what) {
    const Token token = lexer_.nextInLine();
    if (!token.is(kind)) fail(token.location, "expected ", what, ", but found ", token);
    return token;
}

std::vector<Token> Preprocessor::restOfLine() {
    std::vector<Token> tokens{lexer_.nextInLine()};
    while (!tokens.back().is(End)) tokens.push_back(lexer_.nextInLine());
    return tokens;
}

void Preprocessor::directive() {
    const Token name = lexer_.nextInLine();
    if (name.is(End) || conditionalDirective(name) || isSkipping()) return;
    if (name.isWord("define")) return define();
    if (name.isWord("extension")) return extension(name.location);
    if (name.isWord("version")) return version(name.location);
    if (name.isWord("line")) return line(name.location);
    if (name.isWord("pragma")) return pragma();
    if (name.isWord("error")) error(name.location);
    if (!name.isWord("undef")) fail(name.location, name, " is not a preprocessor directive");
    changeableMacroName().name->macro = nullptr;
    expectEndOfLine();
}

bool Preprocessor::conditionalDirective(const Token& name) {
    if (name.isWord("if") || name.isWord("ifdef") || name.isWord("ifndef")) {
        openConditional(name);
    } else if (name.isWord("elif") || name.isWord("else") || name.isWord("endif")) {
        continueConditional(name);
    } else {
        return false;
    }
    return true;
}

void Preprocessor::openConditional(const Token& name) {
    if (isSkipping()) {
        conditionals_.push_back({.location = name.location, .isSkipping = true, .isSettled = true});
        return;
    }
    bool isTaken = false;
    if (name.isWord("if")) {
        isTaken = evaluateCondition();
    } else {
        const bool isDefined = expect(Identifier, "a macro's name").name->macro != nullptr;
        isTaken = isDefined == name.isWord("ifdef");
        expectEndOfLine();
    }
    conditionals_.push_back({.location = name.location, .isSkipping = !isTaken, .isSettled = isTaken});
}

void Preprocessor::continueConditional(const Token& name) {
    if (conditionals_.empty()) fail(name.location, "#", name.name->text, " without #if");
    const bool isInSkippedGroup =
        conditionals_.size() > 1 && conditionals_[conditionals_.size() - 2].isSkipping;
    if (!name.isWord("elif") && !isInSkippedGroup) expectEndOfLine();
    if (name.isWord("endif")) {
        conditionals_.pop_back();
        return;
    }
    Conditional& conditional = conditionals_.back();
    if (conditional.hasElse) fail(name.location, "#", name.name->text, " after #else");
    conditional.hasElse = name.isWord("else");
    const bool isTaken = !conditional.isSettled && (conditional.hasElse || evaluateCondition());
    conditional.isSkipping = !isTaken;
    conditional.isSettled |= isTaken;
}

bool Preprocessor::evaluateCondition() {
    DirectiveExpressions expressions(expander_, restOfLine());
    const bool value = expressions.evaluate() != 0;
    expressions.expectEnd();
    return value;
}

Token Preprocessor::changeableMacroName() {
    const Token token = expect(Identifier, "a macro's name");
    const Name& name = *token.name;
    if (name.macro && name.macro->isPredefined)
        fail(token.location, "the macro ", token, " cannot be changed");
    if (name.text.starts_with("GL_") || name.text == "defined") {
        fail(token.location, "the macro name ", token, " is reserved");
    }
    return token;
}

std::vector<Name*> Preprocessor::macroParameters() {
    std::vector<Name*> parameters;
    Token token = lexer_.nextInLine();
    if (token.is(RightParen)) return parameters;
    for (;; token = lexer_.nextInLine()) {
        if (!token.is(Identifier)) fail(token.location, "expected a parameter's name, but found ", token);
        if (std::find(parameters.begin(), parameters.end(), token.name) != parameters.end()) {
            fail(token.location, "two parameters are called ", token);
        }
        parameters.push_back(token.name);
        checkLimit(token.location, parameters.size(), kMaxListLength, "parameters");
        token = lexer_.nextInLine();
        if (token.is(RightParen)) return parameters;
        if (!token.is(Comma)) fail(token.location, "expected ',' or ')', but found ", token);
    }
}

void Preprocessor::define() {
    const Token name = changeableMacroName();
    Macro macro;
    Token token = lexer_.nextInLine();
    if (token.is(LeftParen) && !token.followsSpace) {
        macro.kind = Macro::Kind::Function;
        macro.parameters = arena_.copy(macroParameters());
        token = lexer_.nextInLine();
    }
    token.followsSpace = false;  // Space before the body is no part of it.
    std::vector<Token> body;
    for (; !token.is(End); token = lexer_.nextInLine()) body.push_back(token);
    macro.body = arena_.copy(body);

    if (!name.name->macro) {
        name.name->macro = arena_.make(macro);
    } else if (!isSameMacro(*name.name->macro, macro)) {
        fail(name.location, "the macro ", name, " is already defined differently");
    }
}

void Preprocessor::extension(Location location) {
    const Token name = expect(Identifier, "an extension's name");
    expect(Colon, "':'");
    const Token word = lexer_.nextInLine();
    const Behavior behavior = behaviorOf(word);
    expectEndOfLine();

    if (openBraces_ > 0) fail(location, "#extension is allowed only at global scope");
    if (hasCode_) warnings_.add(location, "#extension should come before all declarations");
    if (name.isWord("all")) {
        if (behavior == Behavior::Enable) fail(word.location, "'all' can only be set to 'warn' or 'disable'");
        extensions_.setAll(behavior);
    } else if (const auto known = findExtension(name.name->text)) {
        extensions_.set(*known, behavior);
    } else if (word.isWord("require")) {
        fail(name.location, "the extension ", name, " is not supported");
    } else {
        warnings_.add(name.location, concatenate("the extension ", name, " is not supported"));
    }
}

void Preprocessor::version(Location location) {
    if (!isAtStart_) fail(location, "#version must come before anything else");
    const Token number = expect(Number, "a version number");
    if (number.name->text != "100")
        fail(number.location, "version ", number, " is not supported; only 100 is");
    expectEndOfLine();
}

void Preprocessor::line(Location location) {
    DirectiveExpressions expressions(expander_, restOfLine());
    const int number = expressions.evaluate();
    const int source = expressions.atEnd() ? location.source : expressions.evaluate();
    expressions.expectEnd();
    lexer_.renumber(source, number);
}

void Preprocessor::pragma() {
    const std::vector<Token> words = restOfLine();
    isAllInvariant_ |= words.size() == 6 && words[0].isWord("STDGL") && words[1].isWord("invariant") &&
                       words[2].is(LeftParen) && words[3].isWord("all") && words[4].is(RightParen);
}

void Preprocessor::error(Location location) {
    std::string message = "#error";
    for (Token token = lexer_.nextInLine(); !token.is(End); token = lexer_.nextInLine()) {
        if (token.followsSpace) message += ' ';
        message += token.name ? token.name->text : spellingOf(token.kind);
    }
    fail(location, message);
}

}  // namespace tessera::glsl
