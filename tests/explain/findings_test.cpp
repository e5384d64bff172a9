// Each cause that an inspector can name, and the draws about which it must keep quiet.
#include <gmock/gmock.h>

#include <array>
#include <limits>

#include "support/test_context.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kPassThrough =
    "attribute vec4 position; void main() { gl_Position = position; gl_PointSize = 1.0; }";
const std::vector<EGLint> kDebug{EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE};

GLuint useFragment(const std::string& body, const std::string& declarations = "") {
    return useProgram(kPassThrough, "precision highp float;" + declarations + "void main() {" + body + "}");
}

// `positions` has four floats for each vertex.
void draw(GLenum mode, const std::vector<float>& positions) {
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, positions.data());
    glEnableVertexAttribArray(0);
    glDrawArrays(mode, 0, static_cast<GLsizei>(positions.size() / 4));
}

class Findings : public testing::Test {
protected:
    explicit Findings(int samples = 0)
        : context_({.width = 16, .height = 16, .samples = samples, .attributes = kDebug}) {
        const auto collect = [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text,
                                const void* messages) {
            glIsTexture(1);  // Takes the share group's lock.
            static_cast<std::vector<std::string>*>(const_cast<void*>(messages))->push_back(text);
        };
        glDebugMessageCallbackKHR(collect, &messages_);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        useFragment("gl_FragColor = vec4(1.0);");
    }

    void expectOnly(const std::string& text) {
        EXPECT_THAT(std::exchange(messages_, {}), ElementsAre(HasSubstr(text)));
    }
    void expectQuiet() { EXPECT_THAT(messages_, IsEmpty()); }

    std::vector<std::string> messages_;
    TestContext context_;
};

TEST_F(Findings, RepeatsAreFolded) {
    drawQuad();
    for (int i = 0; i < 3; i++) drawQuad(1.1f);
    expectOnly("Draw 2: changed no pixel: all 4 vertices are beyond the far plane (z/w = 1.1)");
}

TEST_F(Findings, EachPlaneIsNamed) {
    const std::array<const char*, 6> planes{"left plane (x/w = -2)",   "right plane (x/w = 2)",
                                            "bottom plane (y/w = -2)", "top plane (y/w = 2)",
                                            "near plane (z/w = -2)",   "far plane (z/w = 2)"};
    for (int plane = 0; plane < 6; plane++) {
        useFragment("gl_FragColor = vec4(1.0);");
        std::vector<float> triangle{0, 0, 0, 2, 1, 0, 1, 2, 0, 1, 0, 2};
        for (int vertex = 0; vertex < 3; vertex++) triangle[4 * vertex + plane / 2] = plane % 2 == 0 ? -4 : 4;
        draw(GL_TRIANGLES, triangle);
        expectOnly(planes[plane]);
    }
}

TEST_F(Findings, JustBeyondAPlaneDoesNotReadAsOnIt) {
    drawQuad(1.0000001f);
    expectOnly("z/w = 1.0000001");
}

TEST_F(Findings, OtherWaysOfBeingOutOfSight) {
    draw(GL_TRIANGLES, {0, 0, 0, -1, 1, 0, 0, -1, 0, 1, 0, -2});
    expectOnly("behind the eye (w = -2 to -1)");
    draw(GL_TRIANGLES, {2, 0, 0, 1, 3, 0, 0, 1, 2, 1, 0, 1, -2, 0, 0, 1, -3, 0, 0, 1, -2, 1, 0, 1});
    expectOnly("each of its 2 triangles lies outside the view");
    draw(GL_TRIANGLES, {0, 0, 0, 1, 0.01f, 0, 0, 1, 0, 0.01f, 0, 1});
    expectOnly("its 1 triangle covers no pixel's centre");
}

TEST_F(Findings, AWideLineFromBeyondTheSideStillDraws) {
    glLineWidth(8);
    draw(GL_LINES, {1.05f, -1, 0, 1, 1.05f, 1, 0, 1});
    expectQuiet();
}

TEST_F(Findings, CullingIsBlamedOnlyForWhatItRemoved) {
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    drawQuad();
    expectOnly("all 2 triangles face the viewer (counterclockwise on screen");
    useFragment("gl_FragColor = vec4(1.0);");
    glCullFace(GL_BACK);
    draw(GL_TRIANGLES, {0, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1, 3, 0, 0, 1, 2, 1, 0, 1});
    expectOnly("of its 2 triangles, all that cover a pixel face away (clockwise on screen");
    draw(GL_TRIANGLES, {0, 0, 2, 1, 0, 1, 2, 1, 1, 0, 2, 1});
    expectOnly("far plane");
}

TEST_F(Findings, Scissors) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 4, 4);
    draw(GL_TRIANGLES, {0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1});
    expectOnly("outside the scissor box, 4x4 at (0, 0)");
    glScissor(0, 0, 0, 4);
    drawQuad();
    expectOnly("the scissor box is empty");
    glViewport(16, 0, 8, 8);
    drawQuad();
    useFragment("gl_FragColor = vec4(0.5);");
    drawQuad();
    expectOnly("the viewport, 8x8 at (16, 0), lies outside the 16x16 framebuffer");
}

TEST_F(Findings, SomeNanPositionsAreReportedThoughTheRestDraws) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    draw(GL_TRIANGLES, {0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, nan, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1});
    expectOnly("NaN or infinite in 1 of 2 triangles");
}

TEST_F(Findings, DepthTests) {
    glEnable(GL_DEPTH_TEST);
    drawQuad(1);
    expectOnly("exactly the stored depth, which GL_LEQUAL would pass");
    drawQuad(0);
    readPixel(0, 0);
    drawQuad(0.5f);
    expectOnly("already holds something nearer");
    glClear(GL_COLOR_BUFFER_BIT);
    drawQuad(0.5f);
    expectOnly("depth was not cleared this frame");
}

TEST_F(Findings, ANoteDoesNotHideAWarningOfTheSameCause) {
    glEnable(GL_DEPTH_TEST);
    drawQuad(0);
    drawQuad(0.5f);
    expectOnly("something nearer");
    glDepthFunc(GL_NEVER);
    drawQuad(0);
    expectOnly("GL_NEVER");
}

TEST_F(Findings, AScissoredClearCountsOnlyWithinItsBox) {
    glEnable(GL_DEPTH_TEST);
    const auto clearCornerAndDrawBesideIt = [](float depth) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, 4, 4);
        glClearDepthf(depth);
        glClear(GL_DEPTH_BUFFER_BIT);
        glScissor(8, 8, 4, 4);
        drawQuad(0.5f);
    };
    drawQuad(0);
    clearCornerAndDrawBesideIt(0);
    expectOnly("something nearer");
    eglSwapBuffers(context_.display(), context_.surface());
    clearCornerAndDrawBesideIt(1);
    expectOnly("not cleared this frame where they fall, because GL_SCISSOR_TEST was on at glClear");
}

TEST_F(Findings, AViewportThatOverhangsTheFramebuffer) {
    glViewport(0, 0, 64, 64);
    draw(GL_TRIANGLES, {0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1});
    expectOnly("outside the 16x16 framebuffer, which holds only a part of the viewport, 64x64 at (0, 0)");
    draw(GL_TRIANGLES, {-1, -1, 0, 1, -0.999f, -1, 0, 1, -1, -0.999f, 0, 1});
    expectOnly("covers no pixel's centre");
}

TEST_F(Findings, APointerWhereAnOffsetBelongs) {
    const std::array<float, 12> corners{};
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, corners.data());
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    EXPECT_THAT(messages_, testing::Contains(HasSubstr("a pointer argument is an offset into it")));
}

TEST_F(Findings, ANulInALabelDoesNotCutTheSentence) {
    useFragment("gl_FragColor = texture2D(sky, vec2(0.0));", "uniform sampler2D sky;");
    glBindTexture(GL_TEXTURE_2D, 5);
    glObjectLabelKHR(GL_TEXTURE, 5, sizeof "sky", "sky");
    drawQuad();
    expectOnly("texture 5 \"sky\" on unit 0");
}

TEST_F(Findings, ErrorsNameTheUniform) {
    const GLuint program = useFragment("gl_FragColor = a[1] + vec4(b, c[2], 0, 0);",
                                       "uniform vec4 a[2]; uniform float b, c[3];");
    const std::array<float, 2> values{};
    glUniform1fv(glGetUniformLocation(program, "b"), 2, values.data());
    expectOnly("uniform 'b' is no array");
    glUniform1i(glGetUniformLocation(program, "c[2]"), 1);
    expectOnly("uniform 'c' has type");
}

TEST_F(Findings, StencilAndDiscard) {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 0x0f);
    drawQuad();
    expectOnly("the stencil test, GL_EQUAL with reference 1 and mask 0x0F");
    glDisable(GL_STENCIL_TEST);
    useFragment("if (gl_FragCoord.x > 0.0) discard; gl_FragColor = vec4(1.0);");
    drawQuad();
    expectOnly("discarded every fragment");
}

TEST_F(Findings, TwoStagesCanShareTheBlame) {
    glEnable(GL_DEPTH_TEST);
    useFragment("if (gl_FragCoord.x < 8.0) discard; gl_FragColor = vec4(1.0);");
    drawQuad(0);
    drawQuad(0.5f);
    expectOnly("discarded every fragment that would have passed");
}

TEST_F(Findings, ColoursThatLeaveNoTrace) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    useFragment("gl_FragColor = vec4(1.0, 1.0, 1.0, opacity);", "uniform float opacity;");
    drawQuad();
    expectOnly(
        "no fragment has alpha above 0, and GL_BLEND is on with GL_SRC_ALPHA; uniform 'opacity' is zero");
    useFragment("");
    drawQuad();
    expectOnly("does not write gl_FragColor");
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    drawQuad();
    expectOnly("glColorMask is all GL_FALSE");
}

TEST_F(Findings, Textures) {
    useFragment("gl_FragColor = textureCube(sky, vec3(1.0)) + gl_FragCoord;", "uniform samplerCube sky;");
    drawQuad();
    expectOnly("sampler 'sky' reads (0, 0, 0, 1), because no texture of its type is bound to unit 0");
    glClear(GL_COLOR_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_CUBE_MAP, 5);
    for (int face = 0; face < 6; face++) {
        const int size = face == 3 ? 2 : 4;
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB, size, size, 0, GL_RGB,
                     GL_UNSIGNED_BYTE, nullptr);
    }
    drawQuad();
    expectOnly("texture 5 on unit 0 is incomplete: level 0 of face -Y is 2x2 and not 4x4");
}

TEST_F(Findings, ShortBuffers) {
    const std::array<float, 6> corners{-1, -1, 1, -1, -1, 1};
    const std::array<uint8_t, 6> indices{0, 1, 2, 0, 1, 3};
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners.data(), GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 2);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices.data(), GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, nullptr);
    expectQuiet();
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, 9, GL_UNSIGNED_BYTE, nullptr);
    EXPECT_THAT(messages_, ElementsAre(HasSubstr("its index buffer, which has 6 bytes: count is 9"),
                                       HasSubstr("past the end of buffer 1: the draw uses element 3")));
}

TEST_F(Findings, AnAbandonedDrawGetsNoOtherExplanation) {
    useFragment("float x = gl_FragCoord.x; while (x > 0.0) x += 1.0; gl_FragColor = vec4(x);");
    glViewport(0, 0, 2, 2);
    drawQuad();
    expectOnly("abandoned");
}

TEST_F(Findings, DrawsForDepthStencilOrAQueryAreLeftInPeace) {
    glDrawArrays(GL_TRIANGLES, 0, 0);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_DEPTH_TEST);
    drawQuad(0);

    glDepthMask(GL_FALSE);
    GLuint query = 0;
    glGenQueriesEXT(1, &query);
    for (const float z : {-0.5f, 0.5f}) {
        glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_EXT, query);
        drawQuad(z);
        glEndQueryEXT(GL_ANY_SAMPLES_PASSED_EXT);
        GLuint passed = 2;
        glGetQueryObjectuivEXT(query, GL_QUERY_RESULT_EXT, &passed);
        EXPECT_EQ(passed, z < 0 ? 1U : 0U);
    }

    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_INCR, GL_KEEP);
    drawQuad(0.5f);
    expectQuiet();
}

TEST_F(Findings, AConstantAttributeThatWasSetAndAnUnusedSamplerAreFine) {
    const GLuint program = useProgram(
        "attribute vec4 position, tint; varying vec4 v; void main() { gl_Position = position; v = tint; }",
        "varying lowp vec4 v; uniform sampler2D unused;"
        "void main() { lowp vec4 ignored = texture2D(unused, v.xy); gl_FragColor = v; }");
    glVertexAttrib4f(glGetAttribLocation(program, "tint"), 0, 0, 0, 1);
    drawQuad();
    expectQuiet();
}

TEST_F(Findings, NotesCanBeTurnedOff) {
    glDebugMessageControlKHR(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION_KHR, 0, nullptr,
                             GL_FALSE);
    drawQuad(2);
    glUseProgram(0);
    drawQuad();
    expectOnly("no program is in use");
}

TEST_F(Findings, WithoutACallbackTheyGoToTheLog) {
    glDebugMessageCallbackKHR(nullptr, nullptr);
    drawQuad(2);
    std::array<char, 256> text{};
    GLenum severity = 0;
    glGetDebugMessageLogKHR(1, text.size(), nullptr, nullptr, nullptr, &severity, nullptr, text.data());
    EXPECT_THAT(text.data(), HasSubstr("far plane"));
    EXPECT_EQ(severity, GLenum{GL_DEBUG_SEVERITY_NOTIFICATION_KHR});
}

struct MultisampledFindings : Findings {
    MultisampledFindings() : Findings(4) {}
};

TEST_F(MultisampledFindings, SampleCoverage) {
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0, GL_FALSE);
    drawQuad();
    expectOnly("removed every sample");
}

}  // namespace
}  // namespace tessera::test
