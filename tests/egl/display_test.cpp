// Displays, devices, configs, and handles that name nothing.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <bit>
#include <thread>

#include "egl/expectations.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::vector<EGLConfig> choose(const EGLint* wanted) {
    std::vector<EGLConfig> configs(64);
    EGLint count = 0;
    EXPECT_TRUE(eglChooseConfig(headlessDisplay(), wanted, configs.data(), 64, &count));
    configs.resize(count);
    return configs;
}

std::vector<EGLConfig> choosePbuffers(std::vector<EGLint> wanted) {
    wanted.insert(wanted.end(),
                  {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE});
    return choose(wanted.data());
}

EGLint attributeOf(EGLConfig config, EGLint name) {
    return query(eglGetConfigAttrib, headlessDisplay(), config, name);
}

TEST(Display, DescribesItself) {
    EXPECT_THAT(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), HasSubstr("EGL_MESA_platform_surfaceless"));
    EXPECT_THAT(eglQueryString(EGL_NO_DISPLAY, EGL_VERSION), StartsWith("1.5 "));
    EXPECT_EGL_ERROR(eglQueryString(EGL_NO_DISPLAY, EGL_VENDOR), EGL_BAD_DISPLAY);

    EGLDisplay display = headlessDisplay();
    EGLint major = 0;
    EGLint minor = 0;
    ASSERT_TRUE(eglInitialize(display, &major, &minor));
    EXPECT_EQ(std::pair(major, minor), std::pair(1, 5));
    EXPECT_STREQ(eglQueryString(display, EGL_VENDOR), "Tessera");
    EXPECT_STREQ(eglQueryString(display, EGL_CLIENT_APIS), "OpenGL_ES");
    EXPECT_THAT(eglQueryString(display, EGL_EXTENSIONS), HasSubstr("EGL_KHR_image_base"));
    EXPECT_EGL_ERROR(eglQueryString(display, EGL_WIDTH), EGL_BAD_PARAMETER);
}

TEST(Display, TheDefaultOneNeedsNoServer) {
    unsetenv("DISPLAY");
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EXPECT_EQ(display, eglGetDisplay(EGL_DEFAULT_DISPLAY));
    ASSERT_TRUE(eglInitialize(display, nullptr, nullptr));
    EXPECT_TRUE(eglCreatePbufferSurface(display, findConfig(display, {}), nullptr));
    EXPECT_TRUE(eglTerminate(display));

    EGLDisplay x11 = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, EGL_DEFAULT_DISPLAY, nullptr);
    EXPECT_EGL_ERROR(eglInitialize(x11, nullptr, nullptr), EGL_NOT_INITIALIZED);
}

TEST(Display, RefusesUnknownPlatformsAndAttributes) {
    int notNull = 0;
    EXPECT_EGL_ERROR(eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, nullptr, nullptr), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, &notNull, nullptr),
                     EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, &notNull, nullptr), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, Ints{EGL_WIDTH, 1}),
                     EGL_BAD_ATTRIBUTE);
}

TEST(Display, APointerToNoWindowSystemGivesNoDisplay) {
    std::vector<void*> zeros(1024);
    void* unreadable = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT_EQ(eglGetDisplay(zeros.data()), EGL_NO_DISPLAY);
    EXPECT_EQ(eglGetDisplay(unreadable), EGL_NO_DISPLAY);
    for (const EGLenum platform : {EGL_PLATFORM_X11_KHR, EGL_PLATFORM_WAYLAND_KHR}) {
        EXPECT_EGL_ERROR(
            eglInitialize(eglGetPlatformDisplay(platform, unreadable, nullptr), nullptr, nullptr),
            EGL_NOT_INITIALIZED);
    }
    munmap(unreadable, 4096);
}

TEST(Display, TerminationEndsEveryHandleButLeavesTheCurrentContextWorking) {
    const TestContext test;
    EGLDisplay display = test.display();
    EGLSync sync = eglCreateSync(display, EGL_SYNC_FENCE, nullptr);
    ASSERT_TRUE(eglTerminate(display));
    EXPECT_TRUE(eglTerminate(display));
    EXPECT_EGL_ERROR(eglQueryString(display, EGL_VENDOR), EGL_NOT_INITIALIZED);
    clearTo(kGreen);
    EXPECT_EQ(readPixel(1, 1), kGreen);
    EXPECT_EQ(eglGetCurrentContext(), test.context());
    EXPECT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));

    const TestContext next;
    EXPECT_EGL_ERROR(eglDestroyContext(display, test.context()), EGL_BAD_CONTEXT);
    EXPECT_EGL_ERROR(eglDestroySurface(display, test.surface()), EGL_BAD_SURFACE);
    EXPECT_EGL_ERROR(eglDestroySync(display, sync), EGL_BAD_PARAMETER);
}

TEST(Display, TheOneDeviceMakesADisplay) {
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    EXPECT_EGL_ERROR(eglQueryDevicesEXT(0, &device, &count), EGL_BAD_PARAMETER);
    ASSERT_TRUE(eglQueryDevicesEXT(1, &device, &count));
    EXPECT_EQ(count, 1);
    EXPECT_STREQ(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
    EXPECT_EGL_ERROR(eglQueryDeviceStringEXT(&count, EGL_EXTENSIONS), EGL_BAD_DEVICE_EXT);

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    EGLAttrib value = 0;
    EXPECT_EGL_ERROR(eglQueryDisplayAttribEXT(display, EGL_DEVICE_EXT, &value), EGL_NOT_INITIALIZED);
    ASSERT_TRUE(eglInitialize(display, nullptr, nullptr));
    ASSERT_TRUE(eglQueryDisplayAttribEXT(display, EGL_DEVICE_EXT, &value));
    EXPECT_EQ(value, reinterpret_cast<EGLAttrib>(device));
    EXPECT_EGL_ERROR(eglQueryDeviceAttribEXT(device, EGL_WIDTH, &value), EGL_BAD_ATTRIBUTE);

    const TestContext elsewhere;
    EXPECT_EGL_ERROR(eglDestroyContext(display, elsewhere.context()), EGL_BAD_CONTEXT);
    EXPECT_EGL_ERROR(eglCreatePbufferSurface(display, elsewhere.config(), nullptr), EGL_BAD_CONFIG);
    eglTerminate(display);
}

TEST(Handles, GarbageGivesTheErrorOfItsKind) {
    const TestContext test;
    EGLDisplay display = test.display();
    EGLint value = 0;
    for (const uintptr_t bits :
         {uintptr_t{1}, uintptr_t{0xdeadbeef}, ~uintptr_t{0}, reinterpret_cast<uintptr_t>(&value),
          reinterpret_cast<uintptr_t>(test.config()) + 1}) {
        void* garbage = std::bit_cast<void*>(bits);
        EXPECT_EGL_ERROR(eglInitialize(garbage, nullptr, nullptr), EGL_BAD_DISPLAY);
        EXPECT_EGL_ERROR(eglSwapBuffers(garbage, test.surface()), EGL_BAD_DISPLAY);
        EXPECT_EGL_ERROR(eglGetConfigAttrib(display, garbage, EGL_RED_SIZE, &value), EGL_BAD_CONFIG);
        EXPECT_EGL_ERROR(eglSwapBuffers(display, garbage), EGL_BAD_SURFACE);
        EXPECT_EGL_ERROR(eglLockSurfaceKHR(display, garbage, nullptr), EGL_BAD_SURFACE);
        EXPECT_EGL_ERROR(eglMakeCurrent(display, garbage, garbage, test.context()), EGL_BAD_SURFACE);
        EXPECT_EGL_ERROR(createEs2Context(display, test.config(), garbage), EGL_BAD_CONTEXT);
        EXPECT_EGL_ERROR(eglClientWaitSync(display, garbage, 0, 0), EGL_BAD_PARAMETER);
        EXPECT_EGL_ERROR(eglDestroyImage(display, garbage), EGL_BAD_PARAMETER);
        glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, garbage);
        EXPECT_EQ(glGetError(), GL_INVALID_VALUE);
    }
    EXPECT_EGL_ERROR(eglDestroySurface(display, test.context()), EGL_BAD_SURFACE);
    EXPECT_EGL_ERROR(eglQuerySurface(display, test.surface(), EGL_WIDTH, nullptr), EGL_BAD_PARAMETER);
    EXPECT_EQ(eglGetCurrentContext(), test.context());
}

TEST(Errors, BelongToTheLastCallOfEachThread) {
    eglBindAPI(EGL_OPENGL_API);
    std::thread([] { EXPECT_EQ(eglGetError(), EGL_SUCCESS); }).join();
    EXPECT_EQ(eglGetError(), EGL_BAD_PARAMETER);
    EXPECT_EQ(eglGetError(), EGL_SUCCESS);
    eglBindAPI(EGL_OPENVG_API);
    EXPECT_EQ(eglQueryAPI(), EGL_OPENGL_ES_API);
    EXPECT_EQ(eglGetError(), EGL_SUCCESS);
}

TEST(Functions, AreFoundByNameWhetherCoreOrExtension) {
    for (const char* name : {"eglGetError", "eglDestroySyncKHR", "glClear", "glBindVertexArrayOES"}) {
        EXPECT_TRUE(eglGetProcAddress(name)) << name;
    }
    for (const char* name : {"", "egl", "eglGetErrors", "glBegin", static_cast<const char*>(nullptr)}) {
        EXPECT_FALSE(eglGetProcAddress(name));
    }
}

TEST(Configs, EachHasTheBuffersThatItClaims) {
    const std::vector<EGLConfig> configs = choosePbuffers({});
    EXPECT_EQ(configs.size(), 24);
    for (EGLConfig config : configs) {
        const EGLint red = attributeOf(config, EGL_RED_SIZE);
        const ColorBits eightBits = attributeOf(config, EGL_ALPHA_SIZE) ? ColorBits::Rgba8 : ColorBits::Rgb8;
        const TestContext test({.color = red == 5 ? ColorBits::Rgb565 : eightBits,
                                .depth = attributeOf(config, EGL_DEPTH_SIZE),
                                .stencil = attributeOf(config, EGL_STENCIL_SIZE),
                                .samples = attributeOf(config, EGL_SAMPLES)});
        ASSERT_EQ(test.config(), config);
        for (const auto& [inGl, inEgl] : {std::pair{GL_GREEN_BITS, EGL_GREEN_SIZE},
                                          {GL_ALPHA_BITS, EGL_ALPHA_SIZE},
                                          {GL_DEPTH_BITS, EGL_DEPTH_SIZE},
                                          {GL_STENCIL_BITS, EGL_STENCIL_SIZE},
                                          {GL_SAMPLES, EGL_SAMPLES}}) {
            GLint bits = -1;
            glGetIntegerv(inGl, &bits);
            EXPECT_EQ(bits, attributeOf(config, inEgl));
        }
        clearTo(kBlue);
        EXPECT_EQ(readPixel(63, 63), kBlue);
    }
}

TEST(Configs, SortByWantedColourThenByFrugality) {
    EXPECT_EQ(attributeOf(choosePbuffers({}).front(), EGL_BUFFER_SIZE), 16);
    EXPECT_EQ(attributeOf(choosePbuffers({EGL_RED_SIZE, 1}).front(), EGL_BUFFER_SIZE), 24);
    EXPECT_EQ(attributeOf(choosePbuffers({EGL_RED_SIZE, 1, EGL_ALPHA_SIZE, 1}).front(), EGL_BUFFER_SIZE), 32);

    EGLConfig withDepth = choosePbuffers({EGL_DEPTH_SIZE, 1}).front();
    EXPECT_EQ(attributeOf(withDepth, EGL_DEPTH_SIZE), 16);
    EXPECT_EQ(attributeOf(withDepth, EGL_SAMPLES), 0);
    EXPECT_EQ(attributeOf(choosePbuffers({EGL_SAMPLES, 2}).front(), EGL_SAMPLES), 4);
}

TEST(Configs, MatchByTheRuleOfEachAttribute) {
    EXPECT_TRUE(choose(nullptr).empty());  // The default asks for windows.
    EXPECT_EQ(choose(Ints{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT}).size(), 24);
    EXPECT_TRUE(choose(Ints{EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT}).empty());
    EXPECT_TRUE(choosePbuffers({EGL_DEPTH_SIZE, 25}).empty());
    EXPECT_TRUE(choosePbuffers({EGL_CONFIG_CAVEAT, EGL_SLOW_CONFIG}).empty());
    EXPECT_EQ(choosePbuffers({EGL_CONFIG_CAVEAT, EGL_NONE, EGL_RED_SIZE, EGL_DONT_CARE}).size(), 24);
    EXPECT_EQ(choosePbuffers({EGL_MAX_PBUFFER_WIDTH, 1, EGL_NATIVE_VISUAL_TYPE, 7}).size(), 24);
    EXPECT_EQ(choosePbuffers({EGL_MATCH_FORMAT_KHR, EGL_FORMAT_RGB_565_KHR}).size(), 8);

    const std::vector<EGLConfig> byId = choose(Ints{EGL_CONFIG_ID, 3, EGL_RED_SIZE, 99});
    ASSERT_EQ(byId.size(), 1);
    EXPECT_EQ(attributeOf(byId[0], EGL_CONFIG_ID), 3);
}

TEST(Configs, StandInForOtherEsVersionsOnlyOnRequest) {
    const auto countFor = [](EGLint apis) {
        return choosePbuffers({EGL_RENDERABLE_TYPE, apis, EGL_CONFORMANT, apis}).size();
    };
    for (const auto& [setting, count] : {std::pair{"1", 24}, {"0", 0}}) {
        setenv("TESSERA_LENIENT_CONFIGS", setting, 1);
        EXPECT_EQ(countFor(EGL_OPENGL_ES_BIT), count);
        EXPECT_EQ(countFor(EGL_OPENGL_ES3_BIT | EGL_OPENGL_ES2_BIT), count);
        EXPECT_EQ(countFor(EGL_OPENGL_ES3_BIT | EGL_OPENGL_BIT), 0);
    }
    unsetenv("TESSERA_LENIENT_CONFIGS");
}

TEST(Configs, BadQuestionsAreRefused) {
    EGLDisplay display = headlessDisplay();
    EGLint count = 0;
    for (const Ints& wanted : {Ints{EGL_WIDTH, 1}, Ints{EGL_RED_SIZE, -2}, Ints{EGL_LEVEL, EGL_DONT_CARE},
                               Ints{EGL_BIND_TO_TEXTURE_RGB, 2}, Ints{EGL_COLOR_BUFFER_TYPE, 0}}) {
        EXPECT_EGL_ERROR(eglChooseConfig(display, wanted, nullptr, 0, &count), EGL_BAD_ATTRIBUTE);
    }
    EXPECT_EGL_ERROR(eglGetConfigs(display, nullptr, 0, nullptr), EGL_BAD_PARAMETER);

    EGLConfig two[2] = {};
    ASSERT_TRUE(eglGetConfigs(display, two, 1, &count));
    EXPECT_EQ(count, 1);
    EXPECT_EQ(two[1], nullptr);
    EXPECT_EGL_ERROR(eglGetConfigAttrib(display, two[0], EGL_MATCH_NATIVE_PIXMAP, &count), EGL_BAD_ATTRIBUTE);
}

}  // namespace
}  // namespace tessera::test
