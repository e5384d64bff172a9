// Shaders as people write them, handed over through glShaderSource.
#include "gl/gl_test.h"
#include "robustness/isolation.h"

namespace tessera::test {
namespace {

using namespace std::string_literals;

constexpr const char* kVertexShader = "attribute vec4 position; void main() { gl_Position = position; }";
constexpr const char* kClean = R"(#version 100
#define SCALE(x) ((x) * 2.5e-1) // A quarter.
precision highp float;
/* Two
   lines. */
void main() {
    gl_FragColor = vec4(0, SCALE(4.0), 0, __LINE__ >= 7);
    if (__LINE__ != 8) discard;
}
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

Pixel drawWith(const std::vector<std::string>& pieces) {
    std::vector<const char*> strings;
    std::vector<GLint> lengths;
    for (const std::string& piece : pieces) {
        strings.push_back(piece.data());
        lengths.push_back(static_cast<GLint>(piece.size()));
    }
    const GLuint program = useProgram(kVertexShader, "void main() { gl_FragColor = vec4(1); }");
    std::array<GLuint, 2> shaders{};
    glGetAttachedShaders(program, 2, nullptr, shaders.data());
    glShaderSource(shaders[1], static_cast<GLsizei>(pieces.size()), strings.data(), lengths.data());
    glCompileShader(shaders[1]);
    glLinkProgram(program);
    clearTo(kBlack);
    return drawAndRead();
}

ISOLATED_TEST(ShaderText, DrawsAsTheCleanTextDoesHoweverItWasSaved) {
    const TestContext context({.width = kSize, .height = kSize});
    const std::string clean = kClean;
    std::string anyBytes;
    for (int byte = 0; byte < 256; ++byte)
        if (byte != '\n' && byte != '\r') anyBytes += static_cast<char>(byte);
    for (const std::string& text : {
             clean,
             replaced(clean, "\n", "\r\n"),
             replaced(clean, "\n", "\r"),
             "\xEF\xBB\xBF" + clean,
             replaced(replaced(clean, "Two", anyBytes), "quarter", anyBytes),
             clean.substr(0, clean.size() - 1),
             clean + '\0',
         }) {
        EXPECT_EQ(drawWith({text}), kGreen) << text;
    }
    // Files that are passed together each bring a mark and a NUL of their own.
    const size_t line = clean.find("precision");
    EXPECT_EQ(
        drawWith({"\xEF\xBB\xBF" + clean.substr(0, line) + '\0', "\xEF\xBB\xBF" + clean.substr(line) + '\0'}),
        kGreen);
}

ISOLATED_TEST(ShaderText, MayBeSplitAnywhere) {
    const TestContext context({.width = kSize, .height = kSize});
    const std::string text = "\xEF\xBB\xBF" + replaced(kClean, "\n", "\r\n");
    std::vector<std::string> pieces;
    for (const char character : text) pieces.insert(pieces.end(), {{character}, ""});
    EXPECT_EQ(drawWith(pieces), kGreen);
}

ISOLATED_TEST(ShaderText, CommonLibertiesAreAccepted) {
    const TestContext context({.width = kSize, .height = kSize});
    useProgram("uniform highp float shade;"s + kVertexShader, R"(
        uniform mediump float shade;
        #extension GL_OES_standard_derivatives : enable
        #define __ONE__ \
            dFdx(gl_FragCoord.x)
        void main() { gl_FragColor = vec4(shade, __ONE__, 0, 1); })");
    EXPECT_EQ(drawAndRead(), kGreen);
    EXPECT_THROW(
        useProgram(kVertexShader, "void main() {\n#extension GL_OES_standard_derivatives : enable\n}"),
        std::runtime_error);
}

ISOLATED_TEST(ShaderResults, StayInRangeWhetherFoldedOrComputed) {
    const TestContext context({.width = kSize, .height = kSize});
    for (const std::string precision : {"highp", "mediump"}) {
        for (const std::string one : {"1.0", "step(-1.0, uv.x)"}) {
            const std::string body = R"(
                PRECISION float tiny = -1e-10 * ONE, huge = 1e30 * ONE;
                bool good = fract(tiny) < 1.0 && fract(tiny) > 0.99;
                for (int i = -3; i < 4; i++)
                    good = good && abs(sin(huge * float(i))) <= 1.0 && abs(cos(huge * float(i))) <= 1.0;
                gl_FragColor = vec4(0, good, 0, 1);)";
            useShader({replaced(replaced(body, "PRECISION", precision), "ONE", one)});
            EXPECT_EQ(drawAndRead(), kGreen) << precision << ' ' << one;
        }
    }
}

ISOLATED_TEST(ShaderResults, WhatWasNeverWrittenIsZero) {
    const TestContext context({.width = kSize, .height = kSize});
    // The first program leaves ones wherever the second will look.
    for (const std::string write : {"true", "false"}) {
        const std::string head =
            "precision highp float; varying vec4 v, w[2]; const bool write = " + write + ";";
        useProgram(head + R"(attribute vec4 position;
                       void main() { gl_Position = position; if (write) v = w[0] = w[1] = vec4(1); })",
                   head + R"(float global; void give(out float value) { if (write) value = 1.0; }
                       void main() {
                           float local, given = 1.0, large[100];
                           int i = int(gl_FragCoord.x);
                           if (write) global = local = large[i] = 1.0;
                           give(given);
                           gl_FragColor = vec4(v.x + w[i].w + global + local + given + large[i], 1, 0, 1);
                       })");
        EXPECT_EQ(drawAndRead(), write == "true" ? (Pixel{255, 255, 0, 255}) : kGreen);
    }
}

}  // namespace
}  // namespace tessera::test
