#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "support/test_context.h"

// Every EGL function returns zero of its type when it fails.
#define EXPECT_EGL_ERROR(call, error)    \
    do {                                 \
        EXPECT_FALSE(call);              \
        EXPECT_EQ(eglGetError(), error); \
    } while (false)

namespace tessera::test {

// A list of attributes with its terminator, which lives as long as the call that it is written in.
template <typename Word>
class AttributeList {
public:
    AttributeList(std::initializer_list<Word> words) : words_(words) { words_.push_back(EGL_NONE); }
    operator const Word*() const { return words_.data(); }

private:
    std::vector<Word> words_;
};
using Ints = AttributeList<EGLint>;
using Attribs = AttributeList<EGLAttrib>;

inline EGLContext createEs2Context(EGLDisplay display, EGLConfig config, EGLContext share = EGL_NO_CONTEXT) {
    return eglCreateContext(display, config, share, Ints{EGL_CONTEXT_CLIENT_VERSION, 2});
}

constexpr EGLint kUnwritten = -12345;

// One attribute, through eglGetConfigAttrib, eglQuerySurface, eglQueryContext or the like.
inline EGLint query(EGLBoolean (*function)(EGLDisplay, void*, EGLint, EGLint*), EGLDisplay display,
                    void* object, EGLint attribute) {
    EGLint value = kUnwritten;
    EXPECT_TRUE(function(display, object, attribute, &value)) << "attribute " << attribute;
    return value;
}

// `folder` is "fd" for this process's open files, or "task" for its threads.
inline ptrdiff_t countOwn(const std::string& folder) {
    return std::distance(std::filesystem::directory_iterator("/proc/self/" + folder), {});
}

// The window buffers that a process has mapped.
inline int countSharedBuffers(const std::string& process = "self") {
    std::ifstream maps("/proc/" + process + "/maps");
    int count = 0;
    for (std::string line; std::getline(maps, line);)
        count += line.find("tessera-window") != std::string::npos;
    return count;
}

// A context that is current on a window. Its end terminates the display.
class WindowContext {
public:
    WindowContext(EGLDisplay display, EGLConfig config, EGLSurface surface)
        : display_(display), surface_(surface) {
        EXPECT_NE(surface, EGL_NO_SURFACE) << eglGetError();
        EXPECT_TRUE(eglMakeCurrent(display, surface, surface, createEs2Context(display, config)));
        requireTessera();
    }
    ~WindowContext() {
        eglReleaseThread();
        eglTerminate(display_);
    }

    EGLSurface surface() const { return surface_; }
    EGLint get(EGLint attribute) const { return query(eglQuerySurface, display_, surface_, attribute); }
    EGLBoolean swap() const { return eglSwapBuffers(display_, surface_); }
    EGLBoolean show(Pixel color) const {
        clearTo(color);
        return swap();
    }

private:
    EGLDisplay display_;
    EGLSurface surface_;
};

inline void fillRect(int x, int y, int width, int height, Pixel color) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    clearTo(color);
    glDisable(GL_SCISSOR_TEST);
}

constexpr Pixel fromArgb(uint32_t word) {
    return {static_cast<uint8_t>(word >> 16), static_cast<uint8_t>(word >> 8), static_cast<uint8_t>(word),
            static_cast<uint8_t>(word >> 24)};
}

}  // namespace tessera::test
