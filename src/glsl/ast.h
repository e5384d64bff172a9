// A checked shader: names are resolved, every expression has its type, and constant expressions are folded.
// All of it lives in the shader's arena.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "base/shader_interface.h"
#include "glsl/arena.h"
#include "glsl/diagnostics.h"
#include "glsl/types.h"

namespace tessera::glsl {

struct BuiltinFunction;
struct Expression;
struct Function;
struct Statement;

// What a piece of code may do, and roughly how many instructions it takes. A parent includes its children's.
struct Traits {
    enum Flag : uint8_t {
        kSideEffects = 1,
        kReadsData = 2,  // Reads a variable that is not a loop's counter.
        kBreaks = 4,
        kContinues = 8,
        kReturns = 16,
        kJumps = kBreaks | kContinues | kReturns,
    };
    static constexpr int kMaxCost = 1 << 20;

    int cost = 0;
    int flags = 0;
    // The length of the shortest thing that is indexed by something other than a constant; 0 if none is.
    int indexRange = 0;

    bool has(int anyOf) const { return (flags & anyOf) != 0; }
    Traits without(int cleared) const { return {cost, flags & ~cleared, indexRange}; }
    void operator+=(Traits other) {
        cost = std::min(cost + other.cost, kMaxCost);
        flags |= other.flags;
        if (indexRange == 0 || (other.indexRange != 0 && other.indexRange < indexRange))
            indexRange = other.indexRange;
    }
};

enum class Storage : uint8_t {
    Local,
    Global,
    Const,
    Attribute,
    Uniform,
    Varying,
    BuiltinInput,
    BuiltinOutput,
    In,  // This and the rest are parameters.
    ConstIn,
    Out,
    InOut,
};

// What decides the indices into an array. Counters turn into constants if their loops are unrolled.
enum class Indexing : uint8_t { Constants, Counters, Data };

struct Variable {
    std::string_view name;
    Type type;
    Storage storage = Storage::Local;
    Precision precision = Precision::None;
    Location location;
    const Expression* initializer = nullptr;
    shader::Input input{};    // For Storage::BuiltinInput.
    shader::Output output{};  // For Storage::BuiltinOutput.
    int number = 0;           // Below Shader::variableCount.
    int writes = 0;           // Places that assign to it, apart from its initializer.
    Indexing indexing = Indexing::Constants;
    bool isGlobal = false;
    bool isCounter = false;  // Declared by a `for`.
    bool isInvariant = false;
    bool isUsed = false;    // Anywhere in the text: the specification's "static use".
    bool isActive = false;  // A global that is used in code that main() can reach.

    bool isCopiedOut() const { return storage == Storage::Out || storage == Storage::InOut; }
};

enum class Operator : uint8_t {
    None,
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
    Comma,
};

constexpr bool isArithmetic(Operator op) { return op >= Operator::Add && op <= Operator::Divide; }

// Which components of a vector to take, in order.
struct Swizzle {
    std::array<uint8_t, 4> components{};
    uint8_t count = 0;
};

struct Expression {
    enum class Kind : uint8_t {
        Constant,     // bits
        Variable,     // variable
        Member,       // operands[0], from word `offset` on
        Swizzle,      // operands[0], swizzle
        Index,        // operands[0][operands[1]]
        Negate,       // -operands[0]
        Not,          // !operands[0]
        Binary,       // operands[0] op operands[1]
        Assign,       // operands[0] op= operands[1]; `++x` is `x += 1`
        PostAssign,   // The same, giving the old value: `x++`
        Conditional,  // operands[0] ? operands[1] : operands[2]
        Construct,    // type(operands)
        CallBuiltin,  // builtin(operands)
        Call,         // function(operands)
    };

    Kind kind = Kind::Constant;
    Operator op = Operator::None;
    Swizzle swizzle;
    Type type;
    Location location;
    int offset = 0;
    Traits traits;
    std::span<const Expression* const> operands;
    const int32_t* bits = nullptr;  // One for each word. A bool is 0 or -1.
    Variable* variable = nullptr;
    const BuiltinFunction* builtin = nullptr;
    const Function* function = nullptr;

    bool isConstant() const { return kind == Kind::Constant; }
    // Whether it names a part of operands[0].
    bool isAccess() const { return kind == Kind::Member || kind == Kind::Swizzle || kind == Kind::Index; }
    const Expression& operand(size_t index) const { return *operands[index]; }
};

// One arm of an `if ... else if ... else` chain, which is kept flat because it can be very long.
struct Branch {
    const Expression* condition = nullptr;  // Null for the final `else`.
    const Statement* body = nullptr;
};

struct Loop {
    std::span<const Statement* const> start;
    const Expression* condition = nullptr;  // May be null.
    const Expression* step = nullptr;       // May be null.
    const Statement* body = nullptr;
    bool testsFirst = true;
    // A local scalar that only `step` changes, if `step` and `condition` have no other effect.
    const Variable* counter = nullptr;
};

struct Statement {
    enum class Kind : uint8_t {
        Expression,   // expression
        Declaration,  // variable
        Block,        // children
        If,           // branches
        Loop,         // loop
        Break,
        Continue,
        Return,  // expression, or null
        Discard,
    };

    Kind kind = Kind::Block;
    Location location;
    Traits traits;
    const Expression* expression = nullptr;
    Variable* variable = nullptr;
    std::span<const Statement* const> children;
    std::span<const Branch> branches;
    const Loop* loop = nullptr;
};

struct Function {
    std::string_view name;
    Location location;
    Type returnType;
    Precision returnPrecision = Precision::None;
    std::span<Variable* const> parameters;
    const Statement* body = nullptr;  // Null while there is only a prototype.
    Function* nextOverload = nullptr;
    int number = 0;  // From 1, in the order of declaration.
    bool hasPrototype = false;
};

struct Shader {
    Stage stage = Stage::Vertex;
    Arena arena;
    std::vector<const Variable*> globals;  // In order, with the built-in ones that the shader names.
    // Assignments for the globals whose initializers are not constant.
    std::vector<const Statement*> initializers;
    int variableCount = 0;
    const Function* main = nullptr;       // Null if it is not defined.
    const Function* undefined = nullptr;  // A function that main() needs and that has no body, if any.
    bool discards = false;
    bool isAllInvariant = false;  // By pragma.
    // Whether rounding must not depend on the surrounding code: in a vertex shader, or on request.
    bool needsInvariance = false;

    const Variable* findGlobal(std::string_view name) const {
        const auto found = std::find_if(globals.begin(), globals.end(),
                                        [name](const Variable* global) { return global->name == name; });
        return found == globals.end() ? nullptr : *found;
    }
};

}  // namespace tessera::glsl
