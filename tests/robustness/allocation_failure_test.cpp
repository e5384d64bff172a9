// Fails each allocation of a typical program in turn, from eglInitialize to eglTerminate.
#include <sys/mman.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "base/sanitized.h"
#include "gl/gl_test.h"
#include "robustness/isolation.h"

// The driver has its own operator new, so this replaces glibc's functions, as a sanitizer also would.
#if defined(__GLIBC__) && !TESSERA_SANITIZED

namespace {

// Allocations are numbered from 1. Those in this range fail.
std::atomic<long> allocations{0};
std::atomic<long> firstFailing{0};
std::atomic<long> lastFailing{0};

bool failsNow() {
    if (lastFailing == 0) return false;
    const long number = ++allocations;
    if (number < firstFailing || number > lastFailing) return false;
    errno = ENOMEM;
    return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are glibc's.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

[[gnu::visibility("default")]] void* malloc(size_t size) noexcept {
    return failsNow() ? nullptr : __libc_malloc(size);
}

[[gnu::visibility("default")]] void* calloc(size_t count, size_t size) noexcept {
    return failsNow() ? nullptr : __libc_calloc(count, size);
}

[[gnu::visibility("default")]] void* aligned_alloc(size_t alignment, size_t size) noexcept {
    return failsNow() ? nullptr : __libc_memalign(alignment, size);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace tessera::test {
namespace {

// Draws a mipmapped texture into a framebuffer object, copies that out, and returns a pixel of the copy.
// It allocates nothing itself.
Pixel runTypicalProgram() {
    const std::pair<GLenum, const char*> sources[] = {
        {GL_VERTEX_SHADER, "attribute vec4 p; varying vec2 uv; void main() { uv = p.xy; gl_Position = p; }"},
        {GL_FRAGMENT_SHADER,
         R"(precision mediump float; uniform sampler2D image; uniform vec4 tint; varying vec2 uv;
                                void main() {
                                    float tooLargeForTheStack[300];
                                    tooLargeForTheStack[int(uv.x)] = 1.0;
                                    gl_FragColor = tint * texture2D(image, uv) * tooLargeForTheStack[int(uv.y)];
                                })"}};
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] : sources) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glBindAttribLocation(program, 0, "p");
    glLinkProgram(program);
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "tint"), 0, 1, 0, 1);

    makeTexture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 std::array{kWhite, kWhite}.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    makeFramebuffer();
    attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_OES);
    attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    makeBuffer(GL_ARRAY_BUFFER, sizeof kQuad, kQuad.data());
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, std::array<uint8_t, 4>{0, 1, 2, 3}.data());
    glBufferSubData(GL_ARRAY_BUFFER, 0, 8, kQuad.data());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kRed);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER_NV, 0);
    glBlitFramebufferNV(0, 0, kSize, kSize, 0, 0, kSize, kSize, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    Pixel pixel;
    glReadPixels(kMiddle, kMiddle, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    glDeleteProgram(program);
    glFinish();
    return pixel;
}

// Makes an EGL call. If that fails, it must be for lack of memory, and must succeed once there is some.
template <typename Call>
auto persist(Call call) {
    if (const auto result = call()) return result;
    lastFailing = 0;
    EXPECT_EQ(eglGetError(), EGL_BAD_ALLOC);
    const auto result = call();
    EXPECT_TRUE(result);
    return result;
}

EGLDisplay makeContextCurrent() {
    static constexpr EGLint kWanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_ALPHA_SIZE, 8, EGL_NONE};
    static constexpr EGLint kSizes[] = {EGL_WIDTH, kSize, EGL_HEIGHT, kSize, EGL_NONE};
    static constexpr EGLint kVersion[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display =
        persist([] { return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr); });
    persist([&] { return eglInitialize(display, nullptr, nullptr); });
    EGLConfig config = nullptr;
    EGLint count = 0;
    persist([&] { return eglChooseConfig(display, kWanted, &config, 1, &count); });
    EGLSurface surface = persist([&] { return eglCreatePbufferSurface(display, config, kSizes); });
    EGLContext context = persist([&] { return eglCreateContext(display, config, nullptr, kVersion); });
    persist([&] { return eglMakeCurrent(display, surface, surface, context); });
    return display;
}

void runWithFailures(long first, long last) {
    firstFailing = first;
    lastFailing = last;
    EGLDisplay display = makeContextCurrent();
    const Pixel pixel = runTypicalProgram();
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR || pixel != kGreen) {
        lastFailing = 0;
        ASSERT_EQ(error, GLenum{GL_OUT_OF_MEMORY}) << pixel;
        clearTo(kBlack);
        ASSERT_EQ(runTypicalProgram(), kGreen);
        ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    }
    persist([] { return eglReleaseThread(); });
    persist([&] { return eglTerminate(display); });
    lastFailing = 0;
}

// Each turn has a new process, so that what the driver makes only once fails too.
void failInTurn(const char* variable, const char* value, long runLength, long step) {
    if (std::getenv("TESSERA_TEST_EXHAUSTIVE")) step = 1;
    auto& reached = *static_cast<long*>(
        mmap(nullptr, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    for (long first = 1; first == 1 || reached >= first - step; first += step) {
        ASSERT_TRUE(passesInChild([&] {
            setenv("TESSERA_THREADS", "1", 1);
            setenv(variable, value, 1);
            runWithFailures(first, first + runLength - 1);
            reached = allocations;
        })) << "at allocation "
            << first;
    }
    std::printf("%ld allocations, tried in steps of %ld\n", reached, step);
    EXPECT_GT(reached, 300) << "the driver's allocations are not being seen";
}

TEST(AllocationFailure, OfOneIsReportedOrOvercome) { failInTurn("TESSERA_THREADS", "1", 1, 7); }
TEST(AllocationFailure, OfAllFromThereOnIsReported) { failInTurn("TESSERA_THREADS", "1", 1 << 30, 23); }
TEST(AllocationFailure, OnWorkersIsReportedOrOvercome) { failInTurn("TESSERA_THREADS", "3", 1, 29); }
TEST(AllocationFailure, InTheInterpreterIsReportedOrOvercome) {
    failInTurn("TESSERA_BACKEND", "interpreter", 1, 19);
}

}  // namespace
}  // namespace tessera::test

#endif
