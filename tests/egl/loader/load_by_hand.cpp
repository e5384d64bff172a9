// load_by_hand LIBRARY ROUNDS loads an EGL library, draws with it and unloads it, again and again.
// Each round prints "libglvnd" if that is what was loaded, and then the first word of GL_RENDERER.
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "egl/generated/api_list.h"

namespace {

PFNEGLGETPROCADDRESSPROC getProcAddress = nullptr;

#define CALL(function) reinterpret_cast<decltype(&function)>(getProcAddress(#function))
#define CHECK(condition) check(condition, #condition)

void check(bool condition, const char* text) {
    if (condition) return;
    std::fprintf(stderr, "failed: %s\n", text);
    std::exit(1);
}

void findEveryFunction() {
#define FIND(Result, name, ...) CHECK(getProcAddress(#name));
    TESSERA_EGL_FUNCTIONS(FIND, FIND, FIND)
}

void draw() {
    if (std::strstr(CALL(eglQueryString)(EGL_NO_DISPLAY, EGL_VERSION), "libglvnd")) std::puts("libglvnd");
    CHECK(std::strstr(CALL(eglQueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_MESA_platform_surfaceless"));
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    CHECK(CALL(eglQueryDevicesEXT)(1, &device, &count) && count == 1);
    CHECK(std::strstr(CALL(eglQueryDeviceStringEXT)(device, EGL_EXTENSIONS), "software"));
    EGLDisplay display = CALL(eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    EGLConfig config = nullptr;
    CHECK(CALL(eglInitialize)(display, nullptr, nullptr) && CALL(eglGetConfigs)(display, &config, 1, &count));

    const EGLint size[] = {EGL_WIDTH, 256, EGL_HEIGHT, 256, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLSurface surface = CALL(eglCreatePbufferSurface)(display, config, size);
    CHECK(CALL(eglMakeCurrent)(display, surface, surface,
                               CALL(eglCreateContext)(display, config, nullptr, version)));
    const auto* renderer = reinterpret_cast<const char*>(CALL(glGetString)(GL_RENDERER));
    std::puts(std::string(renderer, std::strcspn(renderer, " ")).c_str());
    CALL(glClearColor)(0, 1, 0, 1);
    CALL(glClear)(GL_COLOR_BUFFER_BIT);
    CHECK(CALL(eglReleaseThread)());

    // libglvnd reaches these through the vendor's own stubs.
    const EGLint preserve[] = {EGL_MAP_PRESERVE_PIXELS_KHR, EGL_TRUE, EGL_NONE};
    const uint32_t* pixels = nullptr;
    const auto getError = CALL(eglGetError);  // Looking it up clears the error.
    CHECK(!CALL(eglLockSurfaceKHR)(&count, surface, preserve) && getError() == EGL_BAD_DISPLAY);
    CHECK(!CALL(eglUnlockSurfaceKHR)(display, surface) && getError() == EGL_BAD_ACCESS);
    CHECK(CALL(eglLockSurfaceKHR)(display, surface, preserve));
    EGLAttribKHR address = 0;
    CHECK(CALL(eglQuerySurface64KHR)(display, surface, EGL_BITMAP_POINTER_KHR, &address));
    std::memcpy(static_cast<void*>(&pixels), &address, sizeof address);
    CHECK(pixels[0] == 0xff00ff00);
    CHECK(CALL(eglTerminate)(display));
}

}  // namespace

int main(int argc, char** argv) {
    CHECK(argc == 3);
    for (long rounds = std::strtol(argv[2], nullptr, 10); rounds > 0; --rounds) {
        void* library = dlopen(argv[1], RTLD_NOW);
        CHECK(library);
        getProcAddress = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
        findEveryFunction();
        draw();
        CHECK(dlclose(library) == 0);
    }
}
