#pragma once

#include <vector>

#include "glsl/parser/expression_parser.h"

namespace tessera::glsl {

struct TypeSpecifier {
    Type type;
    Precision precision = Precision::None;  // The default's, if none is written.
};

// The grammar of types: precisions, struct definitions and array sizes.
class TypeParser {
public:
    TypeParser(ParseContext& context, ExpressionParser& expressions)
        : context_(context), tokens_(context.tokens), expressions_(expressions) {}

    // Whether a specifier comes next, and not a constructor.
    bool atSpecifier();
    TypeSpecifier specifier();
    // `type`, or an array of it if a size comes next.
    Type arraySuffix(const Type& type);
    // What follows the keyword `precision`.
    void defaultPrecision();

private:
    Precision precisionQualifier();
    Type namedType();
    Type structDefinition();
    void memberDeclaration(Structure& structure, std::vector<Member>& members);

    ParseContext& context_;
    TokenStream& tokens_;
    ExpressionParser& expressions_;
};

}  // namespace tessera::glsl
