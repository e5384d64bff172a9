// A current context for tests of the public API, and the few things that they all do with one.
// Whatever goes wrong here throws std::runtime_error, which fails the test with the reason.
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace tessera::test {

enum class ColorBits : uint8_t { Rgba8, Rgb8, Rgb565 };

struct ContextOptions {
    int width = 64;
    int height = 64;
    ColorBits color = ColorBits::Rgba8;
    int depth = 24;
    int stencil = 8;
    int samples = 0;
    EGLContext shareWith = EGL_NO_CONTEXT;
    std::vector<EGLint> attributes;  // More pairs for eglCreateContext, without EGL_NONE.
};

// The surfaceless display, initialized.
EGLDisplay headlessDisplay();

// The first config with exactly the buffers that `options` names.
EGLConfig findConfig(EGLDisplay display, const ContextOptions& options, EGLint surfaceType = EGL_PBUFFER_BIT);

// Throws unless the current context is Tessera's: with the wrong libraries, tests would pass on Mesa.
void requireTessera();

// A context and its pbuffer, current on the thread that made them.
class TestContext {
public:
    explicit TestContext(const ContextOptions& options = {});
    ~TestContext();
    TestContext(const TestContext&) = delete;
    TestContext& operator=(const TestContext&) = delete;

    void makeCurrent() const;
    void release() const;

    EGLDisplay display() const { return display_; }
    EGLConfig config() const { return config_; }
    EGLSurface surface() const { return surface_; }
    EGLContext context() const { return context_; }

private:
    EGLDisplay display_;
    EGLConfig config_;
    EGLSurface surface_;
    EGLContext context_;
};

struct Pixel {
    uint8_t r = 0;
    uint8_t g = 0;
    uint8_t b = 0;
    uint8_t a = 0;

    bool operator==(const Pixel&) const = default;
};

constexpr Pixel kBlack{0, 0, 0, 255};
constexpr Pixel kWhite{255, 255, 255, 255};
constexpr Pixel kRed{255, 0, 0, 255};
constexpr Pixel kGreen{0, 255, 0, 255};
constexpr Pixel kBlue{0, 0, 255, 255};

std::ostream& operator<<(std::ostream& stream, const Pixel& pixel);
bool nearlyEqual(Pixel first, Pixel second, int tolerance = 1);

// Compiles, links and uses a program. An attribute named `position` gets location 0.
GLuint useProgram(const std::string& vertexSource, const std::string& fragmentSource);

// Covers the viewport, with a client array of (±1, ±1, z) at location 0.
void drawQuad(float z = 0);

void clearTo(Pixel color);

// Bottom row first.
std::vector<Pixel> readPixels(int x, int y, int width, int height);
Pixel readPixel(int x, int y);

}  // namespace tessera::test
