#pragma once

#include <vector>

#include "glsl/parser/type_parser.h"

namespace tessera::glsl {

using Statements = std::vector<const Statement*>;

// Declarations of variables and functions, and their rules.
class DeclarationParser {
public:
    DeclarationParser(ParseContext& context, ExpressionParser& expressions, ExpressionChecker& checker)
        : context_(context),
          tokens_(context.tokens),
          expressions_(expressions),
          checker_(checker),
          types_(context, expressions) {}

    bool atDeclaration();

    // Adds what the declaration has to execute to `into`. If it is the head of a function whose body
    // comes next, returns the function and leaves the scope of its parameters open.
    Function* declaration(Statements& into);

    // The condition of a loop, which may declare a variable.
    const Expression* condition(Statements& into);

private:
    struct Qualifiers {
        Storage storage = Storage::Local;
        bool isInvariant = false;
    };

    Qualifiers qualifiers();
    void invariantList();
    void declarator(const Token& name, const Qualifiers& qualified, const TypeSpecifier& base,
                    Statements& into);
    void checkStorage(const Variable& variable) const;
    void checkInitializer(const Variable& variable);
    Variable& declare(const Token& name, const Variable& variable, Statements& into);
    const Expression* initialization(Variable& variable, const Expression* value);

    Function* functionHead(const Token& name, const TypeSpecifier& result);
    Variable& parameter(std::vector<std::pair<Token, Variable*>>& named);
    Function& declareFunction(const Token& name, const Function& head);

    ParseContext& context_;
    TokenStream& tokens_;
    ExpressionParser& expressions_;
    ExpressionChecker& checker_;
    TypeParser types_;
};

const Statement* makeExpressionStatement(Arena& arena, const Expression* expression);

}  // namespace tessera::glsl
