// What lowered shaders compute, and the shape of their IR where speed depends on it.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "glsl/harness.h"

namespace tessera::glsl::test {
namespace {

using shader::Output;
using vm::Op;

Outputs run(const std::string& body, const std::string& globals = "") {
    return Runner(fragmentShader(body, globals)).runFragment();
}

vm::Program lowered(const std::string& body, const std::string& globals = "") {
    return Runner(fragmentShader(body, globals)).program().fragment;
}

struct Case {
    std::string expression;
    Vec4 expected;
};

// `k` is 1. Each case runs as a constant expression and again on data, and the two must agree closely.
void expectValues(const std::vector<Case>& cases) {
    for (const auto& [expression, expected] : cases) {
        const std::string value = "vec4(" + expression + ");";
        const Vec4 folded = run("const float k = 1.0; const vec4 c = " + value + "color = c;").color();
        const Vec4 computed = run("float k = float(x); color = " + value).color(1);
        EXPECT_THAT(folded, testing::Pointwise(testing::FloatNear(2e-5f), expected)) << expression;
        EXPECT_THAT(computed, testing::Pointwise(testing::FloatNear(2e-5f), expected)) << expression;
    }
}

TEST(Expressions, OperatorsAndConstructors) {
    expectValues({
        {"k + 2.0 * 3.0, k * 2.0 - 3.0, 9.0 - k * 2.0, k * 2.0 - k * 5.0", {7, -1, 7, -3}},
        {"vec2(6, 8) / (k + k), 3.0 / vec2(k, 4)", {3, 4, 3, 0.75f}},
        {"int(k) * 7 / 2, int(k) * -7 / 2, int(-2.9 * k), 5 / (int(k) - 1)", {3, -3, -2, 0}},
        {"bool(k), bool(int(k) - 1), k < 2.0 ^^ k > 0.0, !(k >= 1.0) || k <= 1.0 && k != 2.0", {1, 0, 0, 1}},
        {"vec2(k, 2) == vec2(1, 2), ivec2(k) != ivec2(1, 2), bvec2(k) == bvec2(1, 0), mat2(k) == mat2(1)",
         {1, 1, 0, 1}},
        {"mat2(k, 2, 3, 4) * vec2(5, 6), vec2(5, 6) * mat2(k, 2, 3, 4)", {23, 34, 17, 39}},
        {"mat2(k, 2, 3, 4) * mat2(5, 6, 7, 8)", {23, 34, 31, 46}},
        {"-mat2(k, 2, 3, 4) * 2.0 + 1.0", {-1, -3, -5, -7}},
        {"mat2(mat3(k, 2, 3, 4, 5, 6, 7, 8, 9))", {1, 2, 4, 5}},
        {"mat3(mat2(k + k))[1].yz, mat3(mat2(k + k))[2].yz", {2, 0, 0, 1}},
        {"vec4(k, 2, 3, 4).wzyx.grab", {3, 4, 1, 2}},
        {"vec4(5, 6, 7, 8).wx[int(k)], k > 0.0 ? vec2(1, 2) : vec2(3, 4), (k, 9)", {5, 1, 2, 9}},
    });
}

TEST(Expressions, BuiltinFunctions) {
    expectValues({
        {"radians(90.0 * k), degrees(k / 10.0), sin(k), cos(k)",
         {1.570796f, 5.729578f, 0.841471f, 0.540302f}},
        {"tan(k), asin(k / 2.0), acos(k / 2.0), atan(k)", {1.557408f, 0.523599f, 1.047198f, 0.785398f}},
        {"atan(k, -k), exp(k), log(k + k), exp2(k / 2.0)", {2.356194f, 2.718282f, 0.693147f, 1.414214f}},
        {"log2(8.0 * k), sqrt(9.0 * k), inversesqrt(4.0 * k), pow(2.0, k + k)", {3, 3, 0.5f, 4}},
        {"pow(vec4(1.1 * k), vec4(0.5, 1, 13, 2.5))", {1.048809f, 1.1f, 3.452271f, 1.269059f}},
        {"abs(-k), sign(vec3(-3.0 * k, 0, k))", {1, -1, 0, 1}},
        {"floor(-1.5 * k), ceil(-1.5 * k), fract(-1.25 * k), mod(-k, 3.0)", {-2, -1, 0.75f, 2}},
        {"min(vec2(0, 2), k), max(vec2(0, 2), vec2(k))", {0, 1, 1, 2}},
        {"clamp(vec2(-5, 5), -k, k), mix(vec2(0, 2), vec2(4), k / 4.0)", {-1, 1, 1, 2.5f}},
        {"step(k, vec2(0.5, 1)), smoothstep(k, 5.0, vec2(2, 9))", {0, 1, 0.15625f, 1}},
        {"length(vec2(3, 4) * k), length(-k), distance(vec2(k), vec2(4, 5)), dot(vec3(k, 2, 3), vec3(4, 5, "
         "6))",
         {5, 1, 5, 32}},
        {"cross(vec3(k, 2, 3), vec3(4, 5, 6)), normalize(-2.0 * k)", {-3, 6, -3, -1}},
        {"normalize(vec2(3, 4) * k), faceforward(vec2(1, 2), vec2(k), vec2(k))", {0.6f, 0.8f, -1, -2}},
        {"reflect(vec2(k, -1), vec2(0, 1)), refract(vec2(0.6, -0.8), vec2(0, k), 0.5)",
         {1, 1, 0.3f, -0.953939f}},
        {"refract(vec4(0.8, -0.6, 0, 0), vec4(0, k, 0, 0), 2.0)", {0, 0, 0, 0}},
        {"matrixCompMult(mat2(k, 2, 3, 4), mat2(5, 6, 7, 8))", {5, 12, 21, 32}},
        {"lessThan(vec2(k), vec2(1, 2)), lessThanEqual(ivec2(k), ivec2(0, 1))", {0, 1, 0, 1}},
        {"greaterThan(ivec2(k), ivec2(0, 1)), greaterThanEqual(vec2(k), vec2(1, 2))", {1, 0, 1, 0}},
        {"equal(bvec2(k), bvec2(1, 0)), notEqual(vec2(k), vec2(1, 2))", {1, 0, 0, 1}},
        {"any(bvec2(k, 0)), all(bvec2(k, 0)), not(bvec2(k, 0))", {1, 0, 0, 1}},
        {"fract(-1e-10 * k) < 1.0, abs(sin(1e30 * k)) <= 1.0, mix(1e20, k, k), max(0.0, sqrt(-k))",
         {1, 1, 1, 0}},
    });
}

// The code is both GLSL and C++, so the C++ compiler gives the right value of `r` for each `x`.
#define EXPECT_SAME_AS_CPP(...)                                                       \
    do {                                                                              \
        const Outputs outputs = run("int r = 0; " #__VA_ARGS__ " color = vec4(r);");  \
        for (int x = 0; x < vm::kLanes; ++x) {                                        \
            int r = 0;                                                                \
            __VA_ARGS__                                                               \
            EXPECT_EQ(outputs.color(x)[0], static_cast<float>(r)) << "in lane " << x; \
        }                                                                             \
    } while (false)

// clang-format off
TEST(Statements, BranchesAndShortCircuits) {
    EXPECT_SAME_AS_CPP(if (x < 3) r = 1; else if (++r + x < 9) r += 10; else if (x == 12) {} else r = -r;);
    EXPECT_SAME_AS_CPP(if (x > 4 && r++ == 0) r += 2; if (x > 9 || (r *= 3) > 5) r += 100;);
    EXPECT_SAME_AS_CPP(int a = 0; r = x < 8 ? a++ : (x < 12 ? --a : 7); r = r * 10 + a;);
}

TEST(Statements, Loops) {
    EXPECT_SAME_AS_CPP(for (int i = 0; i < 6; i++) { if (i == x) continue; if (i + 8 == x) break; r += i; });
    EXPECT_SAME_AS_CPP(for (int i = 0; i < 900; i += 2) { if (i == x) continue; if (i > 50 * x) break; r += i; });
    EXPECT_SAME_AS_CPP(int i = 77; if (x > 1) { for (i = 0; i < 5; ++i) { if (i * 3 > x) break; } } r = i;);
    EXPECT_SAME_AS_CPP(for (int i = 0; i < 4; ++i) for (int j = i; j < x; ++j) r += i * j;);
    EXPECT_SAME_AS_CPP(int n = 6; for (int i = 0; i < n; ++i) { n--; r += x; });
    EXPECT_SAME_AS_CPP(for (int i = 0; i < 9; ++i) { i += x / 4; r++; });
    EXPECT_SAME_AS_CPP(int n = x; while (bool more = n > 0) { n /= 2; r += int(more); });
    EXPECT_SAME_AS_CPP(do { if (++r == 3) continue; if (r == 9) break; } while (r < x););
    EXPECT_SAME_AS_CPP(for (int i = 3; i < 3; ++i) r = 1; for (;;) { if (++r > x) break; });
}

TEST(Statements, ArraysOfEverySize) {
    EXPECT_SAME_AS_CPP(int a[4]; for (int i = 0; i < 4; ++i) a[i] = i * i; a[x / 4] += x; r = a[1] + a[3 - x / 4];);
    EXPECT_SAME_AS_CPP(int a[300]; for (int i = 0; i < 300; ++i) a[i] = i; if (x > 5) a[x * 2] = -1; r = a[x * 2] + a[14];);
    EXPECT_SAME_AS_CPP(int a[3]; int n = x; int s = 1; for (int i = 0; i < n && i < 3; i += s) { a[i] = n--; r += a[i]; s = 2; });
    EXPECT_SAME_AS_CPP(bool a[40]; for (int i = 0; i < 40; ++i) a[i] = i > 9; r = int(a[x]););
    EXPECT_SAME_AS_CPP(struct S { bool b; int v[2]; }; S s[2]; s[0].v[0] = s[0].v[1] = s[1].v[0] = s[1].v[1] = 1;
                       s[x / 8].v[x / 4 - x / 8 * 2] = 5; r = s[1].v[0] * 10 + s[x / 8].v[1];);
}
// clang-format on

TEST(Statements, FunctionsCopyInAndOutAndReturnEarly) {
    const std::string functions = R"(
        int g = 1;
        int root(int n) { for (int i = 0; i < 1000; ++i) { if (i * i >= n) return i; g++; } return -1; }
        void swap(inout float a, inout float b, out float zero) { float t = a; a = b; if (t > 7.0) return; b = t; }
        int hide(int v) { g = 50; v++; return v; })";
    const Outputs roots =
        run("color.x = float(root(x)); color.y = float(g); color.z = float(hide(g));", functions);
    EXPECT_EQ(roots.color(0), (Vec4{0, 1, 2, 0}));
    EXPECT_EQ(roots.color(10), (Vec4{4, 5, 6, 0}));
    const Outputs swaps =
        run("color = vec4(x, 20, 30, 40); int i = 0; swap(color[i++], color.y, color.wz[i]);", functions);
    EXPECT_EQ(swaps.color(3), (Vec4{20, 3, 0, 40}));
    EXPECT_EQ(swaps.color(9), (Vec4{20, 20, 0, 40}));
}

TEST(Variables, StartAtZeroAndClampTheirIndices) {
    for (const std::string size : {"4", "400"}) {
        const Outputs outputs =
            run("float a[N]; a[0] = 1.0; a[(x - 1) * 1000000] = 2.0;"
                "color = vec4(a[0], a[1], a[N - 1], a[-x - 1]);",
                "#define N " + size);
        EXPECT_EQ(outputs.color(0), (Vec4{2, 0, 0, 2}));
        EXPECT_EQ(outputs.color(9), (Vec4{1, 0, 2, 1}));
    }
    EXPECT_EQ(
        run("for (int i = 0; i < x; ++i) { float f; color.x += ++f; } color.y = g;", "float g;").color(5),
        (Vec4{5, 0, 0, 0}));
    EXPECT_EQ(run("color = vec4(h);", "float g = gl_FragCoord.x; float h = g + 1.0;").color(5)[0], 6);
}

TEST(Uniforms, AreReadAtAnyIndex) {
    Runner runner(fragmentShader("color = vec4(s[x].m[1].yx, s[x].n, s[x - 1].on) + v[x];",
                                 "struct S { bool on; mat2 m; int n; }; uniform S s[2]; uniform vec4 v[3];"));
    runner.setUniform("s[0].m", {1, 2, 3, 4});
    runner.setUniform("s[1].m", {5, 6, 7, 8});
    runner.setUniform("s[1].n", {9});
    runner.setUniform("s[1].on", {1});
    runner.setUniform("v", {0, 0, 0, 0, 0, 0, 0, 0, 10, 20, 30, 40});
    const Outputs outputs = runner.runFragment();
    EXPECT_EQ(outputs.color(0), (Vec4{4, 3, 0, 0}));
    EXPECT_EQ(outputs.color(1), (Vec4{8, 7, 9, 0}));
    EXPECT_EQ(outputs.color(15), (Vec4{18, 27, 39, 41}));
}

TEST(Textures, GetTheirSamplerAndArguments) {
    const std::string globals = R"(
        #extension all : warn
        struct S { float f; sampler2D t; };
        uniform sampler2D a[3]; uniform S s[2]; uniform samplerCube c; uniform sampler2DShadow d; uniform sampler3D v;
        vec4 fetch(S from) { return texture2D(from.t, vec2(1, 2)); })";
    const auto lookUp = [&](const std::string& call, int lane = 0) {
        return run("color = " + call + ";", globals).color(lane);
    };
    EXPECT_EQ(lookUp("texture2DProj(a[2], vec4(2, 4, 9, 2))"), (Vec4{1, 2, 2, 2}));
    EXPECT_EQ(lookUp("texture2D(a[x], vec2(1, 2), 7.0)", 1), (Vec4{1, 7, 1, 3}));
    EXPECT_EQ(lookUp("texture2D(a[x], vec2(1, 2), 7.0)", 9), (Vec4{1, 7, 2, 3}));
    EXPECT_EQ(lookUp("fetch(s[x])", 1), (Vec4{1, 2, 1, 2}));
    EXPECT_EQ(lookUp("textureCubeGradEXT(c, vec3(1), vec3(2), vec3(3))"), (Vec4{1, 3, 0, 9}));
    EXPECT_EQ(lookUp("texture3DProj(v, vec4(2, 4, 6, 2))"), (Vec4{1, 3, 0, 3}));
    EXPECT_EQ(lookUp("vec4(shadow2DProjEXT(d, vec4(2, 4, 6, 2)))"), (Vec4{1, 1, 1, 1}));

    const Runner vertex("uniform sampler2D t; void main() { gl_Position = texture2D(t, vec2(1, 2)); }",
                        kEmptyMain);
    EXPECT_EQ(vertex.runVertex().at(Output::Position, 1, 0), 0) << "the level of detail";
}

TEST(Discard, KeepsDerivativesAndEndsLoops) {
    const std::string derivatives = "#extension GL_OES_standard_derivatives : enable";
    const Outputs outputs = run(R"(
        if (x == 1 || x > 7) discard;
        float y = 0.0;
        for (int i = 0; i < 500; ++i) y += gl_FragCoord.y;
        while (x == 1 || x > 7) {}
        color = vec4(dFdx(y), dFdy(y), fwidth(-y), 0);)",
                                derivatives);
    EXPECT_TRUE(outputs.finished);
    EXPECT_EQ(outputs.color(0), (Vec4{500, 5000, 5500, 0}));
    for (int x = 0; x < vm::kLanes; ++x) EXPECT_EQ(outputs.at(Output::Discarded, 0, x), x == 1 || x > 7);
    EXPECT_TRUE(run("for (;;) { if (x < 99) discard; }").finished);
}

TEST(Loops, EndlessOnesAbortUnlessTheirLanesAreInactive) {
    const Runner runner(fragmentShader("while (x > 7) color += 1.0;"));
    EXPECT_FALSE(runner.runFragment().finished);
    EXPECT_TRUE(runner.runFragment(8).finished);
}

TEST(Outputs, AreExportedOnlyIfTheyCanBeWritten) {
    const Outputs plain = run("if (false) discard;");
    EXPECT_FALSE(plain.has(Output::Discarded) || plain.has(Output::Depth) || plain.has(Output::Color));
    const Outputs data = Runner(
                             "#extension all : warn\nvoid main() { gl_FragData[2].y = gl_DepthRange.diff;"
                             "gl_FragDepthEXT = gl_FrontFacing ? gl_LastFragData[1].z : gl_PointCoord.y; }")
                             .runFragment();
    EXPECT_EQ(data.bySlot.size(), 5);
    EXPECT_EQ(data.at(Output::Color, 9, 0), 1);
    EXPECT_EQ(data.at(Output::Depth, 0, 0), 1);
    EXPECT_EQ(data.at(Output::Depth, 0, 1), 106);
    EXPECT_EQ(Runner(kEmptyMain).runVertex().bySlot.size(), 4) << "gl_Position alone";
}

TEST(Code, UsesTheCheapForms) {
    const vm::Program transform =
        lowered("color = m * gl_FragCoord + gl_FragCoord * gl_FragCoord;", "uniform mat4 m;");
    EXPECT_EQ(countOps(transform, Op::FMul), 4);
    EXPECT_EQ(countOps(transform, Op::FMulAdd), 16);
    EXPECT_EQ(countOps(lowered("color = pow(gl_FragCoord, vec4(16)) / 8.0;"), Op::FMul), 4 * 5);
    EXPECT_EQ(countOps(lowered("color = normalize(gl_FragCoord);"), Op::FDiv), 1);
    EXPECT_EQ(countOps(lowered("color = m[x] * gl_FragCoord;", "uniform mat4 m[30];"), Op::GatherRow), 4);

    EXPECT_EQ(countOps(lowered("color = mod(gl_FragCoord, 289.0) / 255.0;"), Op::FDiv), 0);
    EXPECT_EQ(
        countOps(lowered("color = texture2D(t, gl_FragCoord.xy) * 0.0;", "uniform sampler2D t;"), Op::Call),
        0);

    const vm::Program lights = lowered("for (int i = 0; i < 8; ++i) { if (i == n) break; color += v[i]; }",
                                       "uniform vec4 v[8]; uniform int n;");
    EXPECT_EQ(countOps(lights, Op::Loop) + countOps(lights, Op::GatherRow), 0);
    EXPECT_EQ(countOps(lowered("for (int i = 0; i < 500; ++i) color += gl_FragCoord;"), Op::Loop), 1);
}

TEST(Code, DividesByConstantsExactly) {
    std::mt19937 random(1);
    for (const float divisor : {3.f, -7.f, 10.f, 255.f, 289.f, 65535.f, 32769.f, 0.75f, 0.1f, 16.f, 0.f}) {
        Runner runner(
            fragmentShader("color = v[x] / " + std::to_string(divisor) + ";", "uniform vec4 v[16];"));
        for (int trial = 0; trial < 100; ++trial) {
            std::vector<float> values{0.f, -0.f, INFINITY, 3e38f, divisor * static_cast<float>(trial)};
            while (values.size() < 64) {
                values.push_back(
                    std::bit_cast<float>(static_cast<uint32_t>(0x20000000 + random() % 0x50000000)));
            }
            runner.setUniform("v", values);
            const Outputs outputs = runner.runFragment();
            for (int i = 0; i < 64; ++i) {
                const float actual = outputs.color(i / 4)[i % 4];
                const float expected = values[i] / divisor;
                if (std::isnan(actual) && std::isnan(expected)) continue;
                ASSERT_EQ(std::bit_cast<uint32_t>(actual), std::bit_cast<uint32_t>(expected))
                    << values[i] << " / " << divisor;
            }
        }
    }
}

TEST(Code, UnrollsAsManyRoundsOfAnOpenLoopAsItsArrayHas) {
    Runner runner(fragmentShader("int i; for (i = 0; i < x; i++) color.x += v[i]; color.y = float(i);",
                                 "uniform float v[3];"));
    EXPECT_EQ(countOps(runner.program().fragment, Op::Splat), 3);
    runner.setUniform("v", {1, 10, 100});
    const Outputs outputs = runner.runFragment();
    EXPECT_EQ(outputs.color(0), (Vec4{0, 0, 0, 0}));
    EXPECT_EQ(outputs.color(2), (Vec4{11, 2, 0, 0}));
    EXPECT_EQ(outputs.color(5), (Vec4{311, 5, 0, 0}));
}

TEST(Code, RoundsTheSameWhetherOrNotALoopIsUnrolled) {
    const auto sum = [](const std::string& rounds) {
        return run(
            "for (int i = 1; i < " + rounds + "; ++i) color += pow(gl_FragCoord / 7.0, vec4(i)) / float(i);",
            "invariant gl_FragColor;");
    };
    EXPECT_EQ(sum("5").bySlot, sum("5 + x / 100").bySlot);
}

}  // namespace
}  // namespace tessera::glsl::test
