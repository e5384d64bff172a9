#pragma once

#include "glsl/parser/declaration_parser.h"

namespace tessera::glsl {

// The grammar and the rules of statements.
class StatementParser {
public:
    StatementParser(ParseContext& context, ExpressionParser& expressions, DeclarationParser& declarations)
        : context_(context),
          tokens_(context.tokens),
          expressions_(expressions),
          declarations_(declarations) {}

    const Statement* functionBody(const Function& function);

private:
    void statement(Statements& into);
    void simpleStatement(Statements& into);
    // These two declare their names in the current scope.
    const Statement* block();
    const Statement* substatement();
    const Statement* scoped(const Statement* (StatementParser::*parse)());

    const Statement* ifChain();
    const Expression* parenthesizedCondition();
    const Statement* forLoop();
    const Statement* whileLoop();
    const Statement* doLoop();
    const Statement* loopBody();
    const Statement* jump();
    const Expression* returnValue();

    const Statement* makeBlock(Location location, const Statements& children);
    const Statement* makeLoop(Location location, Loop loop, const Statements& start);

    ParseContext& context_;
    TokenStream& tokens_;
    ExpressionParser& expressions_;
    DeclarationParser& declarations_;
    const Function* function_ = nullptr;
    int openLoops_ = 0;
};

}  // namespace tessera::glsl
