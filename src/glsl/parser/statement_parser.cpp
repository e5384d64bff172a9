#include "glsl/parser/statement_parser.h"

namespace tessera::glsl {
namespace {

using Kind = Statement::Kind;

// How many copies of its body a loop is taken to hold, when weighing the code around it.
constexpr int kAssumedRounds = 4;

// The variable of a step such as `i++` or `i += 2`, if nothing else in the loop's head has an effect.
const Variable* steppedVariable(const Loop& loop) {
    const Expression* step = loop.step;
    if (!step || !loop.condition || loop.condition->traits.has(Traits::kSideEffects)) return nullptr;
    if (step->kind != Expression::Kind::Assign && step->kind != Expression::Kind::PostAssign) return nullptr;
    const Variable* variable = step->operand(0).variable;
    if (!variable || variable->isGlobal || !variable->type.isScalar()) return nullptr;
    return step->operand(1).traits.has(Traits::kSideEffects) ? nullptr : variable;
}

}  // namespace

const Statement* StatementParser::functionBody(const Function& function) {
    function_ = &function;
    return scoped(&StatementParser::block);
}

void StatementParser::statement(Statements& into) {
    const NestingGuard guard = context_.nest();
    switch (tokens_.peek().kind) {
        case TokenKind::LeftBrace: return into.push_back(scoped(&StatementParser::block));
        case TokenKind::If: return into.push_back(ifChain());
        case TokenKind::For: return into.push_back(scoped(&StatementParser::forLoop));
        case TokenKind::While: return into.push_back(scoped(&StatementParser::whileLoop));
        case TokenKind::Do: return into.push_back(doLoop());
        case TokenKind::Break:
        case TokenKind::Continue:
        case TokenKind::Return:
        case TokenKind::Discard: return into.push_back(jump());
        default: return simpleStatement(into);
    }
}

void StatementParser::simpleStatement(Statements& into) {
    if (declarations_.atDeclaration()) {
        declarations_.declaration(into);
    } else if (!tokens_.accept(TokenKind::Semicolon)) {
        into.push_back(makeExpressionStatement(context_.arena, expressions_.expression()));
        tokens_.expect(TokenKind::Semicolon);
    }
}

const Statement* StatementParser::block() {
    const Location location = tokens_.location();
    Statements children;
    tokens_.expect(TokenKind::LeftBrace);
    while (!tokens_.accept(TokenKind::RightBrace)) {
        if (tokens_.at(TokenKind::End)) fail(location, "this '{' has no '}'");
        statement(children);
    }
    return makeBlock(location, children);
}

const Statement* StatementParser::substatement() {
    if (tokens_.at(TokenKind::LeftBrace)) return block();
    const Location location = tokens_.location();
    Statements children;
    statement(children);
    return makeBlock(location, children);
}

const Statement* StatementParser::scoped(const Statement* (StatementParser::*parse)()) {
    context_.scopes.open();
    const Statement* result = (this->*parse)();
    context_.scopes.close();
    return result;
}

const Statement* StatementParser::ifChain() {
    Statement& chain = *context_.arena.make(Statement{Kind::If, tokens_.location()});
    std::vector<Branch> branches;
    do {
        Branch branch;
        if (tokens_.accept(TokenKind::If)) {
            branch.condition = parenthesizedCondition();
            chain.traits += branch.condition->traits;
        }
        branch.body = scoped(&StatementParser::substatement);
        chain.traits += branch.body->traits;
        branches.push_back(branch);
    } while (branches.back().condition && tokens_.accept(TokenKind::Else));
    chain.branches = context_.arena.copy(branches);
    return &chain;
}

const Expression* StatementParser::parenthesizedCondition() {
    tokens_.expect(TokenKind::LeftParen);
    const Expression* condition = expressions_.expression();
    ExpressionChecker::requireCondition(condition);
    tokens_.expect(TokenKind::RightParen);
    return condition;
}

const Statement* StatementParser::forLoop() {
    const Location location = tokens_.take().location;
    Loop loop;
    Statements start;
    tokens_.expect(TokenKind::LeftParen);
    simpleStatement(start);
    for (const Statement* each : start) {
        if (each->variable) each->variable->isCounter = true;
    }
    if (!tokens_.at(TokenKind::Semicolon)) loop.condition = declarations_.condition(start);
    tokens_.expect(TokenKind::Semicolon);
    if (!tokens_.at(TokenKind::RightParen)) loop.step = expressions_.expression();
    tokens_.expect(TokenKind::RightParen);

    const Variable* stepped = steppedVariable(loop);
    const int writesBefore = stepped ? stepped->writes : 0;
    loop.body = loopBody();
    if (stepped && stepped->writes == writesBefore) loop.counter = stepped;
    return makeLoop(location, loop, start);
}

const Statement* StatementParser::whileLoop() {
    const Location location = tokens_.take().location;
    Loop loop;
    Statements start;
    tokens_.expect(TokenKind::LeftParen);
    loop.condition = declarations_.condition(start);
    tokens_.expect(TokenKind::RightParen);
    loop.body = loopBody();
    return makeLoop(location, loop, start);
}

const Statement* StatementParser::doLoop() {
    const Location location = tokens_.take().location;
    Loop loop{.body = scoped(&StatementParser::loopBody), .testsFirst = false};
    if (!tokens_.accept(TokenKind::While)) tokens_.failExpecting("'while'");
    loop.condition = parenthesizedCondition();
    tokens_.expect(TokenKind::Semicolon);
    return makeLoop(location, loop, {});
}

const Statement* StatementParser::loopBody() {
    ++openLoops_;
    const Statement* body = substatement();
    --openLoops_;
    return body;
}

const Statement* StatementParser::jump() {
    const Token keyword = tokens_.take();
    Statement node{.location = keyword.location, .traits = {1}};
    if (keyword.is(TokenKind::Return)) {
        node.kind = Kind::Return;
        node.traits.flags = Traits::kReturns;
        node.expression = returnValue();
        if (node.expression) node.traits += node.expression->traits;
    } else if (keyword.is(TokenKind::Discard)) {
        if (context_.shader.stage != Stage::Fragment)
            fail(node.location, keyword, " is allowed only in a fragment shader");
        node.kind = Kind::Discard;

        context_.shader.discards = true;
    } else {
        if (openLoops_ == 0) fail(node.location, keyword, " is allowed only in a loop");
        node.kind = keyword.is(TokenKind::Break) ? Kind::Break : Kind::Continue;
        node.traits.flags = keyword.is(TokenKind::Break) ? Traits::kBreaks : Traits::kContinues;
    }
    tokens_.expect(TokenKind::Semicolon);
    return context_.arena.make(node);
}

const Expression* StatementParser::returnValue() {
    const Location location = tokens_.location();
    const Expression* value = tokens_.at(TokenKind::Semicolon) ? nullptr : expressions_.expression();
    const Type& expected = function_->returnType;
    if (value && expected.isVoid())
        fail(location, "'", function_->name, "' is void, and cannot return a value");
    const Type& type = value ? value->type : kVoid;
    if (type != expected) fail(location, "'", function_->name, "' must return ", expected, ", not ", type);
    return value;
}

const Statement* StatementParser::makeBlock(Location location, const Statements& children) {
    Statement node{.kind = Kind::Block, .location = location, .children = context_.arena.copy(children)};
    for (const Statement* child : children) node.traits += child->traits;
    return context_.arena.make(node);
}

const Statement* StatementParser::makeLoop(Location location, Loop loop, const Statements& start) {
    if (loop.condition) ExpressionChecker::requireCondition(loop.condition);
    loop.start = context_.arena.copy(start);
    Traits traits = loop.body->traits.without(Traits::kBreaks | Traits::kContinues);
    traits.cost *= kAssumedRounds;
    for (const Statement* each : start) traits += each->traits;
    for (const Expression* each : {loop.condition, loop.step}) traits += each ? each->traits : Traits{1};
    return context_.arena.make(Statement{
        .kind = Kind::Loop, .location = location, .traits = traits, .loop = context_.arena.make(loop)});
}

}  // namespace tessera::glsl
