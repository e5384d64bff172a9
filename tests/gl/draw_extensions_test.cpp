// The extensions for geometry, shaders and occlusion queries.
#include <cstring>
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

// Draws green, with attribute 0 enabled.
class Geometry : public GlTest {
protected:
    Geometry() {
        useColor(kGreen);
        glEnableVertexAttribArray(0);
    }

    static GLuint bindPositions(const void* data) {
        const GLuint buffer = makeBuffer(GL_ARRAY_BUFFER, sizeof kQuad, data);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
        return buffer;
    }

    static Pixel drawStrip() {
        clearTo(kBlack);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        return readPixel(kMiddle, kMiddle);
    }
};

TEST_F(Geometry, VertexArrayObjectsHoldArraysAndKeepDeletedBuffers) {
    GLuint array = 0;
    glGenVertexArraysOES(1, &array);
    EXPECT_FALSE(glIsVertexArrayOES(array));
    glBindVertexArrayOES(array);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, kQuad.data()));
    const GLuint buffer = bindPositions(kQuad.data());
    glEnableVertexAttribArray(0);
    const GLuint indices = makeBuffer(GL_ELEMENT_ARRAY_BUFFER, 4, nullptr);

    glBindVertexArrayOES(0);
    glDeleteBuffers(1, &buffer);
    EXPECT_EQ(getInteger(GL_ELEMENT_ARRAY_BUFFER_BINDING), 0);
    EXPECT_EQ(drawStrip(), kBlack);
    glBindVertexArrayOES(array);
    EXPECT_EQ(getInteger(GL_ELEMENT_ARRAY_BUFFER_BINDING), static_cast<GLint>(indices));
    EXPECT_EQ(drawStrip(), kGreen);

    glDeleteVertexArraysOES(1, &array);
    EXPECT_EQ(drawStrip(), kBlack);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindVertexArrayOES(array));
}

TEST_F(Geometry, IndicesMayHave32Bits) {
    constexpr GLuint kFirst = 70000;
    std::vector<float> positions(size_t{2} * kFirst);
    positions.insert(positions.end(), kQuad.begin(), kQuad.end());
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, positions.data());
    const std::array indices{kFirst, kFirst + 1, kFirst + 2, kFirst + 3};
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_INT, indices.data());
    EXPECT_EQ(readPixel(kMiddle, kMiddle), kGreen);
}

TEST_F(Geometry, AttributesMayBeHalfFloatsUnderEitherToken) {
    constexpr uint16_t kHalf = 0x3800;
    constexpr uint16_t kMinusOne = 0xbc00;
    const std::array positions{kMinusOne, kMinusOne, kHalf, kMinusOne, kMinusOne, kHalf, kHalf, kHalf};
    for (const GLenum type : {GL_HALF_FLOAT_OES, 0x140B}) {
        glVertexAttribPointer(0, 2, type, GL_FALSE, 0, positions.data());
        drawStrip();
        EXPECT_EQ(readPixel(11, 11), kGreen);
        EXPECT_EQ(readPixel(12, 11), kBlack);
    }
}

TEST_F(Geometry, AMappedBufferIsWrittenButNotDrawnFrom) {
    bindPositions(nullptr);
    void* mapped = glMapBufferOES(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES);
    void* queried = nullptr;
    glGetBufferPointervOES(GL_ARRAY_BUFFER, GL_BUFFER_MAP_POINTER_OES, &queried);
    EXPECT_EQ(queried, mapped);
    std::memcpy(mapped, kQuad.data(), sizeof kQuad);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_TRIANGLE_STRIP, 0, 4));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glMapBufferOES(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES));
    EXPECT_TRUE(glUnmapBufferOES(GL_ARRAY_BUFFER));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUnmapBufferOES(GL_ARRAY_BUFFER));
    EXPECT_EQ(drawStrip(), kGreen);
}

TEST_F(Geometry, WritingAMappedRangeSparesEarlierDraws) {
    const GLbitfield ways[] = {0, GL_MAP_INVALIDATE_RANGE_BIT_EXT, GL_MAP_INVALIDATE_BUFFER_BIT_EXT};
    for (const GLbitfield way : ways) {
        bindPositions(kQuad.data());
        clearTo(kBlack);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        std::memset(glMapBufferRangeEXT(GL_ARRAY_BUFFER, 0, sizeof kQuad, GL_MAP_WRITE_BIT_EXT | way), 0,
                    sizeof kQuad);
        glUnmapBufferOES(GL_ARRAY_BUFFER);
        EXPECT_EQ(readPixel(kMiddle, kMiddle), kGreen);
        EXPECT_EQ(drawStrip(), kBlack);
    }
}

TEST_F(Geometry, AMappedRangeIsReadAndFlushedWithinItsBounds) {
    bindPositions(kQuad.data());
    const void* mapped = glMapBufferRangeEXT(GL_ARRAY_BUFFER, 8, 8, GL_MAP_READ_BIT_EXT);
    EXPECT_EQ(*static_cast<const float*>(mapped), kQuad[2]);
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glFlushMappedBufferRangeEXT(GL_ARRAY_BUFFER, 0, 8));
    glUnmapBufferOES(GL_ARRAY_BUFFER);

    EXPECT_GL_ERROR(GL_INVALID_VALUE,
                    glMapBufferRangeEXT(GL_ARRAY_BUFFER, 8, sizeof kQuad, GL_MAP_READ_BIT_EXT));
    EXPECT_GL_ERROR(
        GL_INVALID_OPERATION,
        glMapBufferRangeEXT(GL_ARRAY_BUFFER, 0, 8, GL_MAP_READ_BIT_EXT | GL_MAP_UNSYNCHRONIZED_BIT_EXT));
    glMapBufferRangeEXT(GL_ARRAY_BUFFER, 8, 8, GL_MAP_WRITE_BIT_EXT | GL_MAP_FLUSH_EXPLICIT_BIT_EXT);
    EXPECT_GL_ERROR(GL_NO_ERROR, glFlushMappedBufferRangeEXT(GL_ARRAY_BUFFER, 4, 4));
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glFlushMappedBufferRangeEXT(GL_ARRAY_BUFFER, 4, 8));
}

TEST_F(Geometry, InstancesAdvanceArraysByTheirDivisors) {
    const GLuint program = useProgram(R"(
        attribute vec2 position;
        attribute float column;
        attribute vec4 color;
        varying vec4 shade;
        void main() { shade = color; gl_Position = vec4(position.x * 0.25 + column, position.y, 0, 1); })",
                                      "varying lowp vec4 shade; void main() { gl_FragColor = shade; }");
    const GLuint column = glGetAttribLocation(program, "column");
    const GLuint color = glGetAttribLocation(program, "color");
    const std::array columns{-0.75F, -0.25F, 0.25F, 0.75F};
    const std::array colors{kRed, kBlue};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, kQuad.data());
    glVertexAttribPointer(column, 1, GL_FLOAT, GL_FALSE, 0, columns.data());
    glVertexAttribPointer(color, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, colors.data());
    glEnableVertexAttribArray(column);
    glEnableVertexAttribArray(color);
    glVertexAttribDivisorEXT(column, 1);
    glVertexAttribDivisorANGLE(color, 2);
    const auto takeColumns = [] {
        const std::array pixels{readPixel(2, 2), readPixel(6, 2), readPixel(10, 2), readPixel(14, 2)};
        clearTo(kClear);
        return pixels;
    };

    glDrawArraysInstancedEXT(GL_TRIANGLE_STRIP, 0, 4, 4);
    EXPECT_EQ(takeColumns(), (std::array{kRed, kRed, kBlue, kBlue}));
    glDrawElementsInstancedANGLE(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE,
                                 std::array<uint8_t, 4>{0, 1, 2, 3}.data(), 3);
    EXPECT_EQ(takeColumns(), (std::array{kRed, kRed, kBlue, kClear}));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    EXPECT_EQ(takeColumns(), (std::array{kRed, kClear, kClear, kClear}));
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glDrawArraysInstancedANGLE(GL_POINTS, 0, 1, -1));
}

TEST_F(Geometry, OnlyAnglesInstancedDrawsNeedAnActiveArrayWithoutADivisor) {
    useProgram("attribute vec4 position; void main() { gl_Position = position; gl_PointSize = 4.0; }",
               "void main() { gl_FragColor = vec4(1); }");
    const std::array<float, 2> centre{};
    for (const GLuint location : {0, 1}) {
        glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 0, centre.data());
        glEnableVertexAttribArray(location);
    }
    glVertexAttribDivisorANGLE(0, 1);
    const uint8_t index = 0;
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArraysInstancedANGLE(GL_POINTS, 0, 1, 1));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glDrawElementsInstancedANGLE(GL_POINTS, 1, GL_UNSIGNED_BYTE, &index, 1));
    EXPECT_EQ(readPixel(kMiddle, kMiddle), kClear);
    glDrawElementsInstancedEXT(GL_POINTS, 1, GL_UNSIGNED_BYTE, &index, 1);
    EXPECT_EQ(readPixel(kMiddle, kMiddle), kWhite);
}

using Shaders = GlTest;

TEST_F(Shaders, DerivativesAreDifferencesBetweenPixels) {
    useShader({"gl_FragColor = vec4(dFdx(uv.x), dFdy(uv.y) * 2.0, fwidth(uv.x - uv.y) * 2.0, dFdx(uv.y));",
               "", "GL_OES_standard_derivatives"});
    drawQuad();
    EXPECT_PIXEL_NEAR(3, 4, {16, 32, 64, 0});
    glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES, GL_NICEST);
    EXPECT_EQ(getInteger(GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES), GL_NICEST);
}

TEST_F(Shaders, FragmentsChooseALevelByNumberOrByGradients) {
    makeTexture(kRed, 4);
    fillLevel(1, 2, kGreen);
    fillLevel(2, 1, kBlue);
    setFilters(GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST);
    const auto lookUp = [](const std::string& call) {
        useShader({"gl_FragColor = " + call + ";", "uniform sampler2D image;", "GL_EXT_shader_texture_lod"});
        return drawAndRead();
    };
    EXPECT_EQ(lookUp("texture2DLodEXT(image, uv, 1.0)"), kGreen);
    EXPECT_EQ(lookUp("texture2DGradEXT(image, uv, vec2(1, 0), vec2(0, 1))"), kBlue);
    EXPECT_EQ(lookUp("texture2DProjGradEXT(image, vec3(uv, 2), vec2(0.1, 0), vec2(0))"), kRed);
}

TEST_F(Shaders, AWrittenDepthIsWhatIsTestedAndStored) {
    glClearDepthf(0.5F);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    useShader({"gl_FragColor = vec4(1); gl_FragDepthEXT = uv.x;", "", "GL_EXT_frag_depth"});
    drawQuad(0.9F);
    useColor(kGreen);
    drawQuad(-0.5F);
    EXPECT_EQ(readPixel(2, 0), kWhite);
    EXPECT_EQ(readPixel(6, 0), kGreen);
}

TEST_F(Shaders, AShadowSamplerComparesDepths) {
    makeTexture();
    const uint16_t depth = 0x8000;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 1, 1, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT,
                 &depth);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE_EXT, GL_COMPARE_REF_TO_TEXTURE_EXT);
    useShader({"gl_FragColor = vec4(shadow2DEXT(shadows, uv.xyx));", "uniform lowp sampler2DShadow shadows;",
               "GL_EXT_shadow_samplers"});
    drawQuad();
    EXPECT_EQ(readPixel(7, 0), kWhite);
    EXPECT_EQ(readPixel(8, 0), kClear);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC_EXT, GL_GREATER);
    EXPECT_EQ(drawAndRead(), kWhite);
}

TEST_F(Shaders, FramebufferFetchSeesEachEarlierDraw) {
    clearTo({10, 20, 30, 40});
    useShader({"gl_FragColor = gl_LastFragData[0].gbar * 2.0;", "", "GL_EXT_shader_framebuffer_fetch"});
    drawQuad();
    EXPECT_EQ(drawAndRead(), (Pixel{120, 160, 40, 80}));
}

class Occlusion : public GlTest {
protected:
    Occlusion() { glGenQueriesEXT(2, queries_.data()); }

    static GLuint resultOf(GLuint query, GLenum pname = GL_QUERY_RESULT_EXT) {
        GLuint result = 2;
        glGetQueryObjectuivEXT(query, pname, &result);
        return result;
    }

    std::array<GLuint, 2> queries_{};
};

TEST_F(Occlusion, OnlySamplesThatPassCount) {
    useColor(kGreen);
    glEnable(GL_DEPTH_TEST);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_TRUE);
    glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_EXT, queries_[0]);
    glClearDepthf(0.5F);
    glClear(GL_DEPTH_BUFFER_BIT);
    drawQuad(0.5F);
    glEndQueryEXT(GL_ANY_SAMPLES_PASSED_EXT);
    glDepthMask(GL_FALSE);
    glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_CONSERVATIVE_EXT, queries_[1]);
    drawQuad(-0.5F);
    glEndQueryEXT(GL_ANY_SAMPLES_PASSED_CONSERVATIVE_EXT);

    while (!resultOf(queries_[1], GL_QUERY_RESULT_AVAILABLE_EXT)) {
    }
    EXPECT_EQ(resultOf(queries_[0]), 0U);
    EXPECT_EQ(resultOf(queries_[1]), 1U);

    glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_CONSERVATIVE_EXT, queries_[1]);
    glEndQueryEXT(GL_ANY_SAMPLES_PASSED_CONSERVATIVE_EXT);
    EXPECT_EQ(resultOf(queries_[1]), 0U);
}

TEST_F(Occlusion, OneQueryIsActiveAtATime) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_EXT, 0));
    glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_EXT, queries_[0]);
    GLint current = 0;
    glGetQueryivEXT(GL_ANY_SAMPLES_PASSED_EXT, GL_CURRENT_QUERY_EXT, &current);
    EXPECT_EQ(current, static_cast<GLint>(queries_[0]));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glBeginQueryEXT(GL_ANY_SAMPLES_PASSED_CONSERVATIVE_EXT, queries_[1]));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, resultOf(queries_[0]));
    glDeleteQueriesEXT(1, queries_.data());
    EXPECT_FALSE(glIsQueryEXT(queries_[0]));
    glEndQueryEXT(GL_ANY_SAMPLES_PASSED_EXT);
}

}  // namespace
}  // namespace tessera::test
