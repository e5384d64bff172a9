// Windows on X servers that the tests start themselves.
#include <chrono>
#include <optional>
#include <utility>

#include "egl/expectations.h"
#include "egl/server.h"

// After GoogleTest, because of their macros.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <xcb/xcb.h>

namespace tessera::test {
namespace {

class Xvfb {
public:
    Xvfb(const char* screen, const char* missingExtension) {
        int ends[2];
        if (pipe(ends) != 0) throw std::runtime_error("no pipe");
        std::vector<std::string> options{"Xvfb",       "-displayfd", std::to_string(ends[1]),
                                         "-screen",    "0",          screen,
                                         "-nolisten",  "tcp",        "-noreset",
                                         "-extension", "GLX"};
        if (missingExtension) options.insert(options.end(), {"-extension", missingExtension});
        server.emplace(options);
        close(ends[1]);
        for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) name += digit;
        close(ends[0]);
        if (name == ":") throw std::runtime_error("Xvfb did not start");
    }

    std::optional<Server> server;
    std::string name = ":";
};

struct Variant {
    const char* name;
    EGLint swapInterval = 0;
    bool sharesMemory = true;
    const char* screen = "640x480x24";
    const char* missingExtension = nullptr;
};

// Every colour that the tests show is exact in RGB565 too.
Pixel pixelOf(XImage* image) {
    const auto word = static_cast<uint32_t>(XGetPixel(image, 0, 0));
    if (image->depth != 16) return fromArgb(image->depth == 32 ? word : word | 0xff000000);
    const auto widen = [&](int shift, int top) {
        return static_cast<uint8_t>((word >> shift & top) * 255 / top);
    };
    return {widen(11, 31), widen(5, 63), widen(0, 31), 255};
}

// Xlib's default error handler ends the process, so every test also shows that no error reaches the program.
class X11 : public testing::TestWithParam<Variant> {
protected:
    ~X11() override {
        context.reset();
        for (EGLDisplay each : displays) eglTerminate(each);
        if (x) XCloseDisplay(x);
    }

    void open(int width, int height, EGLConfig config = nullptr) {
        if (!config) config = findConfig(display, {}, EGL_WINDOW_BIT);
        const XVisualInfo visual = visualOf(config);
        XSetWindowAttributes attributes{};
        attributes.colormap = XCreateColormap(x, DefaultRootWindow(x), visual.visual, AllocNone);
        window = XCreateWindow(x, DefaultRootWindow(x), 0, 0, width, height, 0, visual.depth, InputOutput,
                               visual.visual, CWColormap | CWBorderPixel, &attributes);
        XMapWindow(x, window);
        context.emplace(display, config, eglCreatePlatformWindowSurface(display, config, &window, nullptr));
        eglSwapInterval(display, GetParam().swapInterval);
    }

    XVisualInfo visualOf(EGLConfig config) const {
        XVisualInfo wanted{.visualid =
                               VisualID(query(eglGetConfigAttrib, display, config, EGL_NATIVE_VISUAL_ID))};
        int count = 0;
        const std::unique_ptr<XVisualInfo, int (*)(void*)> found(
            XGetVisualInfo(x, VisualIDMask, &wanted, &count), XFree);
        if (!found) throw std::runtime_error("no such visual");
        return *found;
    }

    void resize(int width, int height) const {
        XResizeWindow(x, window, width, height);
        XSync(x, False);
    }

    // From the top left. A paced swap needs no wait.
    Pixel shown(int column, int row, Drawable drawable = None) const {
        if (GetParam().swapInterval == 0) eglWaitClient();
        XImage* image = XGetImage(x, drawable ? drawable : window, column, row, 1, 1, AllPlanes, ZPixmap);
        const Pixel pixel = pixelOf(image);
        XDestroyImage(image);
        return pixel;
    }

    EGLDisplay initialized(EGLDisplay fresh) {
        displays.push_back(fresh);
        EXPECT_TRUE(eglInitialize(fresh, nullptr, nullptr));
        return fresh;
    }

    // A pipelined swap learns of a loss from the answer to an earlier frame.
    EGLint errorFromSwaps() const {
        for (int frame = 0; frame < 4; ++frame) {
            if (!context->show(kRed)) return eglGetError();
        }
        return EGL_SUCCESS;
    }

    Xvfb xvfb{GetParam().screen, GetParam().missingExtension};
    Display* x = XOpenDisplay(xvfb.name.c_str());
    std::vector<EGLDisplay> displays;
    EGLDisplay display = initialized(eglGetDisplay(x));
    Window window = None;
    std::optional<WindowContext> context;
};

TEST_P(X11, ShowsEveryConfigTheRightWayUp) {
    EGLint count = 0;
    eglGetConfigs(display, nullptr, 0, &count);
    int translucentConfigs = 0;
    for (EGLint id = 1; id <= count; ++id) {
        EGLConfig config = nullptr;
        EGLint found = 0;
        ASSERT_TRUE(eglChooseConfig(initialized(display), Ints{EGL_CONFIG_ID, id}, &config, 1, &found));
        if (!(query(eglGetConfigAttrib, display, config, EGL_SURFACE_TYPE) & EGL_WINDOW_BIT)) continue;
        const bool translucent = visualOf(config).depth == 32;
        translucentConfigs += translucent;
        open(333, 257, config);
        clearTo({0, 0, 255, 0});
        fillRect(332, 0, 1, 1, kRed);
        ASSERT_TRUE(context->swap());
        EXPECT_EQ(shown(0, 0), translucent ? Pixel({0, 0, 255, 0}) : kBlue) << id;
        EXPECT_EQ(shown(332, 256), kRed) << id;
        context.reset();
        XDestroyWindow(x, window);
    }
    EXPECT_GT(translucentConfigs, 0);
    EXPECT_EQ(XPending(x), 0);
}

TEST_P(X11, TheFirstConfigHasAllTheColoursOfTheScreen) {
    EGLConfig config = nullptr;
    EGLint found = 0;
    ASSERT_TRUE(eglChooseConfig(display, nullptr, &config, 1, &found));
    EXPECT_EQ(query(eglGetConfigAttrib, display, config, EGL_BUFFER_SIZE), DefaultDepth(x, 0));
}

TEST_P(X11, FollowsAResizeFromTheNextFrameOn) {
    open(50, 40);
    resize(70, 30);
    clearTo(kGreen);
    resize(90, 80);
    EXPECT_EQ(context->get(EGL_WIDTH), 70);
    ASSERT_TRUE(context->swap());
    EXPECT_EQ(shown(69, 29), kGreen);
    EXPECT_EQ(context->get(EGL_HEIGHT), 80);
    ASSERT_TRUE(context->show(kBlue));
    EXPECT_EQ(shown(89, 79), kBlue);
    EXPECT_EQ(context->get(EGL_TEXTURE_FORMAT), kUnwritten);
}

TEST_P(X11, LeaksNothingOverManyResizes) {
    open(50, 40);
    eglSwapInterval(display, 0);
    const ptrdiff_t filesBefore = countOwn("fd");
    for (int step = 0; step < 500; ++step) {
        resize(20 + step % 97, 20 + step % 89);
        ASSERT_TRUE(context->show(kRed));
    }
    eglWaitClient();
    EXPECT_LE(countOwn("fd"), filesBefore + 2);
    const int inServer = countSharedBuffers(std::to_string(xvfb.server->process()));
    EXPECT_LE(inServer, 2);
    EXPECT_EQ(inServer > 0, GetParam().sharesMemory);
    context.reset();
    XSync(x, False);
    EXPECT_EQ(countSharedBuffers(), 0);
    EXPECT_EQ(countSharedBuffers(std::to_string(xvfb.server->process())), 0);
    EXPECT_EQ(XPending(x), 0);
}

TEST_P(X11, TellsTheTrueAgeOfItsBuffers) {
    open(50, 40);
    const auto colorOf = [](int frame) { return Pixel{static_cast<uint8_t>(frame * 255 / 7), 0, 0, 255}; };
    EXPECT_EQ(context->get(EGL_BUFFER_AGE_EXT), 0);
    for (int frame = 0; frame < 8; ++frame) {
        const EGLint age = context->get(EGL_BUFFER_AGE_EXT);
        EXPECT_TRUE(age == 0 || readPixel(1, 1) == colorOf(frame - age));
        ASSERT_TRUE(context->show(colorOf(frame)));
    }
    EXPECT_EQ(shown(1, 1), colorOf(7));
    EXPECT_EQ(context->get(EGL_BUFFER_AGE_EXT), 1);
    resize(60, 40);
    ASSERT_TRUE(context->swap());
    EXPECT_EQ(context->get(EGL_BUFFER_AGE_EXT), 0);
}

TEST_P(X11, CopiesOnlyTheDamage) {
    open(50, 40);
    ASSERT_TRUE(context->show(kBlue));
    clearTo(kRed);
    const EGLint damage[] = {2, 3, 4, 5, 48, 38, INT32_MAX, INT32_MAX, -9, -9, 3, 3};
    EXPECT_EGL_ERROR(eglSwapBuffersWithDamageKHR(display, context->surface(), nullptr, 1), EGL_BAD_PARAMETER);
    ASSERT_TRUE(eglSwapBuffersWithDamageKHR(display, context->surface(), damage, 3));
    EXPECT_EQ(shown(2, 36), kRed);
    EXPECT_EQ(shown(5, 32), kRed);
    EXPECT_EQ(shown(49, 0), kRed);
    EXPECT_EQ(shown(2, 37), kBlue);
    EXPECT_EQ(shown(6, 32), kBlue);
}

TEST_P(X11, PreservesColourOnRequestEvenOverAResize) {
    open(50, 40);
    ASSERT_TRUE(eglSurfaceAttrib(display, context->surface(), EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED));
    for (int column = 0; column < 4; ++column) {
        fillRect(column, 39, 1, 1, kGreen);
        ASSERT_TRUE(context->swap());
    }
    resize(60, 70);
    ASSERT_TRUE(context->swap());
    for (int column = 0; column < 4; ++column) EXPECT_EQ(shown(column, 0), kGreen);
}

TEST_P(X11, KeepsTheDepthOfAFramebufferObjectOverASwap) {
    open(8, 8);
    useProgram("attribute vec4 position; void main() { gl_Position = position; }",
               "void main() { gl_FragColor = vec4(1); }");
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    for (const auto& [format, attachment] :
         {std::pair{GL_RGBA8_OES, GL_COLOR_ATTACHMENT0}, {GL_DEPTH_COMPONENT16, GL_DEPTH_ATTACHMENT}}) {
        glBindRenderbuffer(GL_RENDERBUFFER, attachment);
        glRenderbufferStorage(GL_RENDERBUFFER, format, 8, 8);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, attachment);
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    ASSERT_TRUE(context->swap());
    glEnable(GL_DEPTH_TEST);
    drawQuad();
    EXPECT_EQ(readPixel(1, 1), kWhite);
}

// After an Xlib request, any other thread that uses the connection has to wait for the lock.
TEST_P(X11, ShowsFramesThatAreDrawnInsideXLockDisplay) {
    open(40, 30);
    for (int frame = 0; frame < 40; ++frame) {
        const Pixel color = frame % 2 == 0 ? kRed : kGreen;
        XLockDisplay(x);
        EXPECT_TRUE(context->show(color));
        XStoreName(x, window, "locked");
        EXPECT_EQ(shown(0, 0), color);
        XUnlockDisplay(x);
    }
}

TEST_P(X11, FinishesInsideXLockDisplayAfterASwapOutsideIt) {
    open(400, 300);
    ASSERT_TRUE(eglSwapInterval(display, 0));
    for (int frame = 0; frame < 40; ++frame) {
        EXPECT_TRUE(context->show(kRed));
        XLockDisplay(x);
        XStoreName(x, window, "locked");
        clearTo(kGreen);
        EXPECT_EQ(readPixel(1, 1), kGreen);
        XUnlockDisplay(x);
    }
}

TEST_P(X11, RefusesWhatIsNotAFreeWindow) {
    open(50, 40);
    EGLConfig config = findConfig(display, {}, EGL_WINDOW_BIT);
    const Pixmap pixmap = XCreatePixmap(x, window, 50, 40, DefaultDepth(x, 0));
    EXPECT_EGL_ERROR(eglCreateWindowSurface(display, config, window, nullptr), EGL_BAD_ALLOC);
    EXPECT_EGL_ERROR(eglCreateWindowSurface(display, config, window + 999, nullptr), EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(eglCreateWindowSurface(display, config, pixmap, nullptr), EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(eglCreatePlatformWindowSurface(display, config, nullptr, nullptr),
                     EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(eglCreatePixmapSurface(display, config, pixmap, nullptr), EGL_BAD_MATCH);

    clearTo(kGreen);
    EXPECT_EGL_ERROR(eglCopyBuffers(display, context->surface(), pixmap + 999), EGL_BAD_NATIVE_PIXMAP);
    ASSERT_TRUE(eglCopyBuffers(display, context->surface(), pixmap));
    EXPECT_EQ(shown(49, 39, pixmap), kGreen);
}

TEST_P(X11, ReportsADestroyedWindow) {
    open(50, 40);
    ASSERT_TRUE(context->show(kBlue));
    XDestroyWindow(x, window);
    EXPECT_EQ(errorFromSwaps(), EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(eglWaitClient(), EGL_BAD_CURRENT_SURFACE);
    context.reset();
    XSync(x, False);
}

TEST_P(X11, SurvivesTheClosingOfItsDisplay) {
    open(600, 400);
    ASSERT_TRUE(context->show(kBlue));
    XCloseDisplay(std::exchange(x, nullptr));
    EXPECT_EQ(errorFromSwaps(), EGL_BAD_NATIVE_WINDOW);
}

// The allocator tends to give the second Display the address of the first.
TEST_P(X11, StartsAfreshOnADisplayThatWasReopenedWithoutTermination) {
    for (int round = 0; round < 4; ++round) {
        XCloseDisplay(x);
        x = XOpenDisplay(xvfb.name.c_str());
        display = initialized(eglGetDisplay(x));
    }
    open(50, 40);
    ASSERT_TRUE(context->show(kBlue));
    EXPECT_EQ(shown(0, 0), kBlue);
}

TEST_P(X11, DrawsThroughXcbUntilTheServerIsLost) {
    xcb_connection_t* connection = xcb_connect(xvfb.name.c_str(), nullptr);
    xcb_window_t id = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 50, 40, 0, 0, 0);
    XMapWindow(x, window = id);
    XSync(x, False);
    eglTerminate(display);
    EGLDisplay noSuchScreen =
        eglGetPlatformDisplay(EGL_PLATFORM_XCB_EXT, connection, Attribs{EGL_PLATFORM_XCB_SCREEN_EXT, 1});
    EXPECT_EGL_ERROR(eglInitialize(noSuchScreen, nullptr, nullptr), EGL_NOT_INITIALIZED);

    display = initialized(eglGetPlatformDisplay(EGL_PLATFORM_XCB_EXT, connection, nullptr));
    EGLConfig config = findConfig(display, {}, EGL_WINDOW_BIT);
    context.emplace(display, config, eglCreatePlatformWindowSurfaceEXT(display, config, &id, nullptr));
    eglSwapInterval(display, GetParam().swapInterval);
    ASSERT_TRUE(context->show(kGreen));
    EXPECT_EQ(shown(49, 39), kGreen);
    EXPECT_EQ(xcb_poll_for_event(connection), nullptr);

    XSetCloseDownMode(x, RetainPermanent);
    XCloseDisplay(std::exchange(x, nullptr));
    xvfb.server->stop();
    EXPECT_EQ(errorFromSwaps(), EGL_BAD_NATIVE_WINDOW);
    context.reset();
    xcb_disconnect(connection);
}

TEST_P(X11, PacesFramesByTheSwapInterval) {
    using namespace std::chrono_literals;
    open(50, 40);
    eglSwapInterval(display, 2);
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < 4; ++frame) ASSERT_TRUE(context->show(kRed));
    EXPECT_GE(std::chrono::steady_clock::now() - start, 3 * 33ms);
}

INSTANTIATE_TEST_SUITE_P(
    Servers, X11,
    testing::Values(Variant{.name = "Paced", .swapInterval = 1}, Variant{.name = "Pipelined"},
                    Variant{.name = "NoSharedMemory", .sharesMemory = false, .missingExtension = "MIT-SHM"},
                    Variant{.name = "SixteenBits", .sharesMemory = false, .screen = "640x480x16"}),
    [](const auto& variant) { return variant.param.name; });

}  // namespace
}  // namespace tessera::test
