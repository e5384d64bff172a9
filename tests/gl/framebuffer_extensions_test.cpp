// The extensions for rendering to framebuffer objects, and for reading and copying what they hold.
#include <algorithm>
#include <climits>
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

// A new framebuffer object is bound.
class FramebufferExtensions : public GlTest {
protected:
    static GLint attachmentParameter(GLenum pname) {
        GLint value = -1;
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, pname, &value);
        return value;
    }

    static std::array<float, 4> readFloats() {
        std::array<float, 4> color{};
        glReadPixels(1, 1, 1, 1, GL_RGBA, GL_FLOAT, color.data());
        return color;
    }

    const GLuint framebuffer_ = makeFramebuffer();
};

TEST_F(FramebufferExtensions, EightBitRenderbuffersKeepTheirChannels) {
    const std::pair<GLenum, Pixel> formats[] = {
        {GL_RGBA8_OES, {1, 2, 3, 4}}, {GL_RGB8_OES, {1, 2, 3, 255}}, {GL_RG8_EXT, {1, 2, 0, 255}},
        {GL_R8_EXT, {1, 0, 0, 255}},  {GL_BGRA_EXT, {1, 2, 3, 4}},   {GL_BGRA8_EXT, {1, 2, 3, 4}},
    };
    useColor({1, 2, 3, 4});
    for (const auto& [format, expected] : formats) {
        attachRenderbuffer(GL_COLOR_ATTACHMENT0, format);
        EXPECT_EQ(drawAndRead(), expected) << format;
        GLint reported = 0;
        glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, &reported);
        EXPECT_EQ(reported, static_cast<GLint>(format));
    }
}

TEST_F(FramebufferExtensions, Depth24TellsApartWhatDepth16Cannot) {
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES);
    glEnable(GL_DEPTH_TEST);
    for (const auto& [format, winner] :
         {std::pair{GL_DEPTH_COMPONENT16, kRed}, {GL_DEPTH_COMPONENT24_OES, kGreen}}) {
        attachRenderbuffer(GL_DEPTH_ATTACHMENT, format);
        glClear(GL_DEPTH_BUFFER_BIT);
        useColor(kRed);
        drawQuad(-0.6F);
        useColor(kGreen);
        EXPECT_EQ(drawAndRead(-0.600002F), winner);
    }
}

TEST_F(FramebufferExtensions, PackedDepthAndStencilServeOnlyWhereTheyAreAttached) {
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES);
    const GLuint packed = attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8_OES);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    useColor(kRed);
    EXPECT_EQ(drawAndRead(), kRed);

    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, packed);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kRed);
    glClearStencil(1);
    glClear(GL_STENCIL_BUFFER_BIT);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(FramebufferExtensions, AnyMipLevelIsDrawnTo) {
    const GLuint texture = makeTexture(kRed, 2 * kSize);
    glGenerateMipmap(GL_TEXTURE_2D);
    attachTexture(texture, GL_COLOR_ATTACHMENT0, 1);
    EXPECT_EQ(attachmentParameter(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL), 1);
    useColor(kGreen);
    drawQuad();
    EXPECT_EQ(sample(texture), kRed);
    setFilters(GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(FramebufferExtensions, HalfFloatsAreClearedBlendedAndReadWithoutClamping) {
    const std::pair<GLenum, std::array<float, 4>> formats[] = {
        {GL_RGBA16F_EXT, {12, -2.5F, 0.5F, 5}},
        {GL_RGB16F_EXT, {12, -2.5F, 0.5F, 1}},
        {GL_RG16F_EXT, {12, -2.5F, 0, 1}},
        {GL_R16F_EXT, {12, 0, 0, 1}},
    };
    useShader({"gl_FragColor = vec4(5, 0.25, 0.125, 1);"});
    glEnable(GL_BLEND);
    glBlendColor(2, 2, 2, 2);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ONE);
    glClearColor(2, -3, 0.25F, 3);
    for (const auto& [format, expected] : formats) {
        attachRenderbuffer(GL_COLOR_ATTACHMENT0, format);
        glClear(GL_COLOR_BUFFER_BIT);
        drawQuad();
        EXPECT_EQ(readFloats(), expected) << format;
    }
    EXPECT_EQ(attachmentParameter(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE_EXT), GL_FLOAT);
    EXPECT_EQ(getInteger(GL_IMPLEMENTATION_COLOR_READ_TYPE), GL_HALF_FLOAT_OES);
}

TEST_F(FramebufferExtensions, FloatTexturesOfOneOrTwoChannelsAreDrawnTo) {
    attachTexture(makeTexture());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG_EXT, kSize, kSize, 0, GL_RG_EXT, GL_FLOAT, nullptr);
    useShader({"gl_FragColor = vec4(1e20, -0.1, 7, 7);"});
    drawQuad();
    EXPECT_EQ(readFloats(), (std::array{1e20F, -0.1F, 0.0F, 1.0F}));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, kSize, kSize, 0, GL_RGBA, GL_FLOAT, nullptr);
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT});
}

TEST_F(FramebufferExtensions, SrgbIsBlendedInLinearLight) {
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8_EXT);
    EXPECT_EQ(attachmentParameter(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING_EXT), GL_SRGB_EXT);
    clearTo({64, 0, 0, 64});
    EXPECT_PIXEL_NEAR(0, 0, {137, 0, 0, 64});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    useColor({64, 64, 0, 64});
    drawQuad();
    EXPECT_PIXEL_NEAR(0, 0, {188, 137, 0, 128});
}

TEST_F(FramebufferExtensions, ACopyToOrFromSrgbKeepsTheStoredValues) {
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8_EXT);
    clearTo({64, 0, 0, 64});
    const Pixel stored = readPixel(0, 0);
    const GLuint grey = makeTexture();
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 0, 0, kSize, kSize, 0);
    const GLuint copy = makeTexture();
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, kSize, kSize, 0);
    EXPECT_EQ(sample(grey), (Pixel{stored.r, stored.r, stored.r, 255}));
    EXPECT_EQ(sample(copy), stored);

    glTexStorage2DEXT(GL_TEXTURE_2D, 1, GL_SRGB8_ALPHA8_EXT, kSize, kSize);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, kSize, kSize);
    sample(copy);
    EXPECT_PIXEL_NEAR(0, 0, {64, 0, 0, 64});
}

TEST_F(FramebufferExtensions, MinAndMaxIgnoreTheFactors) {
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES);
    clearTo({10, 200, 30, 40});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ZERO);
    glBlendEquationSeparate(GL_MIN_EXT, GL_MAX_EXT);
    useColor({100, 100, 100, 100});
    EXPECT_EQ(drawAndRead(), (Pixel{10, 100, 30, 100}));
}

class DrawBuffers : public FramebufferExtensions {
protected:
    DrawBuffers() {
        for (GLuint i = 0; i < textures_.size(); ++i) {
            textures_[i] = makeTexture(kBlack, kSize);
            attachTexture(textures_[i], GL_COLOR_ATTACHMENT0 + i);
        }
    }

    std::array<Pixel, 4> contents() const {
        std::array<Pixel, 4> pixels;
        std::transform(textures_.begin(), textures_.end(), pixels.begin(), sample);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
        return pixels;
    }

    static constexpr std::array<GLenum, 4> kAllButSecond{GL_COLOR_ATTACHMENT0, GL_NONE,
                                                         GL_COLOR_ATTACHMENT2_EXT, GL_COLOR_ATTACHMENT3_EXT};
    std::array<GLuint, 4> textures_{};
};

TEST_F(DrawBuffers, EachOutputGoesToItsAttachmentUnderEitherName) {
    for (const auto& [extension, select] :
         {std::pair{"GL_EXT_draw_buffers", &glDrawBuffersEXT}, {"GL_NV_draw_buffers", &glDrawBuffersNV}}) {
        select(4, kAllButSecond.data());
        clearTo(kWhite);
        EXPECT_EQ(contents(), (std::array{kWhite, kBlack, kWhite, kWhite}));
        useShader({R"(gl_FragData[0] = vec4(1, 0, 0, 1); gl_FragData[1] = vec4(1);
                      gl_FragData[2] = vec4(0, 1, 0, 1); gl_FragData[3] = vec4(0, 0, 1, 1);)",
                   "", extension});
        drawQuad();
        EXPECT_EQ(contents(), (std::array{kRed, kBlack, kGreen, kBlue}));
    }
}

TEST_F(DrawBuffers, OnlyTheFirstIsOnAtFirstAndEachHasOnePlace) {
    clearTo(kRed);
    EXPECT_EQ(contents(), (std::array{kRed, kBlack, kBlack, kBlack}));
    EXPECT_EQ(getInteger(GL_DRAW_BUFFER1_EXT), GL_NONE);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawBuffersEXT(1, &kAllButSecond[2]));

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    EXPECT_EQ(getInteger(GL_DRAW_BUFFER0_EXT), GL_BACK);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawBuffersEXT(1, kAllButSecond.data()));
    clearTo(kGreen);
    glDrawBuffersEXT(1, &kAllButSecond[1]);
    clearTo(kBlue);
    EXPECT_EQ(readPixel(0, 0), kGreen);
}

TEST_F(DrawBuffers, FragColorGoesToAllOfThem) {
    glDrawBuffersEXT(4, kAllButSecond.data());
    useShader({"gl_FragColor = vec4(0, 1, 0, 1);", "", "GL_EXT_draw_buffers"});
    drawQuad();
    EXPECT_EQ(contents(), (std::array{kGreen, kBlack, kGreen, kGreen}));
}

TEST_F(DrawBuffers, TheNvCallTakesAttachmentsInAnyOrder) {
    const std::array<GLenum, 3> shuffled{GL_COLOR_ATTACHMENT3_NV, GL_NONE, GL_COLOR_ATTACHMENT0};
    glDrawBuffersNV(3, shuffled.data());
    EXPECT_EQ(getInteger(GL_DRAW_BUFFER0_NV), GL_COLOR_ATTACHMENT3_NV);
    useShader(
        {"gl_FragData[0] = vec4(1, 0, 0, 1); gl_FragData[2] = vec4(0, 1, 0, 1);", "", "GL_NV_draw_buffers"});
    drawQuad();
    EXPECT_EQ(readPixel(0, 0), kGreen);
    EXPECT_EQ(contents(), (std::array{kGreen, kBlack, kBlack, kRed}));

    // A discard names attachments, not outputs.
    glDrawBuffersNV(1, shuffled.data());
    clearTo(kBlue);
    glDiscardFramebufferEXT(GL_FRAMEBUFFER, 1, &shuffled[2]);
    EXPECT_EQ(sample(textures_[3]), kBlue);
}

TEST_F(DrawBuffers, TheNvCallHasErrorsOfItsOwn) {
    const auto select = [](const std::vector<GLenum>& buffers) {
        glDrawBuffersNV(static_cast<GLsizei>(buffers.size()), buffers.data());
    };
    EXPECT_GL_ERROR(GL_INVALID_VALUE, select({}));
    EXPECT_GL_ERROR(GL_INVALID_ENUM, select({GL_BACK}));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, select({GL_COLOR_ATTACHMENT4_NV}));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, select({GL_COLOR_ATTACHMENT1_NV, GL_COLOR_ATTACHMENT1_NV}));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, select({GL_NONE}));
}

TEST_F(DrawBuffers, ADiscardSparesTheAttachmentsThatItDoesNotName) {
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    glDrawBuffersEXT(4, kAllButSecond.data());
    clearTo(kGreen);
    const std::array<GLenum, 2> discarded{GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    glDiscardFramebufferEXT(GL_FRAMEBUFFER, 2, discarded.data());
    EXPECT_EQ(sample(textures_[2]), kGreen);
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glDiscardFramebufferEXT(GL_FRAMEBUFFER, 2, discarded.data()));

    const GLenum color = GL_COLOR_EXT;
    glDiscardFramebufferEXT(GL_FRAMEBUFFER, 1, &color);
    useColor(kRed);
    EXPECT_EQ(drawAndRead(), kRed);
}

TEST_F(FramebufferExtensions, AMultisampledTextureShowsResolvedEdges) {
    const GLuint texture = makeTexture(kBlack, kSize);
    glFramebufferTexture2DMultisampleEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0, 2);
    EXPECT_EQ(attachmentParameter(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT), 4);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE_EXT});
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 4);
    EXPECT_EQ(getInteger(GL_SAMPLES), 4);

    // Its right edge goes down the middle of a column of pixels.
    constexpr float kEdge = 1.0F / kSize;
    const std::array<float, 8> strip{-1, -1, kEdge, -1, -1, 1, kEdge, 1};
    useColor(kWhite);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, strip.data());
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    sample(texture);
    EXPECT_EQ(readPixel(kMiddle - 1, 3), kWhite);
    EXPECT_PIXEL_NEAR(kMiddle, 3, {128, 128, 128, 255});
    EXPECT_EQ(readPixel(kMiddle + 1, 3), kBlack);
}

// Reads from a 2 x 1 picture, red and blue, and draws to framebuffer 0.
class Blit : public FramebufferExtensions {
protected:
    Blit() {
        attachTexture(makeTexture());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     std::array{kRed, kBlue}.data());
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER_NV, 0);
    }

    static std::vector<Pixel> bottomRow() {
        glBindFramebuffer(GL_READ_FRAMEBUFFER_NV, 0);
        return readPixels(0, 0, 4, 1);
    }
};

TEST_F(Blit, ItScalesMirrorsAndObeysOnlyTheScissor) {
    EXPECT_EQ(getInteger(GL_READ_FRAMEBUFFER_BINDING_NV), static_cast<GLint>(framebuffer_));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 3, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glBlitFramebufferNV(0, 0, 2, 1, 4, 0, 0, 1, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    EXPECT_EQ(bottomRow(), (std::vector{kBlue, kBlue, kRed, kClear}));
}

TEST_F(Blit, ItFiltersColourOnly) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glBlitFramebufferNV(0, 0, 2, 1, 0, 0, 4, 1, GL_DEPTH_BUFFER_BIT, GL_LINEAR));
    glBlitFramebufferNV(0, 0, 2, 1, 0, 0, 4, 1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    EXPECT_EQ(bottomRow()[0], kRed);
    EXPECT_PIXEL_NEAR(1, 0, {191, 0, 64, 255});
}

TEST_F(Blit, CornersAtTheIntegerLimitsDoNoHarm) {
    glBlitFramebufferNV(INT_MIN, INT_MIN, INT_MAX, INT_MAX, 0, 0, 4, 1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBlitFramebufferNV(0, 0, 1, 1, INT_MAX, INT_MAX, INT_MIN, INT_MIN, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    EXPECT_EQ(bottomRow(), (std::vector{kRed, kRed, kRed, kRed}));
}

TEST_F(FramebufferExtensions, DepthAndStencilAreBlittedBetweenEqualFormats) {
    const GLuint packed = attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8_OES);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, packed);
    glClearDepthf(0.5F);
    glClearStencil(9);
    constexpr GLbitfield kBoth = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    glClear(kBoth);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER_NV, 0);
    glBlitFramebufferNV(0, 0, kSize, kSize, 0, 0, kSize, kSize, kBoth, GL_NEAREST);

    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, kSize, kSize);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER_NV, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBlitFramebufferNV(0, 0, 1, 1, 0, 0, 1, 1, kBoth, GL_NEAREST));

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 9, 0xff);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(0.1F), kClear);
    EXPECT_EQ(drawAndRead(-0.1F), kGreen);
}

using Reading = GlTest;

TEST_F(Reading, BgraComesInThreeTypes) {
    clearTo({255, 136, 0, 255});
    const auto read = [](GLenum type) {
        uint32_t word = 0;
        glReadPixels(0, 0, 1, 1, GL_BGRA_EXT, type, &word);
        return word;
    };
    EXPECT_EQ(read(GL_UNSIGNED_BYTE), 0xffff8800);
    EXPECT_EQ(read(GL_UNSIGNED_SHORT_4_4_4_4_REV_EXT), 0xff80U);
    EXPECT_EQ(read(GL_UNSIGNED_SHORT_1_5_5_5_REV_EXT), 0x8000U | 31 << 10 | 17 << 5);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, read(GL_UNSIGNED_SHORT_4_4_4_4));
}

TEST_F(Reading, PackingFillsARectangleOfALargerPicture) {
    clearTo(kRed);
    glPixelStorei(GL_PACK_ROW_LENGTH_NV, 3);
    glPixelStorei(GL_PACK_SKIP_ROWS_NV, 1);
    glPixelStorei(GL_PACK_SKIP_PIXELS_NV, 2);
    std::array<Pixel, 9> picture{};
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glReadnPixelsEXT(0, 0, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE,
                                                           sizeof picture - 1, picture.data()));
    glReadnPixelsEXT(0, 0, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, sizeof picture, picture.data());
    std::array<Pixel, 9> expected{};
    expected[5] = expected[8] = kRed;
    EXPECT_EQ(picture, expected);
}

}  // namespace
}  // namespace tessera::test
