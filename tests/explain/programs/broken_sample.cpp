// broken-sample SCENE KEYS MISTAKE
// Draws three frames of a sample's own scene at time 0, after pressing KEYS, and with one of the mistakes
// below.
#include <EGL/egl.h>

#include <memory>
#include <string_view>

#include "scenes/clipping.h"
#include "scenes/depth.h"
#include "scenes/varying.h"
#include "toolkit/offscreen.h"

namespace {

constexpr int kWidth = 60;
constexpr int kHeight = 80;

std::string_view mistake;

}  // namespace

// The linker sends the scenes' calls here, and REAL reaches the driver.
#define WRAP(call, ...)                      \
    extern "C" decltype(call) __real_##call; \
    extern "C" void __wrap_##call(__VA_ARGS__)
#define REAL(call) __real_##call

WRAP(glBufferData, GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
    REAL(glBufferData)(target, mistake == "size-in-floats" ? size / 4 : size, data, usage);
}
WRAP(glClear, GLbitfield mask) {
    if (mistake == "clear-depth-to-0") glClearDepthf(0);
    REAL(glClear)(mask);
}
WRAP(glDepthMask, GLboolean on) {
    if (mistake != "mask-left-off" || !on) REAL(glDepthMask)(on);
}
WRAP(glDrawArrays, GLenum mode, GLint first, GLsizei count) {
    REAL(glDrawArrays)(mode, first, mistake == "count-triangles" ? count / 3 : count);
}
WRAP(glEnableVertexAttribArray, GLuint index) {
    if (mistake != "only-first-array" || index == 0) REAL(glEnableVertexAttribArray)(index);
}
WRAP(glTexParameteri, GLenum target, GLenum name, GLint value) {
    if (mistake != "default-filter") REAL(glTexParameteri)(target, name, value);
}
WRAP(glUniform1f, GLint location, GLfloat value) {
    if (mistake != "float-unset") REAL(glUniform1f)(location, value);
}
WRAP(glUniform3fv, GLint location, GLsizei count, const GLfloat* values) {
    if (mistake != "colour-unset") REAL(glUniform3fv)(location, count, values);
}
WRAP(glUniformMatrix4fv, GLint location, GLsizei count, GLboolean transpose, const GLfloat* values) {
    REAL(glUniformMatrix4fv)(location, count, transpose || mistake == "transpose", values);
}
WRAP(glUseProgram, GLuint program) {
    if (mistake != "program-unused") REAL(glUseProgram)(program);
}

namespace {

std::unique_ptr<samples::Scene> makeScene(std::string_view name) {
    if (name == "depth") return std::make_unique<samples::DepthScene>();
    if (name == "clipping") return std::make_unique<samples::ClippingScene>();
    return std::make_unique<samples::VaryingScene>();
}

void switchToSurfaceWithoutDepth() {
    EGLDisplay display = eglGetCurrentDisplay();
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, kWidth, EGL_HEIGHT, kHeight, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglChooseConfig(display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

void spoilSetup() {
    if (mistake == "no-depth-size") switchToSurfaceWithoutDepth();
    if (mistake == "viewport-before-size") glViewport(0, 0, 0, 0);
    if (mistake == "enable-texture-2d") glEnable(GL_TEXTURE_2D);
    if (mistake == "wrong-winding") {
        glFrontFace(GL_CW);
        glEnable(GL_CULL_FACE);
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    mistake = argv[3];
    const toolkit::Offscreen offscreen({kWidth, kHeight});
    spoilSetup();
    const std::unique_ptr<samples::Scene> scene = makeScene(argv[1]);
    for (const char key : std::string_view(argv[2])) scene->press(key);
    constexpr int kWholeRatio = kWidth / kHeight;
    for (int frame = 0; frame < 3; frame++) {
        scene->draw(0, mistake == "integer-aspect" ? kWholeRatio : static_cast<float>(kWidth) / kHeight);
        eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    }
}
