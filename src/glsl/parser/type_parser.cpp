#include "glsl/parser/type_parser.h"

namespace tessera::glsl {
namespace {

Precision precisionNamedBy(const Token& token) {
    switch (token.kind) {
        case TokenKind::Lowp: return Precision::Low;
        case TokenKind::Mediump: return Precision::Medium;
        case TokenKind::Highp: return Precision::High;
        default: return Precision::None;
    }
}

Extension extensionFor(BasicType basic) {
    switch (basic) {
        case BasicType::Sampler3D: return Extension::Texture3D;
        case BasicType::Sampler2DShadow: return Extension::ShadowSamplers;
        case BasicType::SamplerExternal: return Extension::ImageExternal;
        default: return Extension::Core;
    }
}

void checkSize(Location location, size_t words) {
    checkLimit(location, words, kMaxVariableWords, "components in one variable");
}

}  // namespace

bool TypeParser::atSpecifier() {
    const Token& token = tokens_.peek();
    if (token.is(TokenKind::Struct) || precisionNamedBy(token) != Precision::None) return true;
    return typeNamedBy(token) && !tokens_.peekSecond().is(TokenKind::LeftParen);
}

Precision TypeParser::precisionQualifier() {
    const Precision precision = precisionNamedBy(tokens_.peek());
    if (precision != Precision::None) tokens_.skip();
    return precision;
}

Type TypeParser::namedType() {
    const Token& token = tokens_.peek();
    const std::optional<Type> type = typeNamedBy(token);
    // A name that is a type only under an extension that is off gets the advice to turn that on.
    if (token.name)
        context_.extensions.use(extensionFor(type.value_or(token.name->type).basic), token.location,
                                token.name->text);
    if (!type) tokens_.failExpecting("a type");
    tokens_.skip();
    return *type;
}

TypeSpecifier TypeParser::specifier() {
    const Location location = tokens_.location();
    Precision precision = precisionQualifier();
    const Type type = tokens_.accept(TokenKind::Struct) ? structDefinition() : namedType();
    if (!type.takesPrecision()) {
        if (precision != Precision::None) fail(location, type, " cannot have a precision");
    } else if (precision == Precision::None) {
        precision = context_.scopes.defaultPrecision(type.basic);
        if (precision == Precision::None) {
            fail(location, type, " needs a precision, or a default such as 'precision mediump float;'");
        }
    }
    return {arraySuffix(type), precision};
}

Type TypeParser::arraySuffix(const Type& type) {
    const Location location = tokens_.location();
    if (!tokens_.accept(TokenKind::LeftBracket)) return type;
    if (type.isArray() || type.isVoid()) fail(location, "there can be no array of ", type);
    if (tokens_.at(TokenKind::RightBracket)) fail(location, "an array needs a size");
    const Expression& size = *expressions_.assignment();
    tokens_.expect(TokenKind::RightBracket);
    if (!size.isConstant() || size.type != kInt)
        fail(location, "the size of an array must be a constant int");
    if (size.bits[0] <= 0) fail(location, "the size of an array must be greater than zero");
    checkSize(location, static_cast<size_t>(size.bits[0]) * type.words());
    return type.arrayOf(size.bits[0]);
}

void TypeParser::defaultPrecision() {
    const Precision precision = precisionQualifier();
    if (precision == Precision::None) tokens_.failExpecting("'lowp', 'mediump' or 'highp'");
    const Location location = tokens_.location();
    const Type type = namedType();
    if (!type.takesPrecision() || type.rows > 1) fail(location, type, " cannot have a default precision");
    context_.scopes.defaultPrecision(type.basic) = precision;
}

Type TypeParser::structDefinition() {
    const NestingGuard guard = context_.nest();
    std::optional<Token> name;
    if (!tokens_.at(TokenKind::LeftBrace)) name = tokens_.expectName();
    Structure& structure = *context_.arena.make(Structure{});
    std::vector<Member> members;
    tokens_.expect(TokenKind::LeftBrace);
    do {
        memberDeclaration(structure, members);
    } while (!tokens_.accept(TokenKind::RightBrace));
    structure.members = context_.arena.copy(members);
    if (name) {
        structure.name = name->name->text;
        context_.scopes.declare(*name, {.structure = &structure});
    }
    return {.structure = &structure};
}

void TypeParser::memberDeclaration(Structure& structure, std::vector<Member>& members) {
    if (tokens_.at(TokenKind::Struct)) fail(tokens_.location(), "a struct cannot be defined inside another");
    const TypeSpecifier base = specifier();
    do {
        const Token name = tokens_.expectName();
        checkNotReserved(name);
        const Type type = arraySuffix(base.type);
        if (type.isVoid()) fail(name.location, "the member ", name, " cannot be void");
        for (const Member& other : members) {
            if (other.name == name.name->text) fail(name.location, "two members are called ", name);
        }
        members.push_back({name.name->text, type, base.precision, structure.words});
        structure.words += type.words();
        structure.containsArray |= type.containsArray();
        structure.samplers += type.samplers();
        if (type.structure) structure.depth = std::max(structure.depth, type.structure->depth + 1);
        checkSize(name.location, structure.words);
        checkLimit(name.location, members.size(), kMaxListLength, "members in a struct");
        checkLimit(name.location, structure.depth, kMaxStructNesting, "levels of nested structs");
    } while (tokens_.accept(TokenKind::Comma));
    tokens_.expect(TokenKind::Semicolon);
}

}  // namespace tessera::glsl
