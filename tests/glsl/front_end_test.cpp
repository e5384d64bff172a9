// What the compiler accepts, what it refuses, and what it says.
#include <gmock/gmock.h>
#include <pthread.h>

#include <cfenv>
#include <functional>
#include <random>
#include <sstream>

#include "glsl/harness.h"

namespace tessera::glsl::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

struct Refusal {
    std::string source;
    std::string message;
};

void expectRefused(Stage stage, const std::vector<Refusal>& cases) {
    for (const auto& [source, message] : cases) {
        const CompileResult result = compile(stage, source);
        EXPECT_EQ(result.shader, nullptr) << source;
        EXPECT_THAT(result.log, HasSubstr(message)) << source;
    }
}

void expectAccepted(Stage stage, const std::vector<std::string>& sources) {
    for (const std::string& source : sources) {
        const CompileResult result = compile(stage, source);
        EXPECT_NE(result.shader, nullptr) << source << "\n" << result.log;
    }
}

std::string inMain(const std::string& body) { return "void main() { " + body + " }"; }

std::string repeated(const std::string& text, int count) {
    std::string result;
    for (int i = 0; i < count; ++i) result += text;
    return result;
}

// The value of `expression` after the directives.
float preprocessed(const std::string& directives, const std::string& expression) {
    return Runner(directives + "\nvoid main() { gl_FragColor = vec4(" + expression + "); }")
        .runFragment()
        .color()[0];
}

TEST(Preprocessor, ExpandsMacrosAsCppDoes) {
    EXPECT_EQ(preprocessed("#define A B + 1\n#define B 2", "A * 3"), 5);
    EXPECT_EQ(preprocessed("#define TWICE(a) (a + a)", "TWICE(TWICE((1, 2)))"), 8);
    EXPECT_EQ(preprocessed("#define F(a) a * G\n#define G(a) F(a)\nconst int G = 5;", "F(2)(3)"), 30);
    EXPECT_EQ(preprocessed("const int n = 4;\n#define n n + 1\n#define SAME(a) a", "SAME(n)"), 5);
    EXPECT_EQ(preprocessed("const int f = 7;\n#define f(a) 1", "f + f\n()"), 8);
    EXPECT_EQ(preprocessed("#define F (3)\n#define NONE() 2", "F * NONE()"), 6);
    EXPECT_EQ(preprocessed("#define A 1\n#undef A\n#define A 2\n#define A  2 // same", "A"), 2);
    EXPECT_EQ(preprocessed("#line 40 3", "__LINE__ + __FILE__ + __VERSION__ + GL_ES"), 144);
}

TEST(Preprocessor, EvaluatesConditions) {
    for (const std::string condition :
         {"1 + 2 * 3 == 7", "-7 / 2 == -3 && -7 % 2 == -1", "(~0 ^ 5) == -6", "1 << 4 >> 2 == 4",
          "010 + 0x10 == 24", "1 || UNDEFINED", "!(0 && 1 / 0)", "defined GL_ES && !defined(NOTHING)",
          "GL_FRAGMENT_PRECISION_HIGH", "GL_EXT_draw_buffers && !defined GL_EXT_draw_instanced",
          "(-2147483647 - 1) / -1 < 0"}) {
        EXPECT_EQ(preprocessed("#if " + condition + "\n#define R 1\n#else\n#define R 0\n#endif", "R"), 1)
            << condition;
    }
    EXPECT_EQ(
        preprocessed("#if 0\n#if ?\n#bad $\n#else x\n#endif\n#elif 1\n#define R 2\n#elif 1/0\n#endif", "R"),
        2);
}

TEST(Preprocessor, RefusesBadDirectives) {
    expectRefused(Stage::Vertex, {
                                     {"#if A\n#endif", "'A' is not a defined macro"},
                                     {"#if 1 % 0\n#endif", "division by zero"},
                                     {"#if 1.0\n#endif", "not a valid integer"},
                                     {"#if 1\n", "no #endif"},
                                     {"#if 1\n#else\n#else\n#endif", "#else after #else"},
                                     {"#endif", "#endif without #if"},
                                     {"#define A 1\n#define A 2", "already defined differently"},
                                     {"#define GL_MINE 1", "reserved"},
                                     {"#undef __LINE__", "cannot be changed"},
                                     {"#define F(a, a) a", "two parameters"},
                                     {"#define F(a) a\nF(1, 2)", "takes 1 arguments, but is given 2"},
                                     {"#define F(a) a\nF(1", "no closing ')'"},
                                     {"#version 300 es", "only 100"},
                                     {"int a;\n#version 100", "before anything else"},
                                     {"#error no (good)", "#error no (good)"},
                                     {"#include <a>", "not a preprocessor directive"},
                                     {"#extension GL_EXT_draw_instanced : require", "not supported"},
                                     {"#extension all : enable", "'warn' or 'disable'"},
                                     {"void main() {\n#extension all : warn\n}", "only at global scope"},
                                     {"/* open", "no end"},
                                 });
}

TEST(Text, MayComeAsPeopleWriteIt) {
    const std::vector<std::string> texts = {
        "#version 100\r\n#define A 3\r\n",
        "#version 100\r#define A 3 // ends here\r",
        "\xEF\xBB\xBF#version 100\n#define A 3",
        "/* \xFF\x01 \\ */ // \xE4\xB8\xAD \\\n#define A 3",
        "#version 100\n\0#define A 3\n\0"s,
        "#def\\\nine A 1 + \\\r\n 2",
        "#define __MINE__ 3\n#define A __MINE__",
        "const int A = 3;\n#extension GL_OES_standard_derivatives : enable",
    };
    for (const std::string& text : texts) EXPECT_EQ(preprocessed(text, "A"), 3) << text;
    expectAccepted(Stage::Vertex,
                   {"void main() {}\0"s, "void main() {} // no newline", "void main() {};", ""});
}

TEST(Text, NumbersIgnoreTheCallersRoundingMode) {
    const float expected = preprocessed("", "0.1 / 3.3");
    std::fesetround(FE_DOWNWARD);
    const float actual = preprocessed("", "0.1 / 3.3");
    EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(actual, expected);
    EXPECT_EQ(actual, 0.1f / 3.3f);
    EXPECT_EQ(preprocessed("", "1. + .5 + 2e1 + 25E-2"), 21.75f);
    EXPECT_EQ(preprocessed("", "1e999"), std::numeric_limits<float>::infinity());
    EXPECT_EQ(preprocessed("", "1e-40 + 1e-999"), 0);
}

TEST(Log, GivesSourceLineAndColumn) {
    EXPECT_EQ(compile(Stage::Vertex, "void main() {\r\n/* \n */  x = 1;\n}").log,
              "0:3(6): error: 'x' is not declared\n");
    EXPECT_EQ(compile(Stage::Vertex, "#line 7 2\nint a = 1.0;").log,
              "2:7(5): error: cannot assign float to int\n");
    const CompileResult warned = compile(
        Stage::Fragment, "#extension GL_EXT_frag_depth : warn\nvoid main() { gl_FragDepthEXT = 0.0; }");
    EXPECT_NE(warned.shader, nullptr);
    EXPECT_EQ(warned.log, "0:2(15): warning: 'gl_FragDepthEXT' uses GL_EXT_frag_depth\n");
}

TEST(Checker, TakesAFloatSuffixWithAWarning) {
    for (const std::string three : {"3.f", "3.0F", "30e-1f"}) {
        const CompileResult result = compile(Stage::Vertex, "float a[" + three + " == 3.0 ? 1 : -1];");
        EXPECT_NE(result.shader, nullptr) << result.log;
        EXPECT_EQ(result.log, "0:1(9): warning: GLSL ES 1.00 has no 'f' suffix\n");
    }
}

TEST(Checker, RefusesBadExpressions) {
    expectRefused(Stage::Vertex,
                  {
                      {inMain("1 + 1.0;"), "'+' cannot be applied to int and float"},
                      {inMain("mat4(1) * vec3(1);"), "mat4 and vec3"},
                      {inMain("vec2(1) < vec2(2);"), "vec2 and vec2"},
                      {inMain("float f; f *= vec2(1);"), "float and vec2"},
                      {inMain("!1;"), "cannot be applied to int"},
                      {inMain("bool b; b++;"), "cannot be applied to bool"},
                      {inMain("1 % 2;"), "'%' is reserved"},
                      {inMain("~1;"), "'~' is reserved"},
                      {inMain("true ? 1 : 1.0;"), "cannot choose"},
                      {inMain("if (1) {}"), "must be a bool"},
                      {inMain("vec2(1).z;"), "not a swizzle"},
                      {inMain("vec2(1).xg;"), "not a swizzle"},
                      {inMain("float f; f.x;"), "no member"},
                      {inMain("vec2 v; v.xx = v;"), "repeats a component"},
                      {inMain("int a; +a = 1;"), "computed value"},
                      {inMain("float a[2]; a[2];"), "index 2 is out of range"},
                      {inMain("vec2 v; v[-1];"), "out of range"},
                      {inMain("float a[2], b[2]; a = b;"), "cannot be assigned"},
                      {inMain("float a[2]; a == a;"), "float[2] and float[2]"},
                      {inMain("vec3(1, 2);"), "too few"},
                      {inMain("vec2(1, 2, 3);"), "too many"},
                      {inMain("mat3(mat2(1), vec4(1), 1);"), "no other arguments"},
                      {inMain("struct S { int a; }; S(1.0);"), "do not match"},
                      {inMain("sin(1);"), "no function 'sin' that takes (int)"},
                      {inMain("float sin; sin(1.0);"), "not a function"},
                      {inMain("1.0ff;"), "not a valid number"},
                      {inMain("1f;"), "not a valid integer"},
                      {inMain("08;"), "not a valid integer"},
                      {inMain("4294967296;"), "32 bits"},
                      {inMain("$;"), "invalid character"},
                      {"uniform int u;" + inMain("u = 1;"), "read-only"},
                      {"void f(out int a) {}" + inMain("f(1);"), "cannot assign to a constant"},
                      {"uniform sampler2D s;" + inMain("texture2D(s, vec2(0), 1.0);"), "no function"},
                  });
}

TEST(Checker, RefusesBadDeclarationsAndStatements) {
    expectRefused(Stage::Vertex,
                  {
                      {"int a; float a;", "already declared"},
                      {"int gl_mine;", "reserved"},
                      {"struct S { int gl_mine; };", "reserved"},
                      {"int goto;", "reserved word"},
                      {"const int a;", "constant expression"},
                      {"int a; const int b = a;", "constant expression"},
                      {"int a[0];", "greater than zero"},
                      {"int a[2][2];", "expected ';'"},
                      {"void a;", "cannot be void"},
                      {"uniform int a = 1;", "cannot have an initializer"},
                      {"attribute vec4 a[2];", "attribute cannot be"},
                      {"varying int a;", "varying cannot be"},
                      {"sampler2D s;", "uniform or a parameter"},
                      {"uniform sampler3D s;", "GL_OES_texture_3D"},
                      {"highp bool b;", "cannot have a precision"},
                      {"precision highp vec4;", "default precision"},
                      {"uniform int a; invariant a;", "cannot be invariant"},
                      {"void f() { gl_Position; } invariant gl_Position;", "before it is used"},
                      {"struct S { int a; int a; };", "two members"},
                      {"struct S { struct T { int a; } t; };", "inside another"},
                      {"int main() { return 0; }", "void main()"},
                      {"void f() {} void f() {}", "already defined"},
                      {"void f(); int f() { return 0; }", "another return type"},
                      {"void f(int a); void f(out int a) {}", "other qualifiers"},
                      {"void f(out sampler2D s) {}", "const or a sampler"},
                      {"float sin(float a) { return a; }", "cannot be redefined"},
                      {"void g(); void f() { g(); } void g() { f(); }", "recursive"},
                      {"int f() { return; }", "must return int"},
                      {inMain("return 1;"), "cannot return a value"},
                      {inMain("void f();"), "global scope"},
                      {inMain("varying float v;"), "global scope"},
                      {inMain("break;"), "only in a loop"},
                      {inMain("discard;"), "only in a fragment shader"},
                      {inMain("for (int i = 0; ; ) { int i; }"), "already declared"},
                      {inMain("if (true) int a; a;"), "not declared"},
                      {inMain("gl_FragColor;"), "not declared"},
                  });
    expectRefused(Stage::Fragment,
                  {
                      {"float a;", "needs a precision"},
                      {inMain("{ precision lowp float; } vec2 a;"), "needs a precision"},
                      {"attribute lowp float a;", "only in a vertex shader"},
                      {"varying lowp float v;" + inMain("v = 1.0;"), "read-only"},
                      {"invariant gl_FrontFacing;", "cannot be invariant"},
                      {inMain("gl_FragColor = gl_FragData[0] = vec4(0);"), "both"},
                      {inMain("dFdx(1.0);"), "GL_OES_standard_derivatives"},
                      {inMain("gl_LastFragData;"), "GL_EXT_shader_framebuffer_fetch"},
                      {"uniform sampler2D s;" + inMain("texture2DLod(s, vec2(0), 1.0);"), "no function"},
                  });
}

TEST(Checker, AcceptsTheCornersOfTheLanguage) {
    expectAccepted(
        Stage::Vertex,
        {
            "uniform vec4[3] corners; void f(vec4[3] a) {}" + inMain("f(corners);"),
            "struct S { int a; };" + inMain("S S = S(1); S.a;"),
            "int f(int f) { return f; } int sin(int a) { return a; }" + inMain("sin(1); sin(1.0);"),
            "void f(void); void f() {} void g(int, float[2]);" + inMain("f(void); true ? f() : f();"),
            "float a[int(max(2.0, sqrt(9.0)))]; float b[ivec2(1, gl_MaxDrawBuffers)[1]];" +
                inMain("a[2] = b[3];"),
            "invariant gl_Position; invariant varying float v; varying float w; invariant v, w;",
            "void f(gl_DepthRangeParameters range) {}" +
                inMain("f(gl_DepthRange); f(gl_DepthRangeParameters(0.0, 1.0, 1.0));"),
            "struct { int a; } unnamed; int;" + inMain("while (bool b = false) {} for (;;) break;"),
        });
    expectAccepted(Stage::Fragment,
                   {
                       "lowp float dFdx(lowp float a) { return a; }",
                       "#extension GL_EXT_shader_framebuffer_fetch : require\nlowp vec4 "
                       "gl_LastFragData[gl_MaxDrawBuffers];",
                       "#extension GL_OES_EGL_image_external : require\nuniform samplerExternalOES s;" +
                           inMain("texture2DProj(s, vec3(1));"),
                   });
}

TEST(Checker, ReservesSamplerExternalOnlyUnderItsExtension) {
    const std::string on = "#extension GL_OES_EGL_image_external : enable\n";
    const std::string variable = "int samplerExternalOES;" + inMain("samplerExternalOES = 1;");
    expectAccepted(Stage::Fragment,
                   {variable, "struct samplerExternalOES { int a; }; samplerExternalOES s;"});
    expectRefused(Stage::Fragment,
                  {{on + variable, "expected a name"},
                   {"uniform samplerExternalOES s;", "needs '#extension GL_OES_EGL_image_external"}});
}

// Tokens are apart, so that they can be swapped about.
constexpr const char* kBusyShader = R"(
    #extension all : warn NEWLINE #define TWICE(a) ( a + a ) NEWLINE #if defined GL_ES && 1 NEWLINE
    precision mediump float ; NEWLINE #endif NEWLINE
    struct S { vec3 v ; sampler2D t ; int n [ 2 ] ; } ; uniform S s [ 2 ] ; uniform mat3 m ;
    const int k = 1 + 2 ; float big [ 40 ] ; int n = s [ 0 ] . n [ 1 ] ;
    float f ( S q , inout vec3 v , out int o ) ;
    void main ( ) { vec3 v = m [ n ] * m ; bool b = v == s [ n ] . v ; int i ;
        for ( i = 0 ; i < k ; i ++ ) { if ( b && f ( s [ i ] , v . zyx , n ) > 0.5 ) break ; else if ( ! b ) continue ;
            big [ n ] += v [ i ] ; }
        for ( int j = 0 ; j < n ; j += 2 ) v . xy [ j ] = TWICE ( big [ j ] ) / 3.0 ;
        do { if ( -- n == i ) discard ; } while ( n > 0 ) ;
        gl_FragData [ n ] = vec4 ( b ? pow ( v , vec3 ( k ) ) : dFdx ( v ) , ( i , n ) ) ; }
    float f ( S q , inout vec3 v , out int o ) { while ( bool c = v . x < 1.0 ) { v *= mat3 ( 2 ) ; if ( c ) return 1.0 ; }
        o = int ( v . y ) ; return texture2D ( q . t , v . xy ) . x ; })";

TEST(Mutations, OfAValidShaderAreRefusedOrRun) {
    std::istringstream text(kBusyShader);
    const std::vector<std::string> tokens{std::istream_iterator<std::string>(text), {}};
    std::mt19937 random(1);
    int accepted = 0;
    for (int trial = 0; trial < 6000; ++trial) {
        std::vector<std::string> mutated = tokens;
        for (int change = 0; change <= trial % 2; ++change) {
            mutated[random() % tokens.size()] = random() % 8 == 0 ? "" : tokens[random() % tokens.size()];
        }
        std::string source;
        for (const std::string& token : mutated) source += token == "NEWLINE" ? "\n" : token + " ";
        const LinkResult result = build(kEmptyMain, source);
        if (result.program) {
            Runner(source).runFragment();
            ++accepted;
        } else {
            ASSERT_THAT(result.log, HasSubstr("error: ")) << source;
        }
    }
    EXPECT_GT(accepted, 100);
}

// Frames are several times the size in a debug build or under a sanitizer.
#if !defined(NDEBUG) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kHasLargeFrames = true;
#elif defined(__has_feature)
constexpr bool kHasLargeFrames = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool kHasLargeFrames = false;
#endif
constexpr size_t kStackBytes = size_t{kHasLargeFrames ? 2048 : 128} << 10;

LinkResult buildOnSmallStack(const std::string& vertex) {
    LinkResult result;
    std::function<void()> work = [&] { result = build(vertex, kEmptyMain); };
    const auto start = [](void* function) -> void* {
        (*static_cast<std::function<void()>*>(function))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    pthread_t thread{};
    if (pthread_create(&thread, &attributes, start, &work) == 0) pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return result;
}

// `pattern` for 1 to `count`, with each '@' replaced by that number and each '$' by the one before.
std::string chain(const std::string& pattern, int count) {
    std::string text;
    for (int i = 1; i <= count; ++i) {
        for (const char c : pattern)
            text += c == '@' ? std::to_string(i) : c == '$' ? std::to_string(i - 1) : std::string(1, c);
    }
    return text;
}

TEST(Limits, AreNamedInTheLogAndNeedLittleStack) {
    constexpr int kMany = 100000;
    const std::string data = "attribute float a; float r; float f0(float p) { return p; }";
    const auto calls = [&](const std::string& body) {
        return data + chain("float f@(float p) { " + body + " }", 300) + inMain("f300(a);");
    };
    const std::vector<Refusal> cases = {
        {inMain(repeated("(", kMany)), "levels of nesting"},
        {inMain(repeated("{", kMany)), "levels of nesting"},
        {inMain(repeated("- ", kMany)), "levels of nesting"},
        {inMain(repeated("vec2(", kMany)), "levels of nesting"},
        {inMain(repeated("for (;;) ", kMany)), "levels of nesting"},
        {inMain(repeated("if (true) ", kMany)), "levels of nesting"},
        {inMain("int i[1];" + repeated("i[", kMany)), "levels of nesting"},
        {inMain("int i;" + repeated("i = ", kMany)), "levels of nesting"},
        {inMain("vec2 v; v" + repeated(".yx", kMany) + ";"), "levels of nesting"},
        {"#if " + repeated("(", kMany), "levels of nesting"},
        {"#define F(a) a\n" +
             inMain(repeated("vec2(", 120) + repeated("F(", 60) + "\n#if " + repeated("(", 200) + "\n"),
         "levels of nesting"},
        {"#define F(a) a\n" + inMain(repeated("vec2(", 120) + repeated("F(", 100) + repeated(")", 100)),
         "nested macro calls"},
        {"#define M0\n" + chain("#define M@ M$ M$\n", 40) + "M40", "tokens of macro expansion"},
        {"#define D(a) a a\n" + repeated("D(", 40) + ";" + repeated(")", 40), "tokens of macro expansion"},
        {"void f0() {}" + chain("void f@() { f$(); f$(); }", 40) + inMain("f40();"), "steps to inline"},
        {data + chain("float f@(float p) { return f$(f$(sin(p))); }", 24) + inMain("f24(a);"),
         "instructions"},
        {calls("return f$(p);"), "through function calls"},
        {calls("while (p < a) p = f$(p); return p;"), "through function calls"},
        {calls("for (int i = 0; i < 1; ++i) if (p < a) f$(p); return p;"), "through function calls"},
        {calls("return p < a && (p > 1.0 ? f$(p) : p) > a ? 1.0 : 0.0;"), "through function calls"},
        {"float a[1000000000];", "components in one variable"},
        {"struct S { mat4 m[1000]; }; S s[2000000000];", "components in one variable"},
        {chain("float a@[10000];", 100) + inMain(chain("a@;", 100)), "components in all variables"},
        {inMain("int i;" + chain("float a@[10000]; a@[i] = 1.0;", 10)), "arrays with computed indices"},
        {"struct S0 { int a; };" + chain("struct S@ { S$ a; };", 100), "nested structs"},
        {"int " + repeated("a", 2000) + ";", "characters in a name"},
    };
    for (const auto& [source, message] : cases) {
        const LinkResult result = buildOnSmallStack(source);
        EXPECT_FALSE(result.program) << message;
        EXPECT_THAT(result.log, testing::AllOf(HasSubstr("the limit of"), HasSubstr(message)))
            << source.substr(0, 100);
    }
}

TEST(Limits, LeaveLongShadersAlone) {
    const std::string data = "attribute float a;\n#define r gl_PointSize\n";
    for (const std::string& body : {"r = a" + repeated(" + a * r", 5000) + ";",
                                    "r = float(a < r" + repeated(" || sin(a) < r", 2000) + ");",
                                    chain("if (a < @.0) r = @.0; else ", 2000) + ";",
                                    chain("if (a < @.0) return; r = sin(r + a);", 1000),
                                    repeated("if (a < r) {", 60) + "r = a;" + repeated("}", 60),
                                    "r = " + repeated("abs(", 100) + "a" + repeated(")", 100) + ";"}) {
        const LinkResult result = buildOnSmallStack(data + inMain(body));
        EXPECT_TRUE(result.program) << body.substr(0, 100) << result.log;
    }
}

}  // namespace
}  // namespace tessera::glsl::test
