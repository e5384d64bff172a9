// GL among its surroundings: no context, shared contexts, EGL objects, floating-point modes and debugging.
#include <cfenv>
#include <climits>
#include <limits>
#include <thread>
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

using Guest = GlTest;
using Sharing = GlTest;
using Surfaceless = GlTest;
using EglSync = GlTest;
using Robustness = GlTest;

TEST_F(Guest, CallsWithNoContextDoNothing) {
    context_.release();
    GLuint name = 7;
    glGenTextures(1, &name);
    glEnable(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    EXPECT_EQ(name, 7U);
    EXPECT_EQ(glGetString(GL_VERSION), nullptr);
    EXPECT_EQ(glGetUniformLocation(1, "x"), -1);
    context_.makeCurrent();
}

TEST_F(Guest, FloatArgumentsAndQueriesRaiseNoFloatingPointException) {
    constexpr float kNan = std::numeric_limits<float>::signaling_NaN();
    const GLuint program = useColor(kGreen);
    makeTexture(kRed);
    std::array<GLint, 4> integers{};
    std::array<GLfloat, 4> floats{};

    std::feclearexcept(FE_ALL_EXCEPT);
    glDepthRangef(kNan, kNan);
    glClearDepthf(kNan);
    glSampleCoverage(kNan, GL_FALSE);
    glPolygonOffset(kNan, kNan);
    glBlendColor(kNan, 0.1F, 1e30F, 0);
    glLineWidth(kNan);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, kNan);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, kNan);
    glVertexAttrib1f(1, kNan);
    glUniform4f(0, kNan, 0.3F, 0, 0);
    glGetUniformiv(program, 0, integers.data());
    glGetIntegerv(GL_BLEND_COLOR, integers.data());
    glGetFloatv(GL_STENCIL_WRITEMASK, floats.data());
    glGetVertexAttribiv(1, GL_CURRENT_VERTEX_ATTRIB, integers.data());
    drawQuad();
    glFinish();
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_VALUE});
}

TEST_F(Guest, EveryAdvertisedNameHasAFunction) {
    EXPECT_EQ(eglGetProcAddress("glVertexAttribDivisorEXT"), eglGetProcAddress("glVertexAttribDivisorANGLE"));
    for (const char* name : {"glActiveTexture", "glViewport", "glTexStorage3DEXT"}) {
        EXPECT_NE(eglGetProcAddress(name), nullptr) << name;
    }
    for (const char* name : {"gl", "glBegin", "glTexStorage1DEXT", "glZ"}) {
        EXPECT_EQ(eglGetProcAddress(name), nullptr) << name;
    }
}

TEST_F(Sharing, AChangeInOneContextReachesDrawsInAnother) {
    const GLuint texture = makeTexture(kRed);
    EXPECT_EQ(sample(texture), kRed);
    {
        const TestContext other({.shareWith = context_.context()});
        glBindTexture(GL_TEXTURE_2D, texture);
        fillLevel(0, 2, kGreen);
        glDeleteTextures(1, &texture);
    }
    context_.makeCurrent();
    EXPECT_FALSE(glIsTexture(texture));
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(Sharing, ContainersAreNotShared) {
    const GLuint framebuffer = makeFramebuffer();
    const TestContext other({.shareWith = context_.context()});
    EXPECT_FALSE(glIsFramebuffer(framebuffer));
    context_.makeCurrent();
}

TEST_F(Sharing, ADestroyedContextStopsUsingItsProgram) {
    GLuint program = 0;
    {
        const TestContext other({.shareWith = context_.context()});
        program = useColor(kRed);
        glDeleteProgram(program);
    }
    context_.makeCurrent();
    EXPECT_FALSE(glIsProgram(program));
}

TEST_F(Sharing, ThreadsCreateUseAndDeleteObjectsAtOnce) {
    const GLuint program = useTextureShader();
    std::vector<std::thread> threads;
    for (uint8_t shade = 1; shade <= 4; ++shade) {
        threads.emplace_back([&, shade] {
            const TestContext own({.width = kSize, .height = kSize, .shareWith = context_.context()});
            glUseProgram(program);
            for (uint8_t round = 0; round < 50; ++round) {
                const Pixel color{shade, round, 0, 255};
                const GLuint texture = makeTexture(color);
                EXPECT_EQ(drawAndRead(), color);
                glDeleteTextures(1, &texture);
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
}

TEST_F(Surfaceless, OnlyFramebufferObjectsCanBeDrawnTo) {
    ASSERT_TRUE(eglMakeCurrent(context_.display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context_.context()));
    EXPECT_EQ(framebufferStatus(), GLenum{GL_FRAMEBUFFER_UNDEFINED_OES});
    EXPECT_EQ(getInteger(GL_DRAW_BUFFER0_EXT), GL_NONE);
    EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(GL_COLOR_BUFFER_BIT));
    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
}

TEST_F(EglSync, AFenceHandsRenderingToAnotherThread) {
    makeFramebuffer();
    const GLuint texture = makeTexture(kRed, kSize);
    attachTexture(texture);
    useColor(kGreen);
    drawQuad();
    EGLSyncKHR fence = eglCreateSyncKHR(context_.display(), EGL_SYNC_FENCE_KHR, nullptr);
    glFlush();
    std::thread([&] {
        const TestContext own({.width = kSize, .height = kSize, .shareWith = context_.context()});
        EXPECT_EQ(eglClientWaitSyncKHR(own.display(), fence, 0, EGL_FOREVER_KHR),
                  EGL_CONDITION_SATISFIED_KHR);
        EXPECT_EQ(sample(texture), kGreen);
    }).join();
    eglDestroySyncKHR(context_.display(), fence);
}

class EglImage : public GlTest {
protected:
    EGLImageKHR imageOf(GLuint texture) const {
        return eglCreateImageKHR(context_.display(), context_.context(), EGL_GL_TEXTURE_2D_KHR,
                                 reinterpret_cast<EGLClientBuffer>(uintptr_t{texture}), nullptr);
    }
    ~EglImage() override { eglDestroyImageKHR(context_.display(), image_); }

    const GLuint source_ = makeTexture(kRed, kSize);
    EGLImageKHR image_ = imageOf(source_);
};

TEST_F(EglImage, SiblingsSharePixelsUntilOneIsRespecified) {
    const GLuint sibling = makeTexture();
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image_);
    EXPECT_EQ(sample(sibling), kRed);
    EXPECT_EQ(imageOf(sibling), EGL_NO_IMAGE_KHR);

    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4);
    glEGLImageTargetRenderbufferStorageOES(GL_RENDERBUFFER, image_);
    clearTo(kGreen);
    EXPECT_EQ(sample(source_), kGreen);

    fillLevel(0, kSize, kBlue);
    EXPECT_EQ(sample(sibling), kGreen);
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, this));
}

TEST_F(EglImage, ATargetThatGainsLevelsKeepsACopyOfThePixels) {
    const GLuint filled = makeTexture();
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image_);
    fillLevel(1, kSize / 2, kBlue);
    const GLuint generated = makeTexture();
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image_);
    glGenerateMipmap(GL_TEXTURE_2D);

    makeFramebuffer();
    attachTexture(source_);
    clearTo(kGreen);
    EXPECT_EQ(sample(filled), kRed);
    EXPECT_EQ(sample(generated), kRed);
}

TEST_F(EglImage, AnExternalTextureSamplesItAndHasFewParameters) {
    useShader({"gl_FragColor = texture2D(image, uv);", "uniform samplerExternalOES image;",
               "GL_OES_EGL_image_external"});
    const GLuint external = makeTexture(GL_TEXTURE_EXTERNAL_OES);
    EXPECT_EQ(drawAndRead(), kBlack);
    glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image_);
    EXPECT_EQ(drawAndRead(), kRed);

    EXPECT_EQ(getInteger(GL_TEXTURE_BINDING_EXTERNAL_OES), static_cast<GLint>(external));
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_WRAP_S, GL_REPEAT));
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glGenerateMipmap(GL_TEXTURE_EXTERNAL_OES));
    EXPECT_GL_ERROR(GL_INVALID_ENUM, fillLevel(0, 1, kRed, GL_TEXTURE_EXTERNAL_OES));
}

TEST_F(Robustness, SizedReadsRefuseABufferThatIsTooSmall) {
    clearTo(kRed);
    std::array<Pixel, 4> pixels{};
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glReadnPixelsEXT(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, 15, pixels.data()));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glReadnPixelsEXT(0, 0, INT_MAX, INT_MAX, GL_RGBA, GL_UNSIGNED_BYTE, 16, pixels.data()));
    EXPECT_EQ(pixels[0], kClear);
    glReadnPixelsEXT(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, 16, pixels.data());
    EXPECT_EQ(pixels[3], kRed);

    const GLuint program = useColor({1, 2, 3, 4});
    std::array<GLint, 4> integers{};
    std::array<GLfloat, 4> floats{};
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetnUniformfvEXT(program, 0, 15, floats.data()));
    glGetnUniformivEXT(program, 0, 16, integers.data());
    EXPECT_EQ(integers, (std::array{1, 2, 3, 4}));
}

TEST_F(Robustness, FetchesOutsideABufferLeaveTheContextAlive) {
    const TestContext robust({.attributes = {EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE}});
    EXPECT_EQ(getInteger(GL_CONTEXT_ROBUST_ACCESS_EXT), GL_TRUE);
    useColor(kGreen);
    makeBuffer(GL_ARRAY_BUFFER, sizeof kQuad, kQuad.data());
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, INT_MAX, reinterpret_cast<void*>(LONG_MAX));
    glDrawArrays(GL_TRIANGLES, INT_MAX - 2, 3);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    const std::array<GLuint, 6> indices{0, 1, 2, UINT_MAX, 1000, 1U << 30};
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, indices.data());
    EXPECT_EQ(readPixel(1, 1), kGreen);
    EXPECT_EQ(glGetGraphicsResetStatusEXT(), GLenum{GL_NO_ERROR});
    context_.makeCurrent();
}

class Debug : public GlTest {
protected:
    using Texts = std::vector<std::string>;

    Debug() { glEnable(GL_DEBUG_OUTPUT_KHR); }

    static void insert(GLuint id, const char* text, GLenum severity = GL_DEBUG_SEVERITY_HIGH_KHR) {
        glDebugMessageInsertKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, GL_DEBUG_TYPE_OTHER_KHR, id, severity, -1,
                                text);
    }

    static Texts takeLog() {
        Texts texts;
        std::array<char, 4096> text{};
        while (glGetDebugMessageLogKHR(1, text.size(), nullptr, nullptr, nullptr, nullptr, nullptr,
                                       text.data())) {
            texts.emplace_back(text.data());
        }
        return texts;
    }
};

TEST_F(Debug, AnErrorNamesTheCallTheArgumentAndTheCause) {
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glViewport(0, 0, -2, 1));
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform2f(0, 1, 1));
    EXPECT_EQ(takeLog(),
              (Texts{"glViewport: width is negative (-2).", "glUniform2f: no program is in use."}));
}

TEST_F(Debug, TheCallbackMayCallGl) {
    const auto callback = [](GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar*, const void* calls) {
        if (type == GL_DEBUG_TYPE_ERROR_KHR && !glIsTexture(1))
            ++*static_cast<int*>(const_cast<void*>(calls));
    };
    int calls = 0;
    glDebugMessageCallbackKHR(callback, &calls);
    EXPECT_GL_ERROR(GL_INVALID_ENUM, glGenerateMipmap(0));
    glCompileShader(glCreateShader(GL_VERTEX_SHADER));
    const GLuint program = glCreateProgram();
    glLinkProgram(program);
    EXPECT_GE(calls, 2);
    EXPECT_EQ(getInteger(GL_DEBUG_LOGGED_MESSAGES_KHR), 0);

    void* parameter = nullptr;
    glGetPointervKHR(GL_DEBUG_CALLBACK_USER_PARAM_KHR, &parameter);
    EXPECT_EQ(parameter, &calls);
    glDebugMessageCallbackKHR(nullptr, nullptr);
}

TEST_F(Debug, AGroupScopesItsFilters) {
    const GLuint muted = 5;
    insert(1, "low is off at first", GL_DEBUG_SEVERITY_LOW_KHR);
    glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 1, 5, "group and more");
    glDebugMessageControlKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, GL_DEBUG_TYPE_OTHER_KHR, GL_DONT_CARE, 1,
                             &muted, GL_FALSE);
    insert(muted, "muted");
    insert(6, "heard");
    glPopDebugGroupKHR();
    insert(muted, "heard again");
    EXPECT_EQ(takeLog(), (Texts{"group", "heard", "group", "heard again"}));
    EXPECT_GL_ERROR(GL_STACK_UNDERFLOW_KHR, glPopDebugGroupKHR());
}

TEST_F(Debug, TheLogAndTheGroupStackAreBounded) {
    for (int depth = 1; depth < getInteger(GL_MAX_DEBUG_GROUP_STACK_DEPTH_KHR); ++depth) {
        glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, "deeper");
        insert(0, "more");
    }
    EXPECT_GL_ERROR(GL_STACK_OVERFLOW_KHR,
                    glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, "too deep"));
    EXPECT_EQ(getInteger(GL_DEBUG_LOGGED_MESSAGES_KHR), getInteger(GL_MAX_DEBUG_LOGGED_MESSAGES_KHR));
    EXPECT_EQ(getInteger(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_KHR), 7);
}

TEST_F(Debug, ObjectsKeepLabels) {
    const GLuint texture = makeTexture();
    glObjectLabelKHR(GL_TEXTURE, texture, -1, "bricks");
    std::array<char, 4> start{};
    GLsizei length = 0;
    glGetObjectLabelKHR(GL_TEXTURE, texture, start.size(), &length, start.data());
    EXPECT_STREQ(start.data(), "bri");
    glGetObjectLabelKHR(GL_TEXTURE, texture, 0, &length, nullptr);
    EXPECT_EQ(length, 6);
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glObjectLabelKHR(GL_SHADER_KHR, glCreateProgram(), -1, "not a shader"));
}

TEST_F(Debug, MarkersJoinTheStream) {
    glPushGroupMarkerEXT(0, "frame");
    glInsertEventMarkerEXT(3, "skyline");
    glPopGroupMarkerEXT();
    glPopGroupMarkerEXT();  // With no group open, this is ignored.
    EXPECT_EQ(takeLog(), (Texts{"frame", "sky", ""}));
}

TEST_F(Debug, AnAbandonedDrawIsReported) {
    useShader({"float x = 0.0; while (x >= limit) x = fract(x + 0.3); gl_FragColor = vec4(x);",
               "uniform float limit;"});
    drawQuad();
    glFinish();
    const Texts log = takeLog();
    ASSERT_EQ(log.size(), 1U);
    EXPECT_NE(log[0].find("abandoned"), std::string::npos);
}

}  // namespace
}  // namespace tessera::test
