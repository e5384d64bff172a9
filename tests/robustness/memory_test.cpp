// However long a program goes without a flush, it stays far below the cap on memory.
#include "base/sanitized.h"
#include "gl/gl_test.h"
#include "robustness/isolation.h"
#include "robustness/scene/scene.h"

namespace tessera::test {
namespace {

// Runs `step` that many times, each leaving work behind, and demands that the last draws green.
void expectBounded(int rounds, const std::function<void(int)>& step) {
    for (int round = kSanitized ? rounds / 20 : rounds; round > 0; --round) step(round);
    EXPECT_EQ(readPixel(0, 0), kGreen);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    if (!kSanitized) {
        EXPECT_LT(statusBytes("VmHWM:") >> 20, 200);
    }
}

struct TinyContext : TestContext {
    TinyContext() : TestContext({.width = 2, .height = 2}) {}
};

ISOLATED_TEST(Memory, AMillionDraws) {
    const TinyContext context;
    useShader({"gl_FragColor = color;", "uniform vec4 color;"});
    expectBounded(1000000, [](int round) {
        glUniform4f(0, static_cast<float>(round - 1), 1, 0, 1);
        drawQuad();
    });
}

ISOLATED_TEST(Memory, AMillionClears) {
    const TestContext context;
    expectBounded(1000000, [](int) { clearTo(kGreen); });
}

ISOLATED_TEST(Memory, ThousandsOfProgramsDeletedAfterOneDraw) {
    const TinyContext context;
    std::string body;
    for (int i = 0; i < 40; ++i) body += "gl_FragColor.r = sin(gl_FragColor.r + uv.x);";
    body += "gl_FragColor = vec4(gl_FragColor.r > 2.0, 1, 0, 1);";
    expectBounded(2000, [&](int) {
        glDeleteProgram(useShader({body}));
        drawQuad();
    });
}

ISOLATED_TEST(Memory, ThousandsOfVariantsOfOneProgram) {
    const TinyContext context;
    useColor(kGreen);
    glEnable(GL_BLEND);
    const auto factor = [](int digits) { return static_cast<GLenum>(GL_SRC_COLOR + digits % 8); };
    expectBounded(4096, [&](int round) {
        glBlendFuncSeparate(factor(round), factor(round >> 3), factor(round >> 6), factor(round >> 9));
        if (round == 1) glDisable(GL_BLEND);
        drawQuad();
    });
    if (!kSanitized) {
        EXPECT_LT(heapBytes() >> 20, 80);
    }
}

ISOLATED_TEST(Memory, ABufferReplacedAfterEachDraw) {
    const TinyContext context;
    useColor(kGreen);
    makeBuffer(GL_ARRAY_BUFFER, 0, nullptr);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    expectBounded(80, [](int) {
        glBufferData(GL_ARRAY_BUFFER, 8 << 20, nullptr, GL_STREAM_DRAW);
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof kQuad, kQuad.data());
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    });
}

void defineLargeTexture() {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2048, 1024, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

ISOLATED_TEST(Memory, ATextureReplacedAfterEachDraw) {
    const TinyContext context;
    useShader({"gl_FragColor = texture2D(image, uv) + vec4(0, 1, 0, 1);", "uniform sampler2D image;"});
    expectBounded(80, [](int) {
        const GLuint texture = makeTexture();
        defineLargeTexture();
        drawQuad();
        glDeleteTextures(1, &texture);
    });
}

ISOLATED_TEST(Memory, ATargetReplacedAfterEachDraw) {
    const TinyContext context;
    useShader({"gl_FragColor = vec4(sin(sin(sin(uv.x))) > 2.0, 1, 0, 1);"});
    makeFramebuffer();
    glViewport(0, 0, 2048, 1024);
    expectBounded(80, [texture = 0U](int) mutable {
        glDeleteTextures(1, &texture);
        texture = makeTexture();
        defineLargeTexture();
        attachTexture(texture);
        drawQuad();
    });
}

ISOLATED_TEST(Memory, ACopyReplacedAfterEachDraw) {
    const TestContext context({.width = 2048, .height = 1024});
    clearTo(kGreen);
    expectBounded(80, [](int) {
        const GLuint texture = makeTexture();
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 2048, 1024, 0);
        glDeleteTextures(1, &texture);
    });
}

#if !TESSERA_SANITIZED
ISOLATED_TEST(Memory, RunningOutIsAnErrorThatDeletingCures) {
    const TestContext context({.width = kSceneSize, .height = kSceneSize});
    const std::vector<Pixel> usual = drawScene();
    std::vector<GLuint> buffers;
    buffers.reserve(1000);
    for (GLsizeiptr size = 64 << 20; size >= 4096; size /= 4) {
        GLenum error = GL_NO_ERROR;
        for (; error == GL_NO_ERROR && buffers.size() < buffers.capacity(); error = glGetError())
            buffers.push_back(makeBuffer(GL_ARRAY_BUFFER, size, nullptr));
        ASSERT_EQ(error, GLenum{GL_OUT_OF_MEMORY});
    }
    glDeleteBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    EXPECT_TRUE(drawScene() == usual);
}
#endif

ISOLATED_TEST(Memory, NewStorageNeverShowsOld) {
    const TestContext context;
    makeFramebuffer();
    for (const int size : {4, 100, 300}) {
        const GLsizeiptr bytes = GLsizeiptr{size} * size * 4;
        const GLuint oldBuffer = makeBuffer(GL_ARRAY_BUFFER, bytes, std::vector<char>(bytes, 'x').data());
        const GLuint oldTexture = makeTexture(kWhite, size);
        glDeleteBuffers(1, &oldBuffer);
        glDeleteTextures(1, &oldTexture);

        makeBuffer(GL_ARRAY_BUFFER, bytes, nullptr);
        const auto* mapped =
            static_cast<const char*>(glMapBufferRangeEXT(GL_ARRAY_BUFFER, 0, bytes, GL_MAP_READ_BIT_EXT));
        EXPECT_EQ(std::count(mapped, mapped + bytes, 0), bytes);

        attachTexture(makeTexture());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &kClear);
        EXPECT_TRUE(readPixels(0, 0, size, size) == std::vector<Pixel>(bytes / 4, kClear));
    }
}

}  // namespace
}  // namespace tessera::test
