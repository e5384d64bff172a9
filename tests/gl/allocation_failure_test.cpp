// Fails each allocation of a typical program in turn, on whichever thread makes it.
#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "base/sanitized.h"
#include "gl_test.h"

// The driver has its own operator new, so this replaces glibc's functions, as a sanitizer also would.
#if defined(__GLIBC__) && !TESSERA_SANITIZED

namespace {

std::atomic<long> allocationsUntilFailure{0};  // Nothing fails once it is zero or less.

bool failsNow() {
    if (allocationsUntilFailure.load() <= 0 || allocationsUntilFailure.fetch_sub(1) != 1) return false;
    errno = ENOMEM;
    return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are glibc's.
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_memalign(size_t alignment, size_t size);

[[gnu::visibility("default")]] void* malloc(size_t size) noexcept {
    return failsNow() ? nullptr : __libc_malloc(size);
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
                                void main() { gl_FragColor = tint * texture2D(image, uv); })"}};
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

TEST(AllocationFailure, IsReportedOrOvercomeAndLeavesTheContextUsable) {
    long failing = 1;
    for (;; ++failing) {
        const TestContext context({.width = kSize, .height = kSize});
        allocationsUntilFailure = failing;
        const Pixel pixel = runTypicalProgram();
        if (allocationsUntilFailure.exchange(0) > 0) break;

        const GLenum error = glGetError();
        ASSERT_TRUE(error == GL_OUT_OF_MEMORY || (error == GL_NO_ERROR && pixel == kGreen))
            << "allocation " << failing << " gave error " << error << " and " << pixel;
        clearTo(kBlack);
        ASSERT_EQ(runTypicalProgram(), kGreen) << "after allocation " << failing;
        ASSERT_EQ(glGetError(), GLenum{GL_NO_ERROR}) << "after allocation " << failing;
    }
    EXPECT_GT(failing, 100) << "the driver's allocations are not being seen";
}

}  // namespace
}  // namespace tessera::test

#endif
