// Contexts, what passes between them (images and syncs), and their life in a process.
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <thread>

#include "egl/expectations.h"

namespace tessera::test {
namespace {

class Contexts : public testing::Test {
protected:
    EGLContext create(const Ints& attributes, EGLContext share = EGL_NO_CONTEXT) const {
        return eglCreateContext(display, test.config(), share, attributes);
    }
    EGLImage imageOf(EGLenum target, GLuint name, const EGLAttrib* attributes = nullptr) const {
        return eglCreateImage(display, test.context(), target, std::bit_cast<void*>(uintptr_t{name}),
                              attributes);
    }

    TestContext test;
    EGLDisplay display = test.display();
};

GLuint bindNewTexture(GLenum target = GL_TEXTURE_2D) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

void setTexel(GLenum target, Pixel color) {
    glTexImage2D(target, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &color);
}

// Leaves the framebuffer bound.
Pixel readTexture(GLuint texture) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return readPixel(0, 0);
}

Pixel readImage(EGLImage image) {
    const GLuint texture = bindNewTexture();
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image);
    return readTexture(texture);
}

TEST_F(Contexts, AreEs2AndNothingElse) {
    EXPECT_EGL_ERROR(create({}), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(create({EGL_CONTEXT_MAJOR_VERSION, 3}), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(create({EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_MINOR_VERSION, 1}), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(create({EGL_CONTEXT_OPENGL_PROFILE_MASK, 1}), EGL_BAD_ATTRIBUTE);
    EXPECT_EGL_ERROR(create({EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR}),
                     EGL_BAD_ATTRIBUTE);
    EXPECT_EQ(query(eglQueryContext, display, test.context(), EGL_CONTEXT_CLIENT_VERSION), 2);
    EXPECT_EQ(query(eglQueryContext, display, test.context(), EGL_CONTEXT_CLIENT_TYPE), EGL_OPENGL_ES_API);
    EXPECT_EQ(query(eglQueryContext, display, test.context(), EGL_RENDER_BUFFER), EGL_BACK_BUFFER);
    test.release();
    EXPECT_EQ(query(eglQueryContext, display, test.context(), EGL_RENDER_BUFFER), EGL_NONE);
}

TEST_F(Contexts, PassTheirOptionsToGl) {
    EXPECT_FALSE(glIsEnabled(GL_DEBUG_OUTPUT_KHR));
    const TestContext robust(
        {.attributes = {EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR,
                        EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE,
                        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET}});
    EXPECT_TRUE(glIsEnabled(GL_DEBUG_OUTPUT_KHR));
    GLint value = 0;
    glGetIntegerv(GL_CONTEXT_ROBUST_ACCESS_EXT, &value);
    EXPECT_EQ(value, GL_TRUE);
    glGetIntegerv(GL_RESET_NOTIFICATION_STRATEGY_EXT, &value);
    EXPECT_EQ(value, GL_LOSE_CONTEXT_ON_RESET_EXT);
    EXPECT_EGL_ERROR(create({EGL_CONTEXT_MAJOR_VERSION, 2}, robust.context()), EGL_BAD_MATCH);
}

TEST_F(Contexts, NeedCompatibleSurfacesUnlessTheyHaveNoConfig) {
    const TestContext other({.color = ColorBits::Rgb565});
    EXPECT_EGL_ERROR(eglMakeCurrent(display, other.surface(), other.surface(), test.context()),
                     EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(eglMakeCurrent(display, test.surface(), EGL_NO_SURFACE, test.context()), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(eglMakeCurrent(display, test.surface(), test.surface(), EGL_NO_CONTEXT), EGL_BAD_MATCH);
    clearTo(kRed);

    EGLContext any = createEs2Context(display, EGL_NO_CONFIG_KHR);
    EXPECT_EQ(query(eglQueryContext, display, any, EGL_CONFIG_ID), 0);
    ASSERT_TRUE(eglMakeCurrent(display, test.surface(), other.surface(), any));
    EXPECT_EQ(eglGetCurrentSurface(EGL_DRAW), test.surface());
    EXPECT_EQ(eglGetCurrentSurface(EGL_READ), other.surface());
    clearTo(kGreen);
    EXPECT_EQ(readPixel(0, 0), kRed);
    test.makeCurrent();
    EXPECT_EQ(readPixel(0, 0), kGreen);
    eglDestroyContext(display, any);
}

TEST_F(Contexts, DrawToTexturesWithNoSurface) {
    ASSERT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, test.context()));
    EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED_OES);
    EXPECT_EGL_ERROR(eglSwapInterval(display, 0), EGL_BAD_SURFACE);
    const GLuint texture = bindNewTexture();
    setTexel(GL_TEXTURE_2D, kBlue);
    EXPECT_EQ(readTexture(texture), kBlue);
}

TEST_F(Contexts, OutliveTheirHandlesWhileCurrent) {
    ASSERT_TRUE(eglDestroyContext(display, test.context()));
    ASSERT_TRUE(eglDestroySurface(display, test.surface()));
    clearTo(kRed);
    EXPECT_EQ(readPixel(0, 0), kRed);
    EXPECT_EGL_ERROR(eglSwapBuffers(display, test.surface()), EGL_BAD_SURFACE);
    EXPECT_TRUE(eglReleaseThread());
    EXPECT_EQ(eglGetCurrentDisplay(), EGL_NO_DISPLAY);
    EXPECT_EQ(glGetString(GL_RENDERER), nullptr);
}

TEST_F(Contexts, BelongToOneThreadUntilItEnds) {
    EGLContext spare = createEs2Context(display, test.config());
    std::thread([&] {
        EXPECT_EGL_ERROR(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, test.context()),
                         EGL_BAD_ACCESS);
        EXPECT_EGL_ERROR(eglMakeCurrent(display, test.surface(), test.surface(), spare), EGL_BAD_ACCESS);
        EXPECT_EGL_ERROR(eglSwapBuffers(display, test.surface()), EGL_BAD_SURFACE);
    }).join();
    test.release();
    std::thread([&] {
        test.makeCurrent();
        clearTo(kBlue);
    }).join();
    test.makeCurrent();
    EXPECT_EQ(readPixel(0, 0), kBlue);
    eglDestroyContext(display, spare);
}

TEST_F(Contexts, ShareATextureThroughAnImageThatOutlivesItsHandle) {
    const GLuint source = bindNewTexture();
    setTexel(GL_TEXTURE_2D, kRed);
    EGLImage image = imageOf(EGL_GL_TEXTURE_2D, source, Attribs{EGL_IMAGE_PRESERVED, EGL_TRUE});
    ASSERT_TRUE(image);
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_2D, source), EGL_BAD_ACCESS);

    const TestContext other;
    EXPECT_EQ(readImage(image), kRed);
    EXPECT_TRUE(eglDestroyImageKHR(display, image));
    clearTo(kGreen);
    test.makeCurrent();
    EXPECT_EQ(readTexture(source), kGreen);
}

TEST_F(Contexts, MakeImagesOfFacesSlicesAndRenderbuffers) {
    const GLuint cube = bindNewTexture(GL_TEXTURE_CUBE_MAP);
    for (GLenum face = 0; face < 6; ++face)
        setTexel(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, face == 3 ? kRed : kBlack);
    EXPECT_EQ(readImage(imageOf(EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, cube)), kRed);

    const GLuint volume = bindNewTexture(GL_TEXTURE_3D_OES);
    const Pixel slices[] = {kBlack, kGreen};
    glTexImage3DOES(GL_TEXTURE_3D_OES, 0, GL_RGBA, 1, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, slices);
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_3D, volume, Attribs{EGL_GL_TEXTURE_ZOFFSET, 2}),
                     EGL_BAD_PARAMETER);
    EXPECT_EQ(readImage(imageOf(EGL_GL_TEXTURE_3D, volume, Attribs{EGL_GL_TEXTURE_ZOFFSET, 1})), kGreen);

    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8_OES, 1, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    clearTo(kBlue);
    EXPECT_EQ(readImage(imageOf(EGL_GL_RENDERBUFFER, renderbuffer)), kBlue);
}

TEST_F(Contexts, RefuseImagesOfWhatIsNotThere) {
    const GLuint texture = bindNewTexture();
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_2D, texture), EGL_BAD_PARAMETER);
    setTexel(GL_TEXTURE_2D, kRed);
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_2D, 0), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_3D, texture), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(imageOf(EGL_NATIVE_PIXMAP_KHR, texture), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_2D, texture, Attribs{EGL_WIDTH, 1}), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(imageOf(EGL_GL_TEXTURE_2D, texture, Attribs{EGL_GL_TEXTURE_LEVEL, 99}), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(eglCreateImageKHR(display, EGL_NO_CONTEXT, EGL_GL_TEXTURE_2D, nullptr, nullptr),
                     EGL_BAD_CONTEXT);
}

TEST_F(Contexts, SignalFences) {
    clearTo(kRed);
    EGLSync fence = eglCreateSync(display, EGL_SYNC_FENCE, nullptr);
    EXPECT_TRUE(eglWaitSync(display, fence, 0));
    EXPECT_EGL_ERROR(eglWaitSync(display, fence, 1), EGL_BAD_PARAMETER);
    std::thread([&] {
        EXPECT_EQ(eglClientWaitSync(display, fence, 0, EGL_FOREVER - 1), EGL_CONDITION_SATISFIED);
        EXPECT_EGL_ERROR(eglWaitSyncKHR(display, fence, 0), EGL_BAD_MATCH);
        EXPECT_EGL_ERROR(eglCreateSync(display, EGL_SYNC_FENCE, nullptr), EGL_BAD_MATCH);
    }).join();
    EXPECT_EQ(query(eglGetSyncAttribKHR, display, fence, EGL_SYNC_STATUS), EGL_SIGNALED);
    EXPECT_EQ(query(eglGetSyncAttribKHR, display, fence, EGL_SYNC_CONDITION),
              EGL_SYNC_PRIOR_COMMANDS_COMPLETE);
    EXPECT_EGL_ERROR(eglSignalSyncKHR(display, fence, EGL_UNSIGNALED), EGL_BAD_MATCH);
    EXPECT_TRUE(eglDestroySync(display, fence));

    EXPECT_EGL_ERROR(eglCreateSync(display, EGL_SYNC_CL_EVENT, nullptr), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(eglCreateSyncKHR(display, EGL_SYNC_CL_EVENT, nullptr), EGL_BAD_ATTRIBUTE);
    EXPECT_EGL_ERROR(eglCreateSync(display, EGL_SYNC_FENCE, Attribs{EGL_WIDTH, 1}), EGL_BAD_ATTRIBUTE);
}

TEST_F(Contexts, ReleaseWaitersWhenAReusableSyncIsSignalledOrDestroyed) {
    EGLSync sync = eglCreateSyncKHR(display, EGL_SYNC_REUSABLE_KHR, nullptr);
    EXPECT_EQ(eglClientWaitSync(display, sync, 0, 1000), EGL_TIMEOUT_EXPIRED);
    EXPECT_EGL_ERROR(eglWaitSync(display, sync, 0), EGL_BAD_MATCH);
    std::thread waiter(
        [&] { EXPECT_EQ(eglClientWaitSync(display, sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED); });
    EXPECT_TRUE(eglSignalSyncKHR(display, sync, EGL_SIGNALED));
    waiter.join();

    EXPECT_TRUE(eglSignalSyncKHR(display, sync, EGL_UNSIGNALED));
    EXPECT_EQ(query(eglGetSyncAttribKHR, display, sync, EGL_SYNC_STATUS), EGL_UNSIGNALED);
    // The waiter may also come too late to find the handle.
    waiter = std::thread(
        [&] { EXPECT_NE(eglClientWaitSync(display, sync, 0, EGL_FOREVER), EGL_TIMEOUT_EXPIRED); });
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_TRUE(eglDestroySync(display, sync));
    waiter.join();
}

bool drawsGreen() {
    useProgram("attribute vec4 position; void main() { gl_Position = position; }",
               "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    clearTo(kRed);
    drawQuad();
    return readPixel(7, 7) == kGreen;
}

// Whether `child`, run in a forked process, says that all is well before it is taken to hang.
template <typename Function>
bool succeedsInChild(Function child) {
    std::fflush(nullptr);
    const pid_t process = fork();
    if (process == 0) {
        alarm(30);
        _exit(child() ? 0 : 1);
    }
    int status = -1;
    waitpid(process, &status, 0);
    return status == 0;
}

TEST(Process, AChildDrawsAfterAFork) {
    {
        const TestContext test({.width = 512, .height = 512});
        ASSERT_TRUE(drawsGreen());
        drawQuad();
        glFlush();
        EXPECT_TRUE(succeedsInChild(drawsGreen));
        EXPECT_TRUE(drawsGreen());
    }
    EXPECT_TRUE(succeedsInChild([] {
        const TestContext test({.width = 512, .height = 512});
        return drawsGreen() && eglTerminate(test.display());
    }));
}

TEST(Process, AnExitHandlerStillHasItsContext) {
    EXPECT_TRUE(succeedsInChild([]() -> bool {
        std::atexit(
            [] { _exit(drawsGreen() && eglReleaseThread() && eglTerminate(headlessDisplay()) ? 0 : 1); });
        const TestContext test;
        drawsGreen();
        std::exit(1);
    }));
}

// A thread stays listed for a moment after it has been joined.
bool threadCountFallsTo(ptrdiff_t count) {
    for (int attempt = 0; attempt < 1000 && countOwn("task") > count; ++attempt) usleep(1000);
    return countOwn("task") <= count;
}

TEST(Process, TheLastTerminationOrReleaseLeavesNoThread) {
    EXPECT_TRUE(succeedsInChild([] {
        std::thread([] {}).join();  // A sanitizer starts a thread of its own with the first.
        const ptrdiff_t threadsBefore = countOwn("task");
        const TestContext test({.width = 512, .height = 512});
        const bool ended = drawsGreen() && eglTerminate(test.display()) && threadCountFallsTo(threadsBefore);
        return ended && drawsGreen() && eglReleaseThread() && threadCountFallsTo(threadsBefore);
    }));
}

TEST(Process, TwentyThreadsDrawAtOnce) {
    std::vector<std::jthread> threads;
    threads.reserve(20);
    for (int i = 0; i < 20; ++i) {
        threads.emplace_back([] {
            const TestContext test;
            EXPECT_TRUE(drawsGreen());
        });
    }
}

}  // namespace
}  // namespace tessera::test
