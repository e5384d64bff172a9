// The types of the language. A value is a flat list of scalars, its words: an array element by element,
// a struct member by member, a matrix column by column. A sampler is one word.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "glsl/compiler.h"

namespace tessera::glsl {

// Checked as the language demands, and otherwise ignored: all arithmetic is highp.
enum class Precision : uint8_t { None, Low, Medium, High };

constexpr int kBasicTypes = static_cast<int>(BasicType::SamplerExternal) + 1;

struct Structure;

// void and structs have no rows or columns, and their `basic` means nothing.
struct Type {
    BasicType basic = BasicType::Float;
    uint8_t rows = 0;
    uint8_t columns = 0;
    int length = 0;  // Of an array; otherwise 0.
    const Structure* structure = nullptr;

    static constexpr Type vector(BasicType basic, int rows) { return {basic, static_cast<uint8_t>(rows), 1}; }
    static constexpr Type scalar(BasicType basic) { return vector(basic, 1); }
    static constexpr Type matrix(int size) {
        return {BasicType::Float, static_cast<uint8_t>(size), static_cast<uint8_t>(size)};
    }
    constexpr Type arrayOf(int count) const { return {basic, rows, columns, count, structure}; }
    constexpr Type element() const { return arrayOf(0); }

    bool operator==(const Type&) const = default;

    bool isVoid() const { return rows == 0 && !structure; }
    bool isArray() const { return length > 0; }
    bool isStruct() const { return structure && !isArray(); }
    // A scalar, vector or matrix of float, int or bool.
    bool isPlain() const { return rows > 0 && !isArray() && !isSampler(basic); }
    bool isPlain(BasicType of) const { return isPlain() && basic == of; }
    bool isNumeric() const { return isPlain() && basic != BasicType::Bool; }
    bool isScalar() const { return isPlain() && rows == 1; }
    bool isVector() const { return isPlain() && rows > 1 && columns == 1; }
    bool isMatrix() const { return isPlain() && columns > 1; }
    bool takesPrecision() const { return rows > 0 && basic != BasicType::Bool; }
    bool containsArray() const;
    int samplers() const;
    bool containsSampler() const { return samplers() > 0; }

    int words() const;

    // What `[]` chooses among, in an array, a matrix or a vector.
    int indexCount() const { return isArray() ? length : rows; }
    Type indexed() const { return isArray() ? element() : vector(basic, isMatrix() ? rows : 1); }
};

constexpr Type kVoid;
constexpr Type kFloat = Type::scalar(BasicType::Float);
constexpr Type kInt = Type::scalar(BasicType::Int);
constexpr Type kBool = Type::scalar(BasicType::Bool);
constexpr Type kVec4 = Type::vector(BasicType::Float, 4);

struct Member {
    std::string_view name;
    Type type;
    Precision precision = Precision::None;
    int offset = 0;  // In words.
};

struct Structure {
    std::string_view name;  // Empty if it has none.
    std::span<const Member> members;
    int words = 0;
    int depth = 1;  // Of structs within structs.
    int samplers = 0;
    bool containsArray = false;
};

inline bool Type::containsArray() const { return isArray() || (structure && structure->containsArray); }
inline int Type::samplers() const {
    return (structure ? structure->samplers : int{isSampler(basic)}) * std::max(length, 1);
}
inline int Type::words() const {
    return (structure ? structure->words : rows * columns) * std::max(length, 1);
}

// The type of word number `word` in a value of `type`.
BasicType basicTypeOfWord(const Type& type, int word);

// The type that a keyword such as "vec3" names.
std::optional<Type> findBuiltinType(std::string_view name);

// Writes the type as a shader would.
void appendTo(std::string& text, const Type& type);

}  // namespace tessera::glsl
