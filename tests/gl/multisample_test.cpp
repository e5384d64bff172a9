// Multisampling, in a pbuffer and in a framebuffer object.
#include "gl_test.h"

namespace tessera::test {
namespace {

enum class Kind { Pbuffer, FramebufferObject };

class Multisampling : public testing::TestWithParam<Kind> {
protected:
    Multisampling() {
        if (GetParam() == Kind::FramebufferObject) makeMultisampledFramebuffer();
        clearTo(kBlack);
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    }
    void TearDown() override { EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}); }

    static GLuint makeMultisampledFramebuffer() {
        const GLuint framebuffer = makeFramebuffer();
        attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES, 4);
        const GLuint packed = attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8_OES, 4);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, packed);
        return framebuffer;
    }

    // Covers one side of the viewport, up to the centres of the middle column of pixels.
    static void drawSide(float side, float z = 0) {
        constexpr float kEdge = 1.0F / kSize;
        const std::array<float, 12> strip{side, -1, z, kEdge, -1, z, side, 1, z, kEdge, 1, z};
        glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, strip.data());
        glEnableVertexAttribArray(0);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }

    static constexpr float kLeft = -1;
    static constexpr float kRight = 1;
    TestContext context_{{.width = kSize, .height = kSize, .samples = GetParam() == Kind::Pbuffer ? 4 : 0}};
};

INSTANTIATE_TEST_SUITE_P(Targets, Multisampling, testing::Values(Kind::Pbuffer, Kind::FramebufferObject));

TEST_P(Multisampling, ASharedEdgeLeavesNoSeamEvenOverARead) {
    useColor(kWhite);
    drawSide(kLeft);
    EXPECT_PIXEL_NEAR(kMiddle, 3, {128, 128, 128, 255});
    drawSide(kRight);
    EXPECT_EQ(readPixel(kMiddle, 3), kWhite);
}

TEST_P(Multisampling, DepthAndStencilAreKeptForEachSample) {
    for (const GLenum test : {GL_DEPTH_TEST, GL_STENCIL_TEST}) {
        glEnable(test);
        glStencilFunc(GL_EQUAL, 0, 0xff);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        useColor(kRed);
        drawSide(kLeft, -0.5F);
        glFinish();
        useColor(kBlue);
        drawQuad();
        EXPECT_PIXEL_NEAR(kMiddle, 3, {128, 0, 128, 255});
        glDisable(test);
    }
}

TEST_P(Multisampling, SurfacesThatCrossAreAntialiasedToo) {
    glEnable(GL_DEPTH_TEST);
    useColor(kRed);
    drawQuad(1.0F / kSize);
    useProgram("attribute vec2 position; void main() { gl_Position = vec4(position, position.x, 1); }",
               "void main() { gl_FragColor = vec4(0, 0, 1, 1); }");
    drawQuad();
    EXPECT_PIXEL_NEAR(kMiddle, 3, {128, 0, 128, 255});
}

TEST_P(Multisampling, AWrittenDepthGoesToEveryCoveredSample) {
    glEnable(GL_DEPTH_TEST);
    useShader({"gl_FragColor = vec4(1, 0, 0, 1); gl_FragDepthEXT = 0.25;", "", "GL_EXT_frag_depth"});
    drawSide(kLeft, 0.9F);
    useColor(kBlue);
    drawQuad();
    EXPECT_PIXEL_NEAR(kMiddle, 3, {128, 0, 128, 255});
}

TEST_P(Multisampling, FramebufferFetchSeesEachSample) {
    useColor(kRed);
    drawSide(kLeft);
    useShader({"float red = gl_LastFragData[0].r; gl_FragColor = vec4(0, red * red, 0, 1);", "",
               "GL_EXT_shader_framebuffer_fetch"});
    drawQuad();
    EXPECT_PIXEL_NEAR(kMiddle, 3, {0, 128, 0, 255});
}

TEST_P(Multisampling, InvertedCoverageTakesTheOtherSamples) {
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0.25F, GL_FALSE);
    useColor(kRed);
    drawQuad();
    glSampleCoverage(0.25F, GL_TRUE);
    useColor(kBlue);
    drawQuad();
    EXPECT_PIXEL_NEAR(3, 3, {64, 0, 191, 255});
}

TEST_P(Multisampling, AlphaBecomesCoverage) {
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    for (const uint8_t alpha : {0, 128, 255}) {
        useColor({255, 0, 0, alpha});
        EXPECT_NEAR(drawAndRead().r, alpha, 1);
    }
}

TEST_P(Multisampling, AMaskedClearSparesTheSamplesOfOtherChannels) {
    useColor(kRed);
    drawSide(kLeft);
    glFinish();
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    clearTo(kGreen);
    glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    drawSide(kRight);
    EXPECT_EQ(readPixel(kMiddle, 3), (Pixel{255, 255, 0, 255}));
}

TEST_P(Multisampling, ABlitResolvesButDoesNotScale) {
    useColor(kWhite);
    drawSide(kLeft);
    const GLuint resolved = makeFramebuffer(GL_DRAW_FRAMEBUFFER_NV);
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glBlitFramebufferNV(0, 0, 2, 2, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST));
    glBlitFramebufferNV(0, 0, kSize, kSize, 0, 0, kSize, kSize, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER_NV, resolved);
    EXPECT_PIXEL_NEAR(kMiddle, 3, {128, 128, 128, 255});
}

}  // namespace
}  // namespace tessera::test
