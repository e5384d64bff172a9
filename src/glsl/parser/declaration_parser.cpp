#include "glsl/parser/declaration_parser.h"

#include <utility>

#include "glsl/lowering/builtin_functions.h"
#include "glsl/parser/builtin_variables.h"

namespace tessera::glsl {
namespace {

std::optional<Storage> storageNamedBy(const Token& token) {
    switch (token.kind) {
        case TokenKind::Const: return Storage::Const;
        case TokenKind::Attribute: return Storage::Attribute;
        case TokenKind::Uniform: return Storage::Uniform;
        case TokenKind::Varying: return Storage::Varying;
        default: return std::nullopt;
    }
}

bool isInterface(Storage storage) {
    return storage == Storage::Attribute || storage == Storage::Uniform || storage == Storage::Varying;
}

bool canBeInvariant(const Variable& variable) {
    if (variable.storage != Storage::BuiltinInput) {
        return variable.storage == Storage::Varying || variable.storage == Storage::BuiltinOutput;
    }
    return variable.input == shader::Input::FragCoord || variable.input == shader::Input::PointCoord;
}

template <typename Predicate>
bool allParameters(const Function& a, const Function& b, Predicate agree) {
    return std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(),
                      agree);
}

bool isSameOverload(const Function& a, const Function& b) {
    return allParameters(a, b, [](const Variable* x, const Variable* y) { return x->type == y->type; });
}

void checkRedeclaration(const Function& earlier, const Function& head) {
    const auto agree = [](const Variable* x, const Variable* y) {
        return x->storage == y->storage && x->precision == y->precision;
    };
    if (head.hasPrototype ? earlier.hasPrototype : earlier.body != nullptr) {
        fail(head.location, "the function '", head.name, "' is already ",
             head.hasPrototype ? "declared" : "defined");
    }
    if (earlier.returnType != head.returnType || earlier.returnPrecision != head.returnPrecision) {
        fail(head.location, "'", head.name, "' was declared with another return type");
    }
    if (!allParameters(earlier, head, agree)) {
        fail(head.location, "'", head.name, "' was declared with other qualifiers on its parameters");
    }
}

void checkSignature(const Function& head, const ParseContext& context) {
    if (head.returnType.containsArray()) fail(head.location, "a function cannot return an array");
    if (head.returnType.containsSampler()) fail(head.location, "a function cannot return a sampler");
    if (head.name == "main" && (!head.returnType.isVoid() || !head.parameters.empty())) {
        fail(head.location, "main must be declared as 'void main()'");
    }
    std::vector<Type> types;
    for (const Variable* parameter : head.parameters) types.push_back(parameter->type);
    const auto match = matchBuiltinFunction(head.name, types, context.shader.stage);
    if (match && context.extensions.isOn(match->function->availability.extension)) {
        fail(head.location, "the built-in function '", head.name, "' cannot be redefined");
    }
}

}  // namespace

const Statement* makeExpressionStatement(Arena& arena, const Expression* expression) {
    return arena.make(
        Statement{Statement::Kind::Expression, expression->location, expression->traits, expression});
}

bool DeclarationParser::atDeclaration() {
    return storageNamedBy(tokens_.peek()) || tokens_.at(TokenKind::Invariant) ||
           tokens_.at(TokenKind::Precision) || types_.atSpecifier();
}

Function* DeclarationParser::declaration(Statements& into) {
    if (tokens_.accept(TokenKind::Precision)) {
        types_.defaultPrecision();
    } else if (tokens_.at(TokenKind::Invariant) && tokens_.peekSecond().is(TokenKind::Identifier)) {
        invariantList();
    } else {
        const Qualifiers qualified = qualifiers();
        const TypeSpecifier base = types_.specifier();
        if (tokens_.accept(TokenKind::Semicolon)) return nullptr;
        const Token name = tokens_.expectName();
        if (tokens_.at(TokenKind::LeftParen)) {
            if (!context_.scopes.isGlobal())
                fail(name.location, "a function must be declared at global scope");
            if (qualified.storage != Storage::Global)
                fail(name.location, "a return type can have only a precision");
            return functionHead(name, base);
        }
        declarator(name, qualified, base, into);
        while (tokens_.accept(TokenKind::Comma)) declarator(tokens_.expectName(), qualified, base, into);
    }
    tokens_.expect(TokenKind::Semicolon);
    return nullptr;
}

DeclarationParser::Qualifiers DeclarationParser::qualifiers() {
    const bool isInvariant = tokens_.accept(TokenKind::Invariant);
    if (isInvariant && !tokens_.at(TokenKind::Varying)) tokens_.failExpecting("'varying' after 'invariant'");
    const bool isGlobal = context_.scopes.isGlobal();
    const std::optional<Storage> storage = storageNamedBy(tokens_.peek());
    if (!storage) return {isGlobal ? Storage::Global : Storage::Local};
    const Token keyword = tokens_.take();
    if (isInterface(*storage) && !isGlobal)
        fail(keyword.location, keyword, " is allowed only at global scope");
    if (storage == Storage::Attribute && context_.shader.stage != Stage::Vertex) {
        fail(keyword.location, keyword, " is allowed only in a vertex shader");
    }
    return {*storage, isInvariant};
}

void DeclarationParser::invariantList() {
    const Token keyword = tokens_.take();
    if (!context_.scopes.isGlobal()) fail(keyword.location, keyword, " is allowed only at global scope");
    do {
        const Token name = tokens_.expectName();
        Variable& variable = findVariable(context_, name);
        if (!canBeInvariant(variable)) fail(name.location, name, " cannot be invariant");
        if (variable.isUsed) fail(name.location, name, " must be made invariant before it is used");
        variable.isInvariant = true;
    } while (tokens_.accept(TokenKind::Comma));
}

void DeclarationParser::declarator(const Token& name, const Qualifiers& qualified, const TypeSpecifier& base,
                                   Statements& into) {
    Variable variable{name.name->text, types_.arraySuffix(base.type), qualified.storage, base.precision,
                      name.location};
    variable.isGlobal = context_.scopes.isGlobal();
    variable.isInvariant = qualified.isInvariant;
    // EXT_shader_framebuffer_fetch lets a shader declare this again, to change its precision.
    if (name.isWord("gl_LastFragData") && variable.storage == Storage::Global &&
        findVariable(context_, name).type == variable.type) {
        return;
    }
    checkStorage(variable);
    if (tokens_.accept(TokenKind::Assign)) variable.initializer = expressions_.assignment();
    checkInitializer(variable);

    if (!variable.isGlobal || !variable.initializer || variable.initializer->isConstant()) {
        declare(name, variable, into);
        return;
    }
    context_.warnings.add(name.location, "the initializer of a global should be a constant expression");
    const Expression* value = std::exchange(variable.initializer, nullptr);
    into.push_back(
        makeExpressionStatement(context_.arena, initialization(declare(name, variable, into), value)));
}

void DeclarationParser::checkStorage(const Variable& variable) const {
    const Type& type = variable.type;
    const Location location = variable.location;
    if (type.isVoid()) fail(location, "the variable '", variable.name, "' cannot be void");
    if (variable.storage == Storage::Attribute && !type.isPlain(BasicType::Float)) {
        fail(location, "an attribute cannot be of type ", type);
    }
    if (variable.storage == Storage::Varying && !type.element().isPlain(BasicType::Float)) {
        fail(location, "a varying cannot be of type ", type);
    }
    if (variable.storage != Storage::Uniform && type.containsSampler()) {
        fail(location, "a sampler must be a uniform or a parameter");
    }
}

void DeclarationParser::checkInitializer(const Variable& variable) {
    const Expression* value = variable.initializer;
    if (variable.storage == Storage::Const && !(value && value->isConstant())) {
        fail(variable.location, "the constant '", variable.name,
             "' must be initialized with a constant expression");
    }
    if (!value) return;
    if (isInterface(variable.storage)) {
        fail(variable.location, "attributes, uniforms and varyings cannot have an initializer");
    }
    ExpressionChecker::requireAssignable(variable.type, value, variable.location);
}

Variable& DeclarationParser::declare(const Token& name, const Variable& variable, Statements& into) {
    Variable& added = context_.addVariable(variable);
    context_.scopes.declare(name, {.variable = &added});
    if (added.storage == Storage::Local) {
        const Traits traits = added.initializer ? added.initializer->traits : Traits{};
        into.push_back(context_.arena.make(Statement{.kind = Statement::Kind::Declaration,
                                                     .location = name.location,
                                                     .traits = traits,
                                                     .variable = &added}));
    }
    return added;
}

const Expression* DeclarationParser::initialization(Variable& variable, const Expression* value) {
    const Token assign{.kind = TokenKind::Assign, .location = variable.location};
    return checker_.assign(assign, checker_.variable(variable, variable.location), value);
}

const Expression* DeclarationParser::condition(Statements& into) {
    if (!types_.atSpecifier()) return expressions_.expression();
    const TypeSpecifier base = types_.specifier();
    const Token name = tokens_.expectName();
    tokens_.expect(TokenKind::Assign);
    const Expression* value = expressions_.assignment();
    const Variable variable{name.name->text, base.type, Storage::Local, base.precision, name.location};
    return initialization(declare(name, variable, into), value);
}

Function* DeclarationParser::functionHead(const Token& name, const TypeSpecifier& result) {
    std::vector<Variable*> parameters;
    std::vector<std::pair<Token, Variable*>> named;
    tokens_.expect(TokenKind::LeftParen);
    if (typeNamedBy(tokens_.peek()) == kVoid && tokens_.peekSecond().is(TokenKind::RightParen))
        tokens_.skip();
    if (!tokens_.at(TokenKind::RightParen)) {
        do {
            parameters.push_back(&parameter(named));
            checkLimit(name.location, parameters.size(), kMaxListLength, "parameters");
        } while (tokens_.accept(TokenKind::Comma));
    }
    tokens_.expect(TokenKind::RightParen);

    Function head{name.name->text, name.location, result.type, result.precision,
                  context_.arena.copy(parameters)};
    head.hasPrototype = !tokens_.at(TokenKind::LeftBrace);
    checkSignature(head, context_);
    Function& function = declareFunction(name, head);

    context_.scopes.open();
    for (const auto& [token, variable] : named) context_.scopes.declare(token, {.variable = variable});
    if (!head.hasPrototype) {
        function.parameters = head.parameters;
        return &function;
    }
    context_.scopes.close();
    tokens_.expect(TokenKind::Semicolon);
    function.hasPrototype = true;
    return nullptr;
}

Variable& DeclarationParser::parameter(std::vector<std::pair<Token, Variable*>>& named) {
    Variable variable{.location = tokens_.location()};
    const bool isConst = tokens_.accept(TokenKind::Const);
    if (tokens_.accept(TokenKind::Out)) {
        variable.storage = Storage::Out;
    } else if (tokens_.accept(TokenKind::InOut)) {
        variable.storage = Storage::InOut;
    } else {
        tokens_.accept(TokenKind::In);
        variable.storage = isConst ? Storage::ConstIn : Storage::In;
    }
    const TypeSpecifier base = types_.specifier();
    std::optional<Token> name;
    if (tokens_.at(TokenKind::Identifier)) name = tokens_.take();
    variable.type = types_.arraySuffix(base.type);
    variable.precision = base.precision;

    if (variable.type.isVoid()) fail(variable.location, "a parameter cannot be void");
    if (variable.isCopiedOut() && (isConst || variable.type.containsSampler())) {
        fail(variable.location, "an 'out' or 'inout' parameter cannot be const or a sampler");
    }
    Variable& added = context_.addVariable(variable);
    if (name) {
        added.name = name->name->text;
        named.emplace_back(*name, &added);
    }
    return added;
}

Function& DeclarationParser::declareFunction(const Token& name, const Function& head) {
    Symbol* symbol = name.name->symbol;
    Function* overloads = symbol ? symbol->function : nullptr;
    size_t count = 1;
    for (Function* earlier = overloads; earlier; earlier = earlier->nextOverload, ++count) {
        if (!isSameOverload(*earlier, head)) continue;
        checkRedeclaration(*earlier, head);
        return *earlier;
    }
    checkLimit(name.location, count, kMaxListLength, "overloads of a function");

    Function& function = *context_.arena.make(head);
    context_.calls.add(function);
    function.nextOverload = overloads;
    if (overloads) {
        symbol->function = &function;
    } else {
        context_.scopes.declare(name, {.function = &function});
    }
    return function;
}

}  // namespace tessera::glsl
