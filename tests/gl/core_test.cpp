// Core ES 2.0: errors, queries, objects and their lifetimes, and state that reaches draws.
#include <algorithm>
#include <climits>
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

using Errors = GlTest;
using Queries = GlTest;
using Objects = GlTest;
using Uniforms = GlTest;
using Textures = GlTest;
using Framebuffers = GlTest;

TEST_F(Errors, TheFirstIsKeptUntilItIsRead) {
    glEnable(GL_TEXTURE_2D);
    glLineWidth(0);
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_F(Errors, ARefusedCallChangesNothing) {
    EXPECT_GL_ERROR(GL_INVALID_ENUM,
                    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ONE, GL_SRC_ALPHA_SATURATE));
    EXPECT_EQ(getInteger(GL_BLEND_SRC_RGB), GL_ONE);

    const GLuint texture = makeTexture(kGreen);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &kRed));
    EXPECT_EQ(sample(texture), kGreen);
}

TEST_F(Errors, SizesNearTheIntegerLimitDoNotOverflow) {
    makeTexture(kGreen, 4);
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glTexSubImage2D(GL_TEXTURE_2D, 0, 2, 2, INT_MAX, INT_MAX, GL_RGBA,
                                                      GL_UNSIGNED_BYTE, &kRed));
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, INT_MAX, INT_MIN, 4, 4);
    makeBuffer(GL_ARRAY_BUFFER, 16, nullptr);
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, LONG_MAX, LONG_MAX, &kRed));

    Pixel untouched = kBlue;
    glReadPixels(INT_MAX, INT_MAX, INT_MAX, INT_MAX, GL_RGBA, GL_UNSIGNED_BYTE, &untouched);
    EXPECT_EQ(untouched, kBlue);

    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 1, INT_MAX, INT_MAX);
    clearTo(kRed);
    EXPECT_EQ(readPixel(0, 0), kClear);
    EXPECT_EQ(readPixel(kSize - 1, kSize - 1), kRed);
}

TEST_F(Errors, StorageThatCannotBeHadLeavesTheContextUsable) {
    makeBuffer(GL_ARRAY_BUFFER, 16, nullptr);
    EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, LONG_MAX, nullptr, GL_STATIC_DRAW));
    GLint size = 0;
    glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    EXPECT_EQ(size, 16);

    makeTexture(GL_TEXTURE_3D_OES);
    EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glTexImage3DOES(GL_TEXTURE_3D_OES, 0, GL_RGBA, 2048, 2048, 2048, 0,
                                                      GL_RGBA, GL_UNSIGNED_BYTE, nullptr));
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(Queries, LimitsAreAsDocumented) {
    const std::pair<GLenum, GLint> limits[] = {
        {GL_MAX_TEXTURE_SIZE, 8192},
        {GL_MAX_VERTEX_ATTRIBS, 16},
        {GL_MAX_VARYING_VECTORS, 16},
        {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, 16},
        {GL_MAX_TEXTURE_IMAGE_UNITS, 16},
        {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 32},
        {GL_MAX_VERTEX_UNIFORM_VECTORS, 1024},
        {GL_MAX_FRAGMENT_UNIFORM_VECTORS, 1024},
        {GL_MAX_3D_TEXTURE_SIZE_OES, 2048},
        {GL_MAX_DRAW_BUFFERS_EXT, 4},
        {GL_MAX_SAMPLES_EXT, 4},
        {GL_SUBPIXEL_BITS, 8},
    };
    for (const auto& [pname, limit] : limits) EXPECT_EQ(getInteger(pname), limit) << pname;
}

TEST_F(Queries, ValuesAreConvertedToTheTypeAskedFor) {
    glLineWidth(2.6F);
    EXPECT_EQ(getInteger(GL_LINE_WIDTH), 3);
    EXPECT_EQ(getInteger(GL_DEPTH_CLEAR_VALUE), INT_MAX);
    EXPECT_EQ(getInteger(GL_STENCIL_WRITEMASK), -1);
    glPolygonOffset(1e30F, 0);
    EXPECT_EQ(getInteger(GL_POLYGON_OFFSET_FACTOR), INT_MAX);

    std::array<GLboolean, 4> viewport{};
    glGetBooleanv(GL_VIEWPORT, viewport.data());
    EXPECT_EQ(viewport, (std::array<GLboolean, 4>{GL_FALSE, GL_FALSE, GL_TRUE, GL_TRUE}));
}

TEST_F(Queries, TheVolumeUnpackStateOfEs3ReadsAsZeroButCannotBeSet) {
    for (const GLenum pname : {0x806D, 0x806E}) {
        EXPECT_GL_ERROR(GL_INVALID_ENUM, glPixelStorei(pname, 1));
        EXPECT_EQ(getInteger(pname), 0);
    }
}

TEST_F(Queries, TheAdviceOfEs3OnDrawSizesIsGiven) {
    for (const GLenum pname : {0x80E8, 0x80E9}) EXPECT_EQ(getInteger(pname), 1 << 20);
}

TEST_F(Queries, BitsFollowTheDrawFramebuffer) {
    EXPECT_EQ(getInteger(GL_DEPTH_BITS), 24);
    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB565);
    EXPECT_EQ(getInteger(GL_GREEN_BITS), 6);
    EXPECT_EQ(getInteger(GL_DEPTH_BITS), 0);
    EXPECT_EQ(getInteger(GL_IMPLEMENTATION_COLOR_READ_TYPE), GL_UNSIGNED_SHORT_5_6_5);
}

TEST_F(Objects, GeneratedNamesAvoidThoseThatTheProgramChose) {
    const std::array<GLuint, 3> chosen{2, 70000, UINT_MAX};
    for (const GLuint name : chosen) glBindTexture(GL_TEXTURE_2D, name);
    glDeleteTextures(1, chosen.data());
    glBindTexture(GL_TEXTURE_2D, chosen[0]);

    std::vector<GLuint> names(70010);
    glGenTextures(static_cast<GLsizei>(names.size()), names.data());
    EXPECT_FALSE(glIsTexture(names[0]));
    names.insert(names.end(), chosen.begin(), chosen.end());
    std::sort(names.begin(), names.end());
    EXPECT_EQ(std::adjacent_find(names.begin(), names.end()), names.end());
    EXPECT_NE(names[0], 0U);
}

TEST_F(Objects, AProgramAndItsShadersLiveWhileItIsInUse) {
    const GLuint program = useColor(kGreen);
    GLuint shader = 0;
    glGetAttachedShaders(program, 1, nullptr, &shader);
    glDeleteShader(shader);
    glDeleteProgram(program);
    EXPECT_TRUE(glIsProgram(program));
    EXPECT_TRUE(glIsShader(shader));
    EXPECT_EQ(drawAndRead(), kGreen);

    glUseProgram(0);
    EXPECT_FALSE(glIsProgram(program));
    EXPECT_FALSE(glIsShader(shader));
}

TEST_F(Objects, AFailedRelinkLeavesTheProgramInUseDrawing) {
    const GLuint program = useColor(kGreen);
    GLuint shader = 0;
    glGetAttachedShaders(program, 1, nullptr, &shader);
    glDetachShader(program, shader);
    glLinkProgram(program);
    EXPECT_EQ(drawAndRead(), kGreen);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUseProgram(program));
}

TEST_F(Objects, ARelinkResetsUniformsAndTakesEffectAtOnce) {
    const GLuint program = useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
    glLinkProgram(program);
    EXPECT_EQ(drawAndRead(), kClear);
}

TEST_F(Objects, SourceLengthsMayCountTheFinalNul) {
    const GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    const std::array<const char*, 2> pieces{"void ma", "in() {} and what the length leaves out"};
    const std::array<GLint, 2> lengths{8, 7};
    glShaderSource(shader, 2, pieces.data(), lengths.data());
    std::array<char, 32> source{};
    glGetShaderSource(shader, source.size(), nullptr, source.data());
    EXPECT_STREQ(source.data(), "void main() {}");
}

TEST_F(Objects, ChangingWhatADrawUsedDoesNotChangeTheDraw) {
    const GLuint program = useTextureShader();
    const GLuint texture = makeTexture(kGreen);
    const GLuint buffer = makeBuffer(GL_ARRAY_BUFFER, sizeof kQuad, kQuad.data());
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kRed);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof kQuad, std::array<float, 8>{}.data());
    glDeleteTextures(1, &texture);
    glDeleteBuffers(1, &buffer);
    glUseProgram(0);
    glDeleteProgram(program);
    EXPECT_EQ(readPixel(kMiddle, kMiddle), kGreen);
}

TEST_F(Uniforms, EachProgramKeepsItsOwnValues) {
    const GLuint red = useColor(kRed);
    const GLuint green = useColor(kGreen);
    for (int round = 0; round < 2; ++round) {
        glUseProgram(red);
        EXPECT_EQ(drawAndRead(), kRed);
        glUseProgram(green);
        EXPECT_EQ(drawAndRead(), kGreen);
    }
}

TEST_F(Uniforms, ArraysAreSetFromAnyElementAndStopAtTheirEnd) {
    const GLuint program = useShader(
        {"gl_FragColor = vec4(a[0], a[1], a[2], after);", "uniform float a[3]; uniform float after;"});
    EXPECT_EQ(glGetUniformLocation(program, "a"), glGetUniformLocation(program, "a[0]"));
    for (const char* name : {"a[3]", "a[]", "a[-1]", "a[1]x", "a[", "after[0]", "a[4294967297]"}) {
        EXPECT_EQ(glGetUniformLocation(program, name), -1) << name;
    }
    const std::array<float, 4> ones{1, 1, 1, 1};
    glUniform1fv(glGetUniformLocation(program, "a[1]"), 4, ones.data());
    EXPECT_EQ(drawAndRead(), (Pixel{0, 255, 255, 0}));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glUniform1fv(glGetUniformLocation(program, "after"), 2, ones.data()));
}

TEST_F(Uniforms, BooleansTakeAnyNonZeroValueAsTrue) {
    const GLuint program = useShader({"gl_FragColor = vec4(b);", "uniform bvec4 b;"});
    glUniform4f(0, -0.0F, 0.25F, 0, -3);
    EXPECT_EQ(drawAndRead(), kGreen);
    glUniform4i(0, INT_MIN, 0, 0, 2);
    std::array<GLint, 4> values{};
    glGetUniformiv(program, 0, values.data());
    EXPECT_EQ(values, (std::array{1, 0, 0, 1}));
}

TEST_F(Uniforms, SamplersOfTwoTypesCannotShareAUnit) {
    const GLuint program = useShader({"gl_FragColor = texture2D(plane, uv) + textureCube(cube, uv.xyy);",
                                      "uniform sampler2D plane; uniform samplerCube cube;"});
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
    const GLint cube = glGetUniformLocation(program, "cube");
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glUniform1i(cube, 32));
    glUniform1i(cube, 31);
    makeTexture(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(Textures, CompletenessFollowsLevelsAndFilters) {
    const GLuint texture = makeTexture(kGreen, 2);
    EXPECT_EQ(sample(texture), kGreen);
    setFilters(GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST);
    EXPECT_EQ(drawAndRead(), kBlack);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    EXPECT_EQ(drawAndRead(), kBlack);
    fillLevel(1, 1, kRed);
    EXPECT_EQ(drawAndRead(), kGreen);
    glDeleteTextures(1, &texture);
    EXPECT_EQ(drawAndRead(), kBlack);
}

TEST_F(Textures, ACopyTakesOnlyChannelsThatTheFramebufferHas) {
    clearTo({200, 100, 50, 25});
    const GLuint texture = makeTexture();
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 0, 0, 4, 4, 0);
    EXPECT_EQ(sample(texture), (Pixel{200, 200, 200, 25}));

    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB565);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 0, 0, 4, 4, 0));
}

TEST_F(Textures, ACopyFromPartlyOutsideKeepsItsPlace) {
    clearTo(kRed);
    const GLuint texture = makeTexture(kBlue, kSize);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 2, 2, -3, -3, 8, 8);
    sample(texture);
    EXPECT_EQ(readPixel(4, 4), kBlue);
    EXPECT_EQ(readPixel(5, 5), kRed);
    EXPECT_EQ(readPixel(9, 9), kRed);
    EXPECT_EQ(readPixel(10, 10), kBlue);
}

TEST_F(Framebuffers, StatusFollowsChangesToWhatIsAttached) {
    makeFramebuffer();
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT});
    EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(GL_COLOR_BUFFER_BIT));
    const GLuint texture = makeTexture();
    attachTexture(texture);
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT});
    fillLevel(0, 4, kRed);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS});
    fillLevel(0, kSize, kGreen);
    EXPECT_EQ(readPixel(0, 0), kGreen);
    glDeleteTextures(1, &texture);
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_COMPLETE});
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, 1, 1, 0));
}

TEST_F(Framebuffers, OneThatIsNotBoundKeepsADeletedTexture) {
    const GLuint framebuffer = makeFramebuffer();
    const GLuint texture = makeTexture(kGreen);
    attachTexture(texture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &texture);
    makeTexture(kRed);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    EXPECT_EQ(readPixel(0, 0), kGreen);
}

TEST_F(Framebuffers, DepthAndStencilMayBeSeparateImages) {
    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    attachRenderbuffer(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8);
    glClearDepthf(0.5F);
    glClearStencil(3);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 4, 0xff);
    glStencilOp(GL_INCR, GL_KEEP, GL_KEEP);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(-0.5F), kClear);
    EXPECT_EQ(drawAndRead(0.5F), kClear);
    EXPECT_EQ(drawAndRead(-0.5F), kGreen);
}

TEST_F(Framebuffers, AReadFromPartlyOutsideLeavesTheRestAlone) {
    clearTo(kRed);
    std::array<Pixel, 4> pixels{kBlue, kBlue, kBlue, kBlue};
    glReadPixels(-1, -1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    EXPECT_EQ(pixels, (std::array{kBlue, kBlue, kBlue, kRed}));
}

class Attributes : public GlTest {
protected:
    Attributes() {
        const GLuint program = useProgram(R"(
            attribute vec4 position, color;
            varying vec4 shade;
            void main() { shade = color; gl_Position = position; })",
                                          "varying lowp vec4 shade; void main() { gl_FragColor = shade; }");
        color_ = glGetAttribLocation(program, "color");
    }

    GLuint bindColors(Pixel color) const {
        const GLuint buffer = makeBuffer(GL_ARRAY_BUFFER, 16, std::array{color, color, color, color}.data());
        glVertexAttribPointer(color_, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
        glEnableVertexAttribArray(color_);
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        return buffer;
    }

    GLuint color_;
};

TEST_F(Attributes, AConstantSetUnderAnArrayShowsWhenTheArrayIsDisabled) {
    bindColors(kRed);
    EXPECT_EQ(drawAndRead(), kRed);
    glVertexAttrib2f(color_, 0, 1);
    EXPECT_EQ(drawAndRead(), kRed);
    glDisableVertexAttribArray(color_);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(Attributes, NewStorageIsSeenWithoutSettingThePointerAgain) {
    const GLuint buffer = bindColors(kRed);
    EXPECT_EQ(drawAndRead(), kRed);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 16, std::array{kBlue, kBlue, kBlue, kBlue}.data(), GL_STREAM_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    EXPECT_EQ(drawAndRead(), kBlue);
}

TEST_F(Attributes, AnArrayWithNothingBehindItReadsAsTheConstant) {
    glVertexAttrib3f(color_, 0, 1, 0);
    glEnableVertexAttribArray(color_);
    EXPECT_EQ(drawAndRead(), kGreen);

    const GLuint buffer = makeBuffer(GL_ARRAY_BUFFER, 64, nullptr);
    glVertexAttribPointer(color_, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, reinterpret_cast<void*>(16));
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    EXPECT_EQ(drawAndRead(), kClear);
    glDeleteBuffers(1, &buffer);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(Attributes, NullIndicesAreRefused) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, nullptr));
}

}  // namespace
}  // namespace tessera::test
