#include "support/test_context.h"

#include <array>
#include <cstdlib>
#include <ostream>
#include <stdexcept>
#include <string_view>

namespace tessera::test {
namespace {

void requireEgl(bool succeeded, const std::string& call) {
    if (!succeeded) throw std::runtime_error(call + " failed with error " + std::to_string(eglGetError()));
}

std::string infoLog(GLuint object, PFNGLGETSHADERINFOLOGPROC get) {
    std::array<char, 4096> log{};
    get(object, log.size(), nullptr, log.data());
    return log.data();
}

void attachShader(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) throw std::runtime_error(infoLog(shader, glGetShaderInfoLog) + "\nin:\n" + source);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

EGLDisplay headlessDisplay() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    requireEgl(eglInitialize(display, nullptr, nullptr), "eglInitialize");
    return display;
}

EGLConfig findConfig(EGLDisplay display, const ContextOptions& options, EGLint surfaceType) {
    const EGLint red = options.color == ColorBits::Rgb565 ? 5 : 8;
    const EGLint alpha = options.color == ColorBits::Rgba8 ? 8 : 0;
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, surfaceType, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, red,
        EGL_ALPHA_SIZE, alpha, EGL_DEPTH_SIZE, options.depth, EGL_STENCIL_SIZE, options.stencil,
        EGL_SAMPLES, options.samples, EGL_NONE,
    };
    // clang-format on
    std::array<EGLConfig, 64> configs{};
    EGLint count = 0;
    requireEgl(eglChooseConfig(display, wanted, configs.data(), configs.size(), &count), "eglChooseConfig");
    for (int i = 0; i < count; ++i) {
        const auto has = [&](EGLint attribute, EGLint expected) {
            EGLint value = 0;
            return eglGetConfigAttrib(display, configs[i], attribute, &value) && value == expected;
        };
        if (has(EGL_RED_SIZE, red) && has(EGL_ALPHA_SIZE, alpha) && has(EGL_DEPTH_SIZE, options.depth) &&
            has(EGL_STENCIL_SIZE, options.stencil) && has(EGL_SAMPLES, options.samples)) {
            return configs[i];
        }
    }
    throw std::runtime_error("no config has exactly these buffers");
}

void requireTessera() {
    const auto* renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    if (!renderer) throw std::runtime_error("no context is current");
    if (!std::string_view(renderer).starts_with("Tessera")) {
        throw std::runtime_error(std::string("GL_RENDERER is ") + renderer);
    }
}

TestContext::TestContext(const ContextOptions& options)
    : display_(headlessDisplay()), config_(findConfig(display_, options)) {
    const EGLint size[] = {EGL_WIDTH, options.width, EGL_HEIGHT, options.height, EGL_NONE};
    surface_ = eglCreatePbufferSurface(display_, config_, size);
    requireEgl(surface_ != EGL_NO_SURFACE, "eglCreatePbufferSurface");

    std::vector<EGLint> attributes = options.attributes;
    attributes.insert(attributes.end(), {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
    context_ = eglCreateContext(display_, config_, options.shareWith, attributes.data());
    requireEgl(context_ != EGL_NO_CONTEXT, "eglCreateContext");
    makeCurrent();
    requireTessera();
}

TestContext::~TestContext() {
    if (eglGetCurrentContext() == context_) eglReleaseThread();
    eglDestroyContext(display_, context_);
    eglDestroySurface(display_, surface_);
}

void TestContext::makeCurrent() const {
    requireEgl(eglMakeCurrent(display_, surface_, surface_, context_), "eglMakeCurrent");
}

void TestContext::release() const {
    requireEgl(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT), "eglMakeCurrent");
}

std::ostream& operator<<(std::ostream& stream, const Pixel& pixel) {
    return stream << '(' << +pixel.r << ", " << +pixel.g << ", " << +pixel.b << ", " << +pixel.a << ')';
}

bool nearlyEqual(Pixel first, Pixel second, int tolerance) {
    return std::abs(first.r - second.r) <= tolerance && std::abs(first.g - second.g) <= tolerance &&
           std::abs(first.b - second.b) <= tolerance && std::abs(first.a - second.a) <= tolerance;
}

GLuint useProgram(const std::string& vertexSource, const std::string& fragmentSource) {
    const GLuint program = glCreateProgram();
    attachShader(program, GL_VERTEX_SHADER, vertexSource);
    attachShader(program, GL_FRAGMENT_SHADER, fragmentSource);
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw std::runtime_error(infoLog(program, glGetProgramInfoLog));
    glUseProgram(program);
    return program;
}

void drawQuad(float z) {
    const float corners[] = {-1, -1, z, 1, -1, z, -1, 1, z, 1, 1, z};
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisableVertexAttribArray(0);
}

void clearTo(Pixel color) {
    const auto unit = [](uint8_t channel) { return static_cast<float>(channel) / 255; };
    glClearColor(unit(color.r), unit(color.g), unit(color.b), unit(color.a));
    glClear(GL_COLOR_BUFFER_BIT);
}

std::vector<Pixel> readPixels(int x, int y, int width, int height) {
    std::vector<Pixel> pixels(static_cast<size_t>(width) * height);
    glReadPixels(x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

Pixel readPixel(int x, int y) { return readPixels(x, y, 1, 1)[0]; }

}  // namespace tessera::test
