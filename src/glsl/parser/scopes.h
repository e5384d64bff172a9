#pragma once

#include <array>
#include <vector>

#include "glsl/ast.h"
#include "glsl/preprocessor/token.h"

namespace tessera::glsl {

// What a name is declared as: exactly one of the first three.
struct Symbol {
    Variable* variable = nullptr;
    Function* function = nullptr;  // The first of its overloads.
    const Structure* structure = nullptr;
    Symbol* hidden = nullptr;  // The declaration in an outer scope.
    size_t depth = 0;
};

// Fails for a name that only the language may declare.
void checkNotReserved(const Token& name);

// The open scopes: keeps each Name::symbol at its innermost declaration, and knows the default precisions.
class Scopes {
public:
    Scopes(Stage stage, Arena& arena);

    void open();
    void close();
    bool isGlobal() const { return scopes_.size() == 1; }

    void declare(const Token& name, Symbol symbol);

    Precision& defaultPrecision(BasicType basic) {
        return scopes_.back().precisions[static_cast<int>(basic)];
    }

private:
    struct Scope {
        size_t namesBefore = 0;
        std::array<Precision, kBasicTypes> precisions{};
    };

    Arena& arena_;
    std::vector<Scope> scopes_;
    std::vector<Name*> declared_;
};

}  // namespace tessera::glsl
