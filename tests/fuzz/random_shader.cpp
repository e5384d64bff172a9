#include "fuzz/random_shader.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace tessera::fuzz {
namespace {

// Code is grown from forms, in which `$` and a letter stands for a value of that type, and `@` and a letter
// for a place that holds one, and `#` for a whole variable. `$x` is a statement.
struct Type {
    char letter;
    const char* name;
    std::vector<const char*> leaves;
    std::vector<const char*> forms;
    std::vector<const char*> parts = {};  // The places of this type inside variables of other types.
};

// clang-format off
const std::array<Type, 9> kTypes{{
    {'f', "float",
     {"gl_FragCoord.x", "0.0", "1.0", "(-1.0)", "0.5", "2.0", "3.0", "0.1", "255.0", "1e20", "(-0.0)", "data[0].x",
      "data[1].y", "gl_FragCoord.y", "(gl_FragCoord.x * 0.37 - 2.5)"},
     {"($f + $f)", "($f - $f)", "($f * $f)", "($f * $f + $f)", "($f / ($f + data[2].z))", "($f / 4.0)", "(-$f)",
      "($b ? $f : $f)", "float($i)", "float($b)", "abs($f)", "sign($f)", "floor($f)", "ceil($f)", "fract($f)",
      "min($f, $f)", "max($f, $f)", "clamp($f, 0.0, 1.0)", "clamp($f, $f, $f)", "mix($f, $f, $f)", "step($f, $f)",
      "mod($f, 8.0)", "smoothstep(0.0, 2.0, $f)", "sqrt($f)", "inversesqrt($f)", "sin($f)", "cos($f)", "exp2($f)",
      "log($f)", "atan($f, $f + data[2].z)", "pow($f, data[3].x)", "dot($v, $v)", "length($w)", "$v.z", "$v[at($i)]",
      "$m[at($i)][at($i)]", "$s.f", "(@f += $f)", "(@f++)"},
     {"#v.x", "#v[at($i)]", "#w.y", "#m[at($i)].y", "#s.f", "#a[at($i)]", "#A[at($i)].w"}},
    {'i', "int",
     {"N(0)", "N(1)", "N(2)", "N(3)", "N(-1)", "N(7)", "N(16)", "N(255)", "N(2147483647)", "int(gl_FragCoord.x)",
      "int(data[4].x)"},
     {"($i + $i)", "($i - $i)", "($i * $i)", "($i / $i)", "($i / N(4))", "(-$i)", "int($f)", "int($b)",
      "($b ? $i : $i)", "$s.i", "(--@i)"},
     {"#s.i"}},
    {'b', "bool",
     {"gl_FrontFacing", "(N(1) > 0)", "(N(0) > 0)", "(gl_FragCoord.x < 5.0)", "(data[5].x > 0.0)"},
     {"($f < $f)", "($f >= $f)", "($f == $f)", "($f != $f)", "($i < $i)", "($i <= $i)", "($i == $i)", "($v == $v)",
      "($s != $s)", "(!$b)", "($b && $b)", "($b || $b)", "($b ^^ $b)", "($b ? $b : $b)", "bool($f)", "bool($i)",
      "any(lessThan($v, $v))", "all(not(equal($w, $w)))"}},
    {'v', "vec4",
     {"data[6]", "vec4(1.0)", "gl_FragCoord", "vec4(0.0, 0.25, -2.0, 1.0)"},
     {"vec4($f)", "vec4($w, $f, $i)", "($v + $v)", "($v * $f)", "($v * $v - $v)", "$v.wzxx", "data[at($i)]", "vec4($m)",
      "($b ? $v : $v)", "mix($v, $v, $f)", "max($v, $f)", "normalize($v)", "reflect($v, $v)",
      "vec4(cross($v.xyz, $v.wzy), $b)", "texture2D(image, $w)", "(@v = $v)"},
     {"#A[at($i)]", "#v.wzyx"}},
    {'w', "vec2", {"gl_FragCoord.xy", "data[7].zw"}, {"vec2($f, $f)", "$v.yw", "($m * $w)", "($w * $m)", "$m[at($i)]"},
     {"#v.zx", "#m[at($i)]", "#s.w"}},
    {'m', "mat2", {"mat2(1.0)", "mat2(data[3])"}, {"mat2($v)", "mat2($f)", "($m * $m)", "matrixCompMult($m, $m)"}},
    {'s', "S", {"gs"}, {"($b ? $s : $s)", "(@s = $s)"}},
    // A short array becomes a chain of selects, and a long one lives in memory.
    {'a', "float[5]", {}, {}},
    {'A', "vec4[9]", {}, {}},
}};

constexpr std::string_view kPrelude = R"(precision highp float;
invariant gl_FragColor;
uniform vec4 data[8];
uniform int zero;
uniform sampler2D image;
struct S { float f; int i; vec2 w; };
float gf; int gi; bool gb; vec4 gv; vec2 gw; mat2 gm; S gs; float ga[5]; vec4 gA[9];
int at(int index) { return index; }  // A constant expression out of range would be an error.
)";

constexpr std::array kAssignments{
    "@f = $f;", "@v = $v;", "@i = $i;", "@b = $b;", "@w = $w;", "@m = $m;", "@s = $s;", "@f *= $f;", "@v += $v;",
    "@i += $i;", "@w *= $m;", "gv += $v;", "gf += $f;"};

constexpr std::array kBranches{"if ($b) { $x }", "if ($b) { $x } else { $x }", "if ($b) { $x } else if ($b) { $x $x }"};

// `%` is the counter, which nothing else may assign.
constexpr std::array kLoops{
    "for (int % = N(0); % < N(3); ++%) { $x $x }",
    "for (int % = N(4); % >= N(0); % -= N(2)) { $x }",
    "for (int % = N(0); % < int(gl_FragCoord.x) / 3; %++) { $x $x }",
    "for (int % = 0; % < N(5) && $b; ++%) { $x }",
    "{ int % = 0; while (%++ < N(2) + int(gl_FrontFacing)) { $x $x } }",
    "{ int % = 0; do { $x $x } while (++% < 3 && $b); }"};
// clang-format on

constexpr std::string_view kValueLetters = "fvibwms";
constexpr int kMaxDepth = 7;
constexpr int kMaxLoopDepth = 2;
constexpr int kMaxCalls = 6;  // With the depth of loops, this keeps a shader within its budget of work.

const Type& typeOf(char letter) {
    return *std::find_if(kTypes.begin(), kTypes.end(),
                         [&](const Type& type) { return type.letter == letter; });
}

class Generator {
public:
    explicit Generator(Choices& in) : in_(in) {
        for (const char letter : std::string_view("fibvwmsaA")) variables_.push_back({letter, {'g', letter}});
    }

    std::string shader() {
        for (int count = in_.below(3); count > 0; --count) function();
        returned_ = 0;
        text_ += "void run() {\n";
        for (int count = 2 + in_.below(8); count > 0; --count) statement();
        text_ += R"(}
void main() {
    run();
    gl_FragColor = vec4(gf + ga[gi], float(gi + gs.i) + float(gb), gw.x + gm[1].x + gs.f, gA[gi].w + gs.w.y);
    gl_FragColor = zero == 0 && gl_FragCoord.x < 8.0 ? gv : gl_FragColor;
}
)";
        return text_;
    }

private:
    struct Variable {
        char type;
        std::string name;
        bool isCounter = false;
    };
    struct Function {
        char type;
        std::string call;
    };

    std::string freshName() { return "n" + std::to_string(names_++); }

    void expand(std::string_view form, const std::string& counter = "") {
        ++depth_;
        for (size_t i = 0; i < form.size(); ++i) {
            const size_t scope = variables_.size();
            switch (form[i]) {
                case '$': form[++i] == 'x' ? statement() : value(form[i]); break;
                case '@': place(form[++i]); break;
                case '#': variable(form[++i], true); break;
                case '%': text_ += counter; break;
                default: text_ += form[i];
            }
            variables_.resize(scope);
        }
        --depth_;
    }

    void variable(char type, bool assigned) {
        std::vector<const Variable*> candidates;
        for (const Variable& each : variables_)
            if (each.type == type && !(assigned && each.isCounter)) candidates.push_back(&each);
        text_ += in_.from(candidates)->name;
    }

    void place(char letter) {
        const Type& type = typeOf(letter);
        if (type.parts.empty() || !in_.oneIn(2)) return variable(letter, true);
        expand(in_.from(type.parts));
    }

    void value(char letter) {
        const Type& type = typeOf(letter);
        const int kind = in_.below(depth_ < kMaxDepth ? 8 : 2);
        if (kind == 0) return expand(in_.from(type.leaves));
        if (kind <= 2) return variable(letter, false);
        if (kind == 3) return place(letter);
        if (kind == 4 && !functions_.empty() && calls_ < kMaxCalls) {
            const Function callee = in_.from(functions_);
            calls_ += callee.type == letter ? 1 : 0;
            if (callee.type == letter) return expand(callee.call);
        }
        expand(in_.from(type.forms));
    }

    void statement() {
        const int kind = in_.below(depth_ < kMaxDepth - 2 ? 10 : 5);
        if (kind == 3) {
            jump();
        } else if (kind == 5) {
            declaration();
        } else if (kind == 6 || kind == 7) {
            expand(in_.from(kBranches));
        } else if (kind >= 8 && loops_ < kMaxLoopDepth) {
            loop();
        } else {
            expand(in_.from(kAssignments));
        }
        text_ += '\n';
    }

    void jump() {
        if (!in_.oneIn(8)) expand("if ($b) ");
        if (loops_ > 0 && !in_.oneIn(4)) return expand(in_.from({"break;", "continue;"}));
        if (in_.oneIn(8)) return expand("discard;");
        expand(returned_ ? std::string("return $") + returned_ + ";" : "return;");
    }

    void declaration() {
        const Type& type = typeOf(in_.from(std::string_view("fvibwmsaA")));
        const std::string name = freshName();
        text_ += std::string("{ ") + type.name + " " + name;
        if (!type.leaves.empty() && !in_.oneIn(4)) expand(std::string(" = $") + type.letter);
        variables_.push_back({type.letter, name});
        expand("; $x $x }");
        variables_.pop_back();
    }

    void loop() {
        const std::string counter = freshName();
        variables_.push_back({'i', counter, true});
        ++loops_;
        expand(in_.from(kLoops), counter);
        --loops_;
        variables_.pop_back();
    }

    void function() {
        const size_t scope = variables_.size();
        returned_ = in_.from(kValueLetters);
        std::string call = freshName() + "(";
        text_ += std::string(typeOf(returned_).name) + " " + call;
        for (int left = in_.below(4); left > 0; --left) {
            const std::string qualifier = in_.from({"in", "inout", "out"});
            const char* comma = left > 1 ? ", " : "";
            const Variable& parameter =
                variables_.emplace_back(Variable{in_.from(kValueLetters), freshName()});
            text_ += qualifier + " " + typeOf(parameter.type).name + " " + parameter.name + comma;
            call += std::string{qualifier == "in" ? '$' : '@', parameter.type} + comma;
        }
        expand(std::string(") {\n$x $x return $") + returned_ + ";\n}\n");
        variables_.resize(scope);
        functions_.push_back({returned_, call + ")"});
    }

    Choices& in_;
    std::string text_{kPrelude};
    std::vector<Variable> variables_;
    std::vector<Function> functions_;
    char returned_ = 0;
    int depth_ = 0;
    int loops_ = 0;
    int calls_ = 0;
    int names_ = 0;
};

}  // namespace

std::string randomShader(Choices& choices) { return Generator(choices).shader(); }

}  // namespace tessera::fuzz
