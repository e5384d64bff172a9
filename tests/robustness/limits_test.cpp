// Shaders and numbers beyond all reason are refused or contained, quickly.
#include <gmock/gmock.h>

#include <climits>
#include <cmath>

#include "base/sanitized.h"
#include "gl/gl_test.h"
#include "robustness/isolation.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

constexpr double kPromptSeconds = kSanitized ? 300 : 5;
constexpr const char* kPassThrough = "attribute vec4 position; void main() { gl_Position = position; }";
constexpr const char* kAllGreen = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }";

// Copies of `pattern`, with @ as 1 to `count` and $ as one less.
std::string chain(const std::string& pattern, int count) {
    std::string text;
    for (int i = 1; i <= count; ++i)
        for (const char c : pattern)
            text += c == '@' || c == '$' ? std::to_string(i - (c == '$')) : std::string{c};
    return text;
}

ISOLATED_TEST(Limits, AShaderOverOneIsRefusedPromptlyAndTheLogNamesIt) {
    const TestContext context;
    const std::pair<std::string, const char*> cases[] = {
        {"void main() { float a = " + chain("(", 100000) + "1.0" + chain(")", 100000) + "; }", "nesting"},
        {"void main() " + chain("{", 100000) + chain("}", 100000), "nesting"},
        {"#define M0 ;\n" + chain("#define M@ M$ M$\n", 40) + "void main() { M40 }", "macro expansion"},
        {"void f0() {}" + chain("void f@() { f$(); f$(); }", 40) + "void main() { f40(); }", "inline"},
        {"uniform sampler2D s; void f0() { gl_Position = texture2D(s, gl_Position.xy); }" +
             chain("void f@() { f$(); f$(); }", 14) + "void main() { f14(); }",
         "texture lookups"},
        {"void main() { float a[1000000000]; }", "components in one variable"},
    };
    for (const auto& [source, limit] : cases) {
        const double start = cpuSeconds();
        const std::string& vertex = source;  // A lambda cannot capture a structured binding.
        EXPECT_THAT([&] { useProgram(vertex, kAllGreen); },
                    testing::ThrowsMessage<std::runtime_error>(
                        testing::AllOf(HasSubstr("the limit of"), HasSubstr(limit))));
        EXPECT_LT(cpuSeconds() - start, kPromptSeconds) << limit;
    }
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

// Each is accepted, and stresses one part of the way from text to machine code.
TEST(Limits, ALargeShaderWithinThemIsDrawnInSeconds) {
    const std::string bodies[] = {
        chain("r = sin(r + uv.x);", 3000),
        chain("float v@ = uv.x * @.0 + r; r = v@ * uv.y;", 5000) + chain("r += v@ * r;", 5000),
        chain("if (uv.x < r * @.0) r = sqrt(r + uv.y) / uv.x;", 4000),
        chain("for (float i = 0.0; i < uv.x; i++) r += uv.y;", 2000),
        chain("if (r > @.0e9) return; r += uv.x;", 3000),
        chain("r += texture2D(image, uv * r).x;", 2048),
        "float a[4000], b[4000]; for (float i = 0.0; i < uv.x; i++) {" +
            chain("a[$] += r; r += b[$] * a[$]; b[$] = r;", 4000) + "}",
        "vec4 a[4000]; a[int(uv.x)] = vec4(1);" + chain("r += a[int(r) + @].x;", 200),
    };
    for (const std::string& body : bodies) {
        if (kSanitized && &body != bodies) continue;
        EXPECT_TRUE(passesInChild([&] {
            const TestContext context({.width = kSize, .height = kSize});
            makeTexture(kBlack, 4);
            glGenerateMipmap(GL_TEXTURE_2D);
            setFilters(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
            useShader({"gl_FragColor = vec4(0, 1, 0, 1); float r = uv.y;" + body + "if (r == -7.5) discard;",
                       "uniform sampler2D image;"});
            EXPECT_EQ(drawAndRead(), kGreen);
            EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
            EXPECT_LT(cpuSeconds(), kPromptSeconds);
        })) << body.substr(0, 100);
    }
}

// A 720p context that counts the reports of abandoned draws.
class Watched {
public:
    Watched() {
        glEnable(GL_DEBUG_OUTPUT_KHR);
        glDebugMessageCallbackKHR(
            [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void* count) {
                if (std::string_view(text).starts_with("A draw was abandoned"))
                    ++*static_cast<int*>(const_cast<void*>(count));
            },
            &reports_);
    }

    bool abandonedADraw() {
        glFinish();
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        return std::exchange(reports_, 0) > 0;
    }

private:
    TestContext context_{{.width = 1280, .height = 720}};
    int reports_ = 0;
};

void expectAbandonedPromptly(const std::function<void()>& draw) {
    setenv("TESSERA_THREADS", "2", 1);
    Watched context;
    draw();
    EXPECT_TRUE(context.abandonedADraw());
    std::printf("abandoned after %.2f s of CPU time\n", cpuSeconds());
    EXPECT_LT(cpuSeconds(), 2 * kPromptSeconds);
    useColor(kGreen);
    EXPECT_EQ(drawAndRead(), kGreen);
    EXPECT_FALSE(context.abandonedADraw());
}

TEST(EndlessLoops, InAFragmentShaderEndWithinSecondsOnEveryBackEnd) {
    const char* const loops[] = {
        "gl_FragColor = vec4(1); for (;;) {}",
        "while (uv.x < 2.0) gl_FragColor = fract(gl_FragColor * 1.7 + uv.x) / (uv.y + gl_FragColor.yzwx);",
        "for (;;) for (int i = 0; i < 1000; i++) gl_FragColor += texture2D(image, gl_FragColor.xy);",
    };
    for (const char* isa : {"", "portable"}) {
        if (kSanitized && *isa) continue;
        for (const char* loop : loops) {
            EXPECT_TRUE(passesInChild([&] {
                setenv("TESSERA_ISA", isa, 1);
                expectAbandonedPromptly([&] {
                    makeTexture(kRed, 64);
                    glGenerateMipmap(GL_TEXTURE_2D);
                    setFilters(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
                    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 16);
                    useShader({loop, "uniform sampler2D image;"});
                    drawQuad();
                });
            })) << isa
                << ": " << loop;
        }
    }
}

ISOLATED_TEST(EndlessLoops, InAVertexShaderEndWithinSecondsHoweverManyVerticesThereAre) {
    expectAbandonedPromptly([] {
        useProgram("attribute vec4 p; void main() { while (p.x < 2.0) gl_Position = sin(gl_Position + p); }",
                   kAllGreen);
        glDrawArraysInstancedEXT(GL_TRIANGLE_STRIP, 0, INT_MAX, INT_MAX);
    });
}

ISOLATED_TEST(EndlessLoops, CostOnlyTheirOwnDraw) {
    Watched context;
    // The depth decides which stage never ends, so no state changes between the draws.
    useProgram(R"(attribute vec4 position;
                  void main() { gl_Position = position; while (position.z > 0.4) gl_Position.x += 1.0; })",
               "void main() { gl_FragColor = vec4(0, 0.2, 0, 0); while (gl_FragCoord.z < 0.3) continue; }");
    glViewport(0, 0, 128, 64);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (const float z : {0.F, 0.5F, 0.F, -0.5F, 0.F}) drawQuad(z);
    EXPECT_TRUE(context.abandonedADraw());
    EXPECT_EQ(readPixel(100, 10), (Pixel{0, 3 * 51, 0, 0}));
}

ISOLATED_TEST(EndlessLoops, AreNotConfusedWithLongOnes) {
    Watched context;
    glViewport(0, 0, 4, 4);
    const GLuint program = useProgram(kPassThrough, R"(
        uniform int rounds;
        void main() {
            int sum = 0;
            for (int i = 0; i < rounds; i++) for (int j = 0; j < rounds; j++) sum += i - j + 1;
            gl_FragColor = vec4(0, sum == 1000000, 0, 1);
        })");
    glUniform1i(glGetUniformLocation(program, "rounds"), 1000);
    drawQuad();
    EXPECT_FALSE(context.abandonedADraw());
    EXPECT_EQ(readPixel(1, 1), kGreen);
}

ISOLATED_TEST(WildNumbers, IndicesAndOffsetsReadOnlyTheirOwnBuffer) {
    const TestContext context({.width = kSize, .height = kSize});
    useProgram(R"(attribute vec4 position; varying float foreign;
                  void main() {
                      foreign = float(position.x != 0.25 && position.x != 0.0);
                      gl_Position = vec4(0, 0, 0, 1);
                      gl_PointSize = 4.0;
                  })",
               "varying lowp float foreign; void main() { gl_FragColor = vec4(foreign, 1, 0, 1); }");
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    const std::vector<float> own(64, 0.25F);
    makeBuffer(GL_ARRAY_BUFFER, std::ssize(own) * 4, own.data());
    const GLuint indices[] = {0, 63, 64, 65, 1 << 16, 1 << 30, INT_MAX, 1U << 31, UINT_MAX};
    makeBuffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    glEnableVertexAttribArray(0);
    for (const uintptr_t offset : {0UL, 252UL, 256UL, 1UL << 31, 1UL << 32, UINTPTR_MAX - 3}) {
        for (const GLsizei stride : {0, 252, 1 << 30, INT_MAX - 3}) {
            glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, stride, std::bit_cast<void*>(offset));
            glDrawElements(GL_POINTS, INT_MAX, GL_UNSIGNED_INT, nullptr);
            glDrawElements(GL_POINTS, 9, GL_UNSIGNED_INT, std::bit_cast<void*>(offset));
            glDrawArrays(GL_POINTS, INT_MAX - 20, 20);
        }
    }
    EXPECT_EQ(readPixel(kMiddle, kMiddle), kGreen);
}

ISOLATED_TEST(WildNumbers, RectanglesAtTheIntegerLimitsTouchNothing) {
    const TestContext context({.width = kSize, .height = kSize});
    clearTo(kGreen);
    const GLuint texture = makeTexture(kBlue, kSize);
    useColor(kRed);
    for (const GLint corner : {INT_MAX, INT_MAX - 8, 1 << 30, INT_MIN}) {
        for (const GLsizei size : {kSize, INT_MAX}) {
            glViewport(corner, corner, size, size);
            drawQuad();
            glViewport(0, 0, kSize, kSize);
            glEnable(GL_SCISSOR_TEST);
            glScissor(corner, corner, size, size);
            clearTo(kRed);
            drawQuad();
            glDisable(GL_SCISSOR_TEST);
            EXPECT_GL_ERROR(GL_INVALID_VALUE,
                            glCopyTexSubImage2D(GL_TEXTURE_2D, 0, corner, 0, 0, 0, size, 1));
        }
        EXPECT_GL_ERROR(GL_NO_ERROR,
                        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, corner, corner, kSize, kSize));
        EXPECT_EQ(readPixels(corner, corner, kSize, kSize).back(), kClear);
    }
    EXPECT_THAT(readPixels(0, 0, kSize, kSize), testing::Each(kGreen));
    EXPECT_EQ(sample(texture), kBlue);
}

ISOLATED_TEST(WildNumbers, ATextureThatIsSampledWhileDrawnToShowsOnlyItsOwnTexels) {
    const TestContext context;
    makeFramebuffer();
    attachTexture(makeTexture(kGreen, 200));
    setFilters(GL_LINEAR, GL_LINEAR);
    glViewport(0, 0, 200, 200);
    const GLuint program = useShader(
        {"gl_FragColor = texture2D(image, uv.yx * scale);", "uniform sampler2D image; uniform float scale;"});
    for (const float scale : {1.F, -3.F, 1e30F, INFINITY, NAN}) {
        glUniform1f(glGetUniformLocation(program, "scale"), scale);
        drawQuad();
    }
    EXPECT_THAT(readPixels(0, 0, 200, 200), testing::Each(kGreen));
}

}  // namespace
}  // namespace tessera::test
