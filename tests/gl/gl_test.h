// The fixture and the few steps that the tests of GL have in common.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "support/test_context.h"

// Makes a call and checks the error that it raises.
#define EXPECT_GL_ERROR(error, ...)                          \
    do {                                                     \
        __VA_ARGS__;                                         \
        EXPECT_EQ(glGetError(), static_cast<GLenum>(error)); \
    } while (false)

#define EXPECT_PIXEL_NEAR(x, y, ...) EXPECT_PRED3(nearlyEqual, readPixel(x, y), (Pixel __VA_ARGS__), 1)

namespace tessera::test {

constexpr int kSize = 16;
constexpr int kMiddle = kSize / 2;
constexpr Pixel kClear{0, 0, 0, 0};

// A current context of kSize x kSize. A test fails if it leaves a GL error behind.
class GlTest : public testing::Test {
protected:
    void TearDown() override { EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}); }

    TestContext context_{{.width = kSize, .height = kSize}};
};

// A fragment shader, in parts. It can read `uv`, which goes from 0 to 1 across the viewport.
struct Fragment {
    std::string body;
    std::string declarations;
    std::string extension;
};

GLuint useShader(const Fragment& fragment);
// The uniform `color` has location 0.
GLuint useColor(Pixel color);
// Shows unit 0's 2D texture.
GLuint useTextureShader();

// Each of these is new and bound. A texture has the nearest filters.
GLuint makeTexture(GLenum target = GL_TEXTURE_2D);
GLuint makeTexture(Pixel color, int size = 1);
GLuint makeBuffer(GLenum target, GLsizeiptr size, const void* data);
GLuint makeFramebuffer(GLenum target = GL_FRAMEBUFFER);
// Of kSize x kSize, attached to the draw framebuffer.
GLuint attachRenderbuffer(GLenum attachment, GLenum format, int samples = 0);
void attachTexture(GLuint texture, GLenum attachment = GL_COLOR_ATTACHMENT0, int level = 0);

void setFilters(GLenum minFilter, GLenum magFilter, GLenum target = GL_TEXTURE_2D);
void fillLevel(int level, int size, Pixel color, GLenum target = GL_TEXTURE_2D);

// Draws a quad, and returns the pixel in its middle.
Pixel drawAndRead(float z = 0);
// The same, of a 2D texture in framebuffer 0.
Pixel sample(GLuint texture);

GLint getInteger(GLenum pname);
GLenum framebufferStatus();

// A triangle strip that covers the viewport.
constexpr std::array<float, 8> kQuad{-1, -1, 1, -1, -1, 1, 1, 1};

}  // namespace tessera::test
