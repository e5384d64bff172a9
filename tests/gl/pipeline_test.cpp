// What core ES 2.0 does to vertices and fragments, from the calls to the pixels.
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

using Pipeline = GlTest;

// Whether the one component at `value` reaches the vertex shader as `expected`.
template <typename T>
bool arrivesAs(GLenum type, GLboolean normalized, T value, float expected) {
    const GLuint program = useProgram(
        R"(attribute vec4 position; attribute vec4 given; uniform float expected; varying vec4 same;
           void main() {
               same = vec4(distance(given, vec4(expected, 0, 0, 1)) < 1e-6);
               gl_Position = position;
           })",
        "varying lowp vec4 same; void main() { gl_FragColor = same; }");
    glUniform1f(glGetUniformLocation(program, "expected"), expected);
    const GLuint given = glGetAttribLocation(program, "given");
    const std::vector<T> values(4, value);
    glVertexAttribPointer(given, 1, type, normalized, 0, values.data());
    glEnableVertexAttribArray(given);
    return drawAndRead() == kWhite;
}

TEST_F(Pipeline, AttributesAreConvertedByTheirType) {
    // ES 2.0 maps a signed c to (2c + 1) / (2^b - 1), so zero is not exact.
    EXPECT_TRUE(arrivesAs<int8_t>(GL_BYTE, GL_TRUE, 0, 1.0F / 255));
    EXPECT_TRUE(arrivesAs<int8_t>(GL_BYTE, GL_TRUE, -128, -1));
    EXPECT_TRUE(arrivesAs<int16_t>(GL_SHORT, GL_TRUE, -2, -3.0F / 65535));
    EXPECT_TRUE(arrivesAs<uint16_t>(GL_UNSIGNED_SHORT, GL_TRUE, 65535, 1));
    EXPECT_TRUE(arrivesAs<int16_t>(GL_SHORT, GL_FALSE, -300, -300));
    EXPECT_TRUE(arrivesAs<int32_t>(GL_FIXED, GL_TRUE, -0x28000, -2.5F));
    EXPECT_TRUE(arrivesAs<float>(GL_FLOAT, GL_TRUE, 7, 7));
}

TEST_F(Pipeline, ColoursAreClampedBeforeTheyAreBlended) {
    clearTo({100, 100, 100, 100});
    glEnable(GL_BLEND);
    glBlendColor(0.5F, 9, -9, 0.5F);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ONE);
    useShader({"gl_FragColor = vec4(9, 0.2, 1, -9);"});
    drawQuad();
    EXPECT_PIXEL_NEAR(0, 0, {228, 151, 100, 100});
}

TEST_F(Pipeline, AMissingDestinationAlphaIsOne) {
    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB8_OES);
    useColor(kClear);
    drawQuad();
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_ALPHA, GL_ZERO);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(Pipeline, PointsAndLinesFaceTheFrontAndAreNeverCulled) {
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glEnable(GL_STENCIL_TEST);
    glStencilFuncSeparate(GL_BACK, GL_NEVER, 0, 0);
    glLineWidth(4);
    useProgram("attribute vec4 position; void main() { gl_Position = position; gl_PointSize = 4.0; }",
               "void main() { gl_FragColor = vec4(gl_FrontFacing); }");
    const std::array<float, 6> vertices{0, 0, 1, 0, -1, 0};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, vertices.data());
    glEnableVertexAttribArray(0);
    for (const GLenum mode : {GL_POINTS, GL_LINE_STRIP}) {
        clearTo(kBlack);
        glDrawArrays(mode, 0, 3);
        EXPECT_EQ(readPixel(kMiddle, kMiddle), kWhite) << mode;
    }
}

TEST_F(Pipeline, AWideLineOutsideTheViewportShowsOnlyItsPartInside) {
    glViewport(0, 0, kMiddle, kSize);
    glLineWidth(6);
    useColor(kGreen);
    // One pixel to the right of the viewport.
    const std::array<float, 4> ends{1.25F, -1, 1.25F, 1};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, ends.data());
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_LINES, 0, 2);
    EXPECT_EQ(readPixels(kMiddle - 3, 3, 4, 1), (std::vector{kClear, kGreen, kGreen, kClear}));
}

TEST_F(Pipeline, TheDepthRangeMayBeReversed) {
    glDepthRangef(0.8F, 0.4F);
    useShader(
        {"gl_FragColor = vec4(gl_FragCoord.z, gl_DepthRange.near, gl_DepthRange.far, -gl_DepthRange.diff);"});
    drawQuad(0.5F);
    EXPECT_PIXEL_NEAR(0, 0, {128, 204, 102, 102});
}

TEST_F(Pipeline, ADiscardedFragmentWritesNeitherDepthNorStencil) {
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    useShader({"if (uv.x < 0.5) discard; gl_FragColor = vec4(1, 0, 0, 1);"});
    drawQuad(-0.5F);
    useColor(kGreen);
    drawQuad();
    EXPECT_EQ(readPixels(kMiddle - 1, 0, 2, 1), (std::vector{kGreen, kRed}));
}

TEST_F(Pipeline, AClearObeysTheScissorAndTheMasksButNotTheViewport) {
    glViewport(0, 0, 0, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 0, kSize, kSize);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glStencilMask(0x0f);
    glClearStencil(0x1ff);
    glClearColor(1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    EXPECT_EQ(readPixels(0, 0, 2, 1), (std::vector{kClear, kGreen}));

    glViewport(0, 0, kSize, kSize);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0x0f, 0xff);
    useColor(kRed);
    drawQuad();
    EXPECT_EQ(readPixels(0, 0, 2, 1), (std::vector{kClear, kRed}));
}

TEST_F(Pipeline, ACopyFromTheTextureThatIsDrawnToTakesItsOldPixels) {
    const GLuint texture = makeTexture(kRed, kSize);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kGreen);
    makeFramebuffer();
    attachTexture(texture);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 2, 1, 0);
    EXPECT_EQ(readPixels(0, 0, 2, 1), (std::vector{kGreen, kRed}));
}

TEST_F(Pipeline, DiscardingDepthSparesTheStencilThatIsPackedWithIt) {
    glClearStencil(5);
    glClear(GL_STENCIL_BUFFER_BIT);
    const GLenum depth = GL_DEPTH_EXT;
    glDiscardFramebufferEXT(GL_FRAMEBUFFER, 1, &depth);
    glFinish();
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 5, 0xff);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
}

}  // namespace
}  // namespace tessera::test
