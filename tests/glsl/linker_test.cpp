#include <gmock/gmock.h>

#include "glsl/harness.h"

namespace tessera::glsl::test {
namespace {

using shader::Output;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

// A shader of either stage with these globals, which evaluates `use`.
std::string shaderUsing(const std::string& globals, const std::string& use = "") {
    return "precision mediump float; " + globals + " void main() { " + use + "; }";
}

TEST(Linker, RefusesShadersThatDisagreeOrDoNotFit) {
    const std::string none = kEmptyMain;
    const std::vector<std::array<std::string, 3>> cases = {
        {"", none, "the vertex shader has no main()"},
        {none, shaderUsing("void f();", "f()"), "calls 'f', which has no body"},
        {none, shaderUsing("varying float v;", "v"), "does not declare the varying 'v'"},
        {shaderUsing("varying vec2 v;"), shaderUsing("varying vec3 v;"),
         "vec2 in the vertex shader, but vec3"},
        {shaderUsing("uniform float u[2];"), shaderUsing("uniform float u[3];"),
         "float[2] in the vertex shader"},
        {shaderUsing("uniform struct S { float a; } u;"), shaderUsing("uniform struct S { float b; } u;"),
         "struct types"},
        {shaderUsing("uniform int u;", "u"), shaderUsing("uniform int u;", "u"), "different precisions"},
        {shaderUsing("uniform struct S { int a; } u;", "u"),
         shaderUsing("uniform struct S { int a; } u;", "u"), "precisions"},
        {shaderUsing("invariant varying float v;"), shaderUsing("varying float v;"),
         "not invariant in the fragment shader"},
        {none, shaderUsing("invariant gl_FragCoord;"), "only if gl_Position is"},
        {shaderUsing("uniform vec4 u[1024], w;", "u; w"), none, "limit of 1024 uniform vectors"},
        {none, shaderUsing("uniform sampler2D s[17];", "s"), "limit of 16 samplers"},
        {shaderUsing("varying vec4 v[17];"), shaderUsing("varying vec4 v[17];", "v"),
         "limit of 16 varying vectors"},
        {shaderUsing("attribute mat4 a, b, c, d; attribute float e;", "a; b; c; d; e"), none,
         "limit of 16 locations"},
    };
    for (const auto& [vertex, fragment, message] : cases) {
        const LinkResult result = build(vertex, fragment);
        EXPECT_FALSE(result.program) << message;
        EXPECT_THAT(result.log, HasSubstr(message));
    }
}

TEST(Linker, AcceptsWhatIsUnusedOrJustFits) {
    const std::string full =
        shaderUsing("uniform vec4 u[1024]; uniform sampler2D s[16]; varying mat4 v[4];", "u; s; v");
    const std::vector<std::array<std::string, 2>> cases = {
        {full, full},
        {shaderUsing("uniform int u;", "u"), shaderUsing("uniform int u; varying float unused; void f();")},
        {"#pragma STDGL invariant(all)\n" + shaderUsing("varying float v;"),
         shaderUsing("invariant varying float v; invariant gl_FragCoord;")},
    };
    for (const auto& [vertex, fragment] : cases) {
        const LinkResult result = build(vertex, fragment);
        EXPECT_TRUE(result.program) << result.log;
    }
}

TEST(Linker, ListsTheUniformsThatMainCanReach) {
    const std::string shared = "struct L { vec3 c; sampler2D t[2]; }; uniform L l[2];";
    const Program program = Runner(shaderUsing(shared + "uniform bool idle, dead; void f() { dead; }", "l"),
                                   shaderUsing("uniform mat2 m[1];" + shared, "if (false) m; l"))
                                .program();
    const VariableType vec3{BasicType::Float, 3, 1};
    const VariableType sampler{BasicType::Sampler2D, 1, 1};
    EXPECT_THAT(program.uniforms,
                ElementsAre(FieldsAre("l[0].c", vec3, false, 1, 0), FieldsAre("l[0].t", sampler, true, 2, 0),
                            FieldsAre("l[1].c", vec3, false, 1, 5), FieldsAre("l[1].t", sampler, true, 2, 2),
                            FieldsAre("m", VariableType{BasicType::Float, 2, 2}, true, 1, 10)));
    EXPECT_EQ(program.uniformWords, 14);
    EXPECT_EQ(program.samplers, 4);
}

TEST(Linker, PlacesAttributesAroundTheBoundOnes) {
    const std::string vertex = shaderUsing("attribute float a, b, c, idle; attribute mat3 m;", "a; b; c; m");
    const LinkResult result = build(vertex, kEmptyMain, {{"b", 1}, {"c", 1}, {"idle", 0}});
    std::vector<int> locations;
    for (const Attribute& attribute : result.program.value().attributes)
        locations.push_back(attribute.location);
    EXPECT_THAT(locations, ElementsAre(0, 1, 1, 2));
    EXPECT_THAT(build(vertex, kEmptyMain, {{"m", 14}}).log, HasSubstr("does not fit at location 14"));

    const Runner columns(shaderUsing("attribute mat3 m;", "gl_Position.x = m[2].y"), kEmptyMain);
    EXPECT_EQ(columns.runVertex().at(Output::Position, 0, 0), 9);
}

TEST(Linker, PassesOnlyTheVaryingWordsThatAreRead) {
    const std::string varyings = "varying vec4 a, b; varying float unwritten;";
    const Runner runner(
        shaderUsing(varyings, "a = vec4(1, 2, 3, 4); b = a * 10.0"),
        shaderUsing(varyings, "vec4 dead = a * b; gl_FragColor = vec4(a.z, b.yw, unwritten)"));
    const Outputs vertex = runner.runVertex();
    EXPECT_EQ(vertex.bySlot.size(), 4 + 4);
    Vec4 received{};
    const Vec4 numbers = runner.runFragment().color();
    for (int i = 0; i < 4; ++i) received[i] = vertex.at(Output::Varying, static_cast<int>(numbers[i]), 0);
    EXPECT_EQ(received, (Vec4{3, 20, 40, 0}));
}

}  // namespace
}  // namespace tessera::glsl::test
