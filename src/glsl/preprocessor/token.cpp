#include "glsl/preprocessor/token.h"

#include <charconv>
#include <limits>

namespace tessera::glsl {
namespace {

struct Punctuator {
    std::string_view spelling;
    int precedence;
};

#define TESSERA_GLSL_ROW(name, spelling, precedence) {spelling, precedence},
constexpr Punctuator kPunctuators[] = {TESSERA_GLSL_PUNCTUATORS(TESSERA_GLSL_ROW)};
#undef TESSERA_GLSL_ROW

struct Keyword {
    std::string_view text;
    TokenKind kind;
};

// clang-format off
constexpr Keyword kKeywords[] = {
    {"attribute", TokenKind::Attribute}, {"const", TokenKind::Const}, {"uniform", TokenKind::Uniform},
    {"varying", TokenKind::Varying}, {"invariant", TokenKind::Invariant}, {"in", TokenKind::In},
    {"out", TokenKind::Out}, {"inout", TokenKind::InOut}, {"lowp", TokenKind::Lowp},
    {"mediump", TokenKind::Mediump}, {"highp", TokenKind::Highp}, {"precision", TokenKind::Precision},
    {"struct", TokenKind::Struct}, {"if", TokenKind::If}, {"else", TokenKind::Else}, {"for", TokenKind::For},
    {"while", TokenKind::While}, {"do", TokenKind::Do}, {"break", TokenKind::Break},
    {"continue", TokenKind::Continue}, {"return", TokenKind::Return}, {"discard", TokenKind::Discard},
    {"true", TokenKind::True}, {"false", TokenKind::False},
};

constexpr std::string_view kReservedWords[] = {
    "asm", "class", "union", "enum", "typedef", "template", "this", "packed", "goto", "switch", "default",
    "inline", "noinline", "volatile", "public", "static", "extern", "external", "interface", "flat", "long",
    "short", "double", "half", "fixed", "unsigned", "superp", "input", "output", "hvec2", "hvec3", "hvec4",
    "dvec2", "dvec3", "dvec4", "fvec2", "fvec3", "fvec4", "sampler1D", "sampler1DShadow", "sampler2DRect",
    "sampler3DRect", "sampler2DRectShadow", "sizeof", "cast", "namespace", "using",
};
// clang-format on

void classify(Name& name) {
    if (name.text[0] < 'a') return;
    for (const Keyword& keyword : kKeywords) {
        if (keyword.text == name.text) name.keyword = keyword.kind;
    }
    for (std::string_view word : kReservedWords) {
        if (word == name.text) name.keyword = TokenKind::Reserved;
    }
    if (const auto type = findBuiltinType(name.text)) {
        name.keyword = TokenKind::TypeName;
        name.type = *type;
    }
}

// FNV-1a.
uint32_t hashOf(std::string_view text) {
    uint32_t hash = 2166136261u;
    for (char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 16777619u;
    return hash;
}

bool isHexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

// For a well-formed literal outside the range of float: whether it is too large, and not too small.
bool overflows(std::string_view text) {
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{}) return value > 1;
    return text.find('-') == std::string_view::npos;
}

}  // namespace

Name*& NameTable::slotFor(std::string_view text, uint32_t hash) {
    for (size_t index = hash;; ++index) {
        Name*& slot = slots_[index & (slots_.size() - 1)];
        if (!slot || (slot->hash == hash && slot->text == text)) return slot;
    }
}

void NameTable::grow() {
    std::vector<Name*> old(slots_.size() * 4);
    old.swap(slots_);
    for (Name* name : old) {
        if (name) slotFor(name->text, name->hash) = name;
    }
}

Name* NameTable::intern(std::string_view text) {
    if (2 * count_ >= slots_.size()) grow();
    const uint32_t hash = hashOf(text);
    Name*& slot = slotFor(text, hash);
    if (!slot) {
        slot = arena_.make(Name{{arena_.copy(std::span(text)).data(), text.size()}, hash});
        classify(*slot);
        ++count_;
    }
    return slot;
}

int precedenceOf(TokenKind kind) {
    const auto index = static_cast<size_t>(kind);
    return index < std::size(kPunctuators) ? kPunctuators[index].precedence : 0;
}

std::string_view spellingOf(TokenKind punctuator) {
    return kPunctuators[static_cast<int>(punctuator)].spelling;
}

std::optional<TokenKind> findPunctuator(std::string_view text) {
    for (size_t i = 0; i < std::size(kPunctuators); ++i) {
        const std::string_view spelling = kPunctuators[i].spelling;
        if (spelling[0] == text[0] && spelling == text) return static_cast<TokenKind>(i);
    }
    return std::nullopt;
}

void appendTo(std::string& text, const Token& token) {
    if (token.is(TokenKind::End)) {
        text += "nothing more";
    } else if (token.is(TokenKind::Invalid)) {
        text += concatenate("the invalid character with code ", static_cast<uint8_t>(token.name->text[0]));
    } else {
        text += token.is(TokenKind::Reserved) ? "the reserved word '" : "'";
        text += token.name ? token.name->text : spellingOf(token.kind);
        text += "'";
    }
}

bool isFloatLiteral(const Token& number) {
    const std::string_view text = number.name->text;
    return !isHexadecimal(text) && text.find_first_of(".eE") != std::string_view::npos;
}

bool hasFloatSuffix(const Token& number) {
    return number.name->text.ends_with('f') || number.name->text.ends_with('F');
}

float floatValue(const Token& number) {
    std::string_view text = number.name->text;
    if (hasFloatSuffix(number)) text.remove_suffix(1);
    float value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (end != text.data() + text.size()) fail(number.location, number, " is not a valid number");
    if (error != std::errc{}) return overflows(text) ? std::numeric_limits<float>::infinity() : 0.f;
    return value < std::numeric_limits<float>::min() ? 0.f : value;
}

int32_t integerValue(const Token& number) {
    std::string_view text = number.name->text;
    const int base = isHexadecimal(text) ? 16 : text[0] == '0' ? 8 : 10;
    if (base == 16) text.remove_prefix(2);
    uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (text.empty() || end != text.data() + text.size())
        fail(number.location, number, " is not a valid integer");
    if (error != std::errc{}) fail(number.location, number, " does not fit in 32 bits");
    return static_cast<int32_t>(value);
}

}  // namespace tessera::glsl
