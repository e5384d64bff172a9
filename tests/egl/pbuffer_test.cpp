// Pbuffers: their attributes, their use as textures, and locking them.
#include <bit>
#include <cstring>

#include "egl/expectations.h"

namespace tessera::test {
namespace {

class Pbuffers : public testing::Test {
protected:
    explicit Pbuffers(const ContextOptions& options = {}) : test(options) {}
    ~Pbuffers() override {
        eglReleaseThread();
        eglTerminate(display);
    }

    EGLSurface create(const Ints& attributes) const {
        return eglCreatePbufferSurface(display, test.config(), attributes);
    }
    EGLint get(EGLSurface surface, EGLint attribute) const {
        return query(eglQuerySurface, display, surface, attribute);
    }
    void drawTo(EGLSurface surface) const {
        ASSERT_TRUE(eglMakeCurrent(display, surface, surface, test.context()));
    }

    TestContext test;
    EGLDisplay display = test.display();
};

TEST_F(Pbuffers, ReportWhatTheyWereGiven) {
    EGLSurface surface = create({EGL_WIDTH, 5, EGL_HEIGHT, 3});
    EXPECT_EQ(get(surface, EGL_WIDTH), 5);
    EXPECT_EQ(get(surface, EGL_HEIGHT), 3);
    EXPECT_EQ(get(surface, EGL_RENDER_BUFFER), EGL_BACK_BUFFER);
    EXPECT_EQ(get(surface, EGL_TEXTURE_FORMAT), EGL_NO_TEXTURE);
    EXPECT_EQ(get(surface, EGL_PIXEL_ASPECT_RATIO), EGL_UNKNOWN);
    EXPECT_TRUE(eglSurfaceAttrib(display, surface, EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_BOX));
    EXPECT_EQ(get(surface, EGL_MULTISAMPLE_RESOLVE), EGL_MULTISAMPLE_RESOLVE_BOX);
    EXPECT_EGL_ERROR(eglSurfaceAttrib(display, surface, EGL_WIDTH, 1), EGL_BAD_ATTRIBUTE);
    EXPECT_EGL_ERROR(eglSurfaceAttrib(display, surface, EGL_SWAP_BEHAVIOR, 0), EGL_BAD_PARAMETER);

    EGLint age = 0;
    EXPECT_EGL_ERROR(eglQuerySurface(display, surface, EGL_BUFFER_AGE_EXT, &age), EGL_BAD_SURFACE);
    EXPECT_EQ(get(test.surface(), EGL_BUFFER_AGE_EXT), 0);
}

TEST_F(Pbuffers, MayBeEmptyOrAsLargeAsPossible) {
    drawTo(create({}));
    clearTo(kRed);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    EXPECT_EGL_ERROR(create({EGL_WIDTH, INT32_MAX, EGL_HEIGHT, 1}), EGL_BAD_ALLOC);
    EXPECT_EQ(get(create({EGL_WIDTH, INT32_MAX, EGL_HEIGHT, 1, EGL_LARGEST_PBUFFER, EGL_TRUE}), EGL_WIDTH),
              8192);
}

TEST_F(Pbuffers, AreTheOnlySurfacesWithoutAWindowSystem) {
    EXPECT_EGL_ERROR(create({EGL_WIDTH, -1}), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(create({EGL_RENDER_BUFFER, EGL_BACK_BUFFER}), EGL_BAD_ATTRIBUTE);
    EXPECT_EGL_ERROR(create({EGL_TEXTURE_TARGET, EGL_TEXTURE_2D}), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(create({EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_PRE}), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(eglCreateWindowSurface(display, test.config(), 1, nullptr), EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(eglCreatePixmapSurface(display, test.config(), 1, nullptr), EGL_BAD_NATIVE_PIXMAP);
    EXPECT_EGL_ERROR(eglCopyBuffers(display, test.surface(), 1), EGL_BAD_NATIVE_PIXMAP);
    EXPECT_EGL_ERROR(
        eglCreatePbufferFromClientBuffer(display, EGL_OPENVG_IMAGE, nullptr, test.config(), nullptr),
        EGL_BAD_PARAMETER);
}

TEST_F(Pbuffers, KeepTheirPixelsOverASwap) {
    clearTo(kBlue);
    EXPECT_TRUE(eglSwapBuffers(display, test.surface()));
    EXPECT_EQ(readPixel(0, 0), kBlue);
}

TEST_F(Pbuffers, EncodeSrgb) {
    drawTo(create({EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB}));
    clearTo({128, 0, 255, 128});
    EXPECT_PRED3(nearlyEqual, readPixel(0, 0), Pixel({188, 0, 255, 128}), 1);
    EXPECT_EGL_ERROR(eglCreatePbufferSurface(display, findConfig(display, {.color = ColorBits::Rgb565}),
                                             Ints{EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB}),
                     EGL_BAD_MATCH);
}

TEST_F(Pbuffers, ServeAsTexturesUntilReleased) {
    useProgram("attribute vec4 position; void main() { gl_Position = position; }",
               "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    const auto sample = [] {
        drawQuad();
        return readPixel(0, 0);
    };
    for (const auto& [format, alpha] :
         {std::pair<EGLint, uint8_t>{EGL_TEXTURE_RGBA, 40}, {EGL_TEXTURE_RGB, 255}}) {
        EGLSurface source = create(
            {EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_TEXTURE_FORMAT, format, EGL_TEXTURE_TARGET, EGL_TEXTURE_2D});
        drawTo(source);
        clearTo({10, 20, 30, 40});
        test.makeCurrent();
        EXPECT_EGL_ERROR(eglBindTexImage(display, source, EGL_SINGLE_BUFFER), EGL_BAD_PARAMETER);
        ASSERT_TRUE(eglBindTexImage(display, source, EGL_BACK_BUFFER));
        EXPECT_EGL_ERROR(eglBindTexImage(display, source, EGL_BACK_BUFFER), EGL_BAD_ACCESS);
        EXPECT_EQ(sample(), Pixel({10, 20, 30, alpha}));
        ASSERT_TRUE(eglReleaseTexImage(display, source, EGL_BACK_BUFFER));
        EXPECT_EQ(sample(), kBlack);
    }
    EXPECT_EGL_ERROR(eglBindTexImage(display, test.surface(), EGL_BACK_BUFFER), EGL_BAD_MATCH);
}

TEST_F(Pbuffers, AreReleasedWhenTheirTextureIsRespecified) {
    EGLSurface source = create({EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGB,
                                EGL_TEXTURE_TARGET, EGL_TEXTURE_2D});
    ASSERT_TRUE(eglBindTexImage(display, source, EGL_BACK_BUFFER));
    for (const int level : {0, 1}) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        EXPECT_TRUE(eglBindTexImage(display, source, EGL_BACK_BUFFER)) << level;
    }
}

TEST_F(Pbuffers, AllowOnlyQueriesWhileLocked) {
    EGLSurface surface = test.surface();
    EGLAttribKHR pointer = 0;
    EGLint narrow = 0;
    EXPECT_EGL_ERROR(eglLockSurfaceKHR(display, surface, nullptr), EGL_BAD_ACCESS);
    test.release();
    EXPECT_EGL_ERROR(eglUnlockSurfaceKHR(display, surface), EGL_BAD_ACCESS);
    EXPECT_EGL_ERROR(eglQuerySurface64KHR(display, surface, EGL_BITMAP_POINTER_KHR, &pointer),
                     EGL_BAD_ACCESS);
    EXPECT_EGL_ERROR(eglLockSurfaceKHR(display, surface, Ints{EGL_LOCK_USAGE_HINT_KHR, 4}),
                     EGL_BAD_ATTRIBUTE);

    ASSERT_TRUE(eglLockSurfaceKHR(display, surface, nullptr));
    EXPECT_EQ(get(surface, EGL_WIDTH), 64);
    EXPECT_EGL_ERROR(eglQuerySurface(display, surface, EGL_BITMAP_POINTER_KHR, &narrow), EGL_BAD_ATTRIBUTE);
    EXPECT_EGL_ERROR(eglLockSurfaceKHR(display, surface, nullptr), EGL_BAD_ACCESS);
    EXPECT_EGL_ERROR(eglMakeCurrent(display, surface, surface, test.context()), EGL_BAD_ACCESS);
    EXPECT_EGL_ERROR(eglSwapBuffers(display, surface), EGL_BAD_ACCESS);
    EXPECT_EGL_ERROR(eglDestroySurface(display, surface), EGL_BAD_ACCESS);
    EXPECT_TRUE(eglUnlockSurfaceKHR(display, surface));
    EXPECT_TRUE(eglSwapBuffers(display, surface));
}

class LockedPbuffer : public Pbuffers, public testing::WithParamInterface<ColorBits> {
protected:
    LockedPbuffer() : Pbuffers({.width = 7, .height = 5, .color = GetParam()}) {}

    // A pixel with one channel full, going by what the surface says of its layout.
    uint32_t channelMask(EGLint size, EGLint offset) const {
        return ((1U << query(eglGetConfigAttrib, display, test.config(), size)) - 1)
               << get(test.surface(), offset);
    }
};

TEST_P(LockedPbuffer, ShowsWhatWasDrawnAndKeepsWhatIsWritten) {
    EGLSurface surface = test.surface();
    const uint32_t red = channelMask(EGL_RED_SIZE, EGL_BITMAP_PIXEL_RED_OFFSET_KHR);
    const uint32_t green = channelMask(EGL_GREEN_SIZE, EGL_BITMAP_PIXEL_GREEN_OFFSET_KHR);
    const uint32_t blue = channelMask(EGL_BLUE_SIZE, EGL_BITMAP_PIXEL_BLUE_OFFSET_KHR);
    clearTo(kBlue);
    fillRect(0, 4, 1, 1, kRed);
    test.release();

    ASSERT_TRUE(eglLockSurfaceKHR(display, surface, Ints{EGL_MAP_PRESERVE_PIXELS_KHR, EGL_TRUE}));
    EGLAttribKHR address = 0;
    ASSERT_TRUE(eglQuerySurface64KHR(display, surface, EGL_BITMAP_POINTER_KHR, &address));
    ASSERT_EQ(get(surface, EGL_BITMAP_ORIGIN_KHR), EGL_UPPER_LEFT_KHR);
    const size_t bytes = get(surface, EGL_BITMAP_PIXEL_SIZE_KHR) / 8;
    const size_t pitch = get(surface, EGL_BITMAP_PITCH_KHR);
    const auto at = [&](int x, int y) { return std::bit_cast<char*>(address) + y * pitch + x * bytes; };
    const auto colorAt = [&](int x, int y) {
        uint32_t word = 0;
        std::memcpy(&word, at(x, y), bytes);
        return word & (red | green | blue);
    };
    EXPECT_EQ(colorAt(0, 0), red);
    EXPECT_EQ(colorAt(6, 4), blue);
    const uint32_t opaqueGreen = ~(red | blue);
    std::memcpy(at(6, 4), &opaqueGreen, bytes);
    ASSERT_TRUE(eglUnlockSurfaceKHR(display, surface));

    test.makeCurrent();
    EXPECT_EQ(readPixel(6, 0), kGreen);
    EXPECT_EQ(readPixel(0, 4), kRed);
}

INSTANTIATE_TEST_SUITE_P(Formats, LockedPbuffer,
                         testing::Values(ColorBits::Rgba8, ColorBits::Rgb8, ColorBits::Rgb565));

}  // namespace
}  // namespace tessera::test
