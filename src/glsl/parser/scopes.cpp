#include "glsl/parser/scopes.h"

namespace tessera::glsl {

void checkNotReserved(const Token& name) {
    if (name.name->text.starts_with("gl_")) fail(name.location, "the name ", name, " is reserved");
}

Scopes::Scopes(Stage stage, Arena& arena) : arena_(arena), scopes_(1) {
    scopes_[0].precisions.fill(Precision::Low);
    defaultPrecision(BasicType::Float) = stage == Stage::Vertex ? Precision::High : Precision::None;
    defaultPrecision(BasicType::Int) = stage == Stage::Vertex ? Precision::High : Precision::Medium;
}

void Scopes::open() { scopes_.push_back({declared_.size(), scopes_.back().precisions}); }

void Scopes::close() {
    for (; declared_.size() > scopes_.back().namesBefore; declared_.pop_back()) {
        declared_.back()->symbol = declared_.back()->symbol->hidden;
    }
    scopes_.pop_back();
}

void Scopes::declare(const Token& name, Symbol symbol) {
    checkNotReserved(name);
    symbol.hidden = name.name->symbol;
    symbol.depth = scopes_.size();
    if (symbol.hidden && symbol.hidden->depth == symbol.depth) {
        fail(name.location, name, " is already declared in this scope");
    }
    name.name->symbol = arena_.make(symbol);
    declared_.push_back(name.name);
}

}  // namespace tessera::glsl
