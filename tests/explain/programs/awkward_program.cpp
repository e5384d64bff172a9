// awkward-program HABIT
// Does one of the things that make a program hard to watch. Each frame is 8x8, with its number in red.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <functional>
#include <map>
#include <thread>

#include "support/test_context.h"

namespace tessera::test {
namespace {

const ContextOptions kSmall{.width = 8, .height = 8};

void clearToNumber(int number) { clearTo({static_cast<uint8_t>(number), 0, 0, 255}); }

void finishFrame(int number) {
    clearToNumber(number);
    glFinish();
}

void closeDescriptors() {
    const TestContext context(kSmall);
    finishFrame(1);
    closefrom(STDERR_FILENO + 1);
    clearenv();
    finishFrame(2);
}

void forkInBetween() {
    const TestContext context(kSmall);
    finishFrame(1);
    if (fork() == 0) {
        finishFrame(2);
        _exit(0);
    }
    wait(nullptr);
    finishFrame(3);
}

void drawOnThreads() {
    std::vector<std::jthread> threads;
    for (int first = 1; first < 20; first += 5) {
        threads.emplace_back([first] {
            const TestContext context(kSmall);
            for (int i = 0; i < 5; i++) finishFrame(first + i);
        });
    }
}

void finishBeforeEachSwap() {
    const TestContext context(kSmall);
    glFinish();
    for (int number = 1; number <= 3; number++) {
        finishFrame(number);
        readPixel(0, 0);
        eglSwapBuffers(context.display(), context.surface());
    }
}

void neverEnd() {
    const TestContext context(kSmall);
    std::printf("started\n");
    for (int number = 1;; number++) finishFrame(number);
}

GLuint useFlatProgram() {
    return useProgram("attribute vec4 position; void main() { gl_Position = position; }",
                      "void main() { gl_FragColor = vec4(1.0); }");
}

void useOddLabel() {
    const TestContext context(kSmall);
    glObjectLabelKHR(GL_PROGRAM_KHR, useFlatProgram(), -1, "\"небо\" %s\n\x1b[2J\xc2\x9b\xff");
    drawQuad(2);
}

// Clears the surface, blits a texture over it, and adds two instances of a quad.
void drawInstances() {
    const TestContext context(kSmall);
    const GLuint program = useProgram(
        "attribute vec4 position; attribute float shade; varying vec3 v;"
        "void main() { gl_Position = vec4(position.xy, 0, 1); v = vec3(shade, 7, position.x); }",
        "varying highp vec3 v; void main() { gl_FragColor = vec4(v.x, 0, v.z, 1); }");
    const std::array<float, 8> corners{-1, -1, 1, -1, -1, 1, 1, 1};
    const std::array<float, 2> shades{0.2f, 0.4f};
    const GLint shade = glGetAttribLocation(program, "shade");
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners.data());
    glVertexAttribPointer(shade, 1, GL_FLOAT, GL_FALSE, 0, shades.data());
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(shade);
    glVertexAttribDivisorANGLE(shade, 1);

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindTexture(GL_TEXTURE_2D, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
    clearToNumber(10);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER_NV, 0);
    clearToNumber(1);
    glBlitFramebufferNV(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArraysInstancedANGLE(GL_TRIANGLE_STRIP, 0, 4, 2);
    glFinish();
}

// Two mistakes that are one cause, the first a note and the second a warning.
void failDepthTestTwice() {
    const TestContext context(kSmall);
    useFlatProgram();
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    drawQuad(0);
    drawQuad(0.5f);
    glDepthFunc(GL_NEVER);
    drawQuad(0);
}

void failToCompile() {
    const TestContext context(kSmall);
    const GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    const char* source = "void main() { gl_FragColor = colour; }";
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glBindBuffer(GL_TEXTURE_2D, 1);
    for (GLuint index = 100; index < 200; index++) glEnableVertexAttribArray(index);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glClear(GL_DEPTH_TEST);
}

}  // namespace
}  // namespace tessera::test

int main(int argc, char** argv) {
    using namespace tessera::test;
    const std::map<std::string, std::function<void()>> habits{
        {"close", closeDescriptors},  {"fork", forkInBetween},          {"threads", drawOnThreads},
        {"endless", neverEnd},        {"finish", finishBeforeEachSwap}, {"label", useOddLabel},
        {"instances", drawInstances}, {"errors", failToCompile},        {"depth", failDepthTestTwice}};
    habits.at(argc == 2 ? argv[1] : "")();
}
