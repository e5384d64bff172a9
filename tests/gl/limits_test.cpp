// Each limit that glGet reports, used to the full.
#include <vector>

#include "gl_test.h"

namespace tessera::test {
namespace {

using Limits = GlTest;

// `pattern` once for each number below `count`, with that number in place of every '#'.
std::string repeated(int count, const std::string& pattern) {
    std::string text;
    for (int number = 0; number < count; ++number) {
        for (const char character : pattern)
            text += character == '#' ? std::to_string(number) : std::string{character};
    }
    return text;
}

TEST_F(Limits, EveryAttributeReachesTheFragmentShaderInAVarying) {
    const std::string varyings = repeated(16, "varying highp vec4 v#;");
    const GLuint program =
        useProgram(varyings + repeated(15, "attribute vec4 a#;") + "attribute vec4 position; void main() {" +
                       repeated(15, "v# = a#;") + "v15 = vec4(15, 16, 17, 18); gl_Position = position; }",
                   varyings + "void main() { bool same = gl_FragCoord.x > 0.0 && gl_FrontFacing;" +
                       repeated(16, "same = same && v# == vec4(#) + vec4(0, 1, 2, 3);") +
                       "gl_FragColor = vec4(same); }");
    for (int i = 0; i < 15; ++i) {
        const auto first = static_cast<float>(i);
        glVertexAttrib4f(glGetAttribLocation(program, ("a" + std::to_string(i)).c_str()), first, first + 1,
                         first + 2, first + 3);
    }
    EXPECT_EQ(drawAndRead(), kWhite);
}

TEST_F(Limits, BothStagesReadAllOfTheirTextures) {
    const GLuint program = useProgram(
        "attribute vec4 position; uniform sampler2D first[16]; varying float sum; void main() { sum = 0.0;" +
            repeated(16, "sum += float(texture2D(first[#], vec2(0)).r * 255.0 > #.5);") +
            "gl_Position = position; }",
        "precision highp float; uniform sampler2D second[16]; varying float sum; void main() { float own = "
        "0.0;" +
            repeated(16, "own += float(texture2D(second[#], vec2(0)).r * 255.0 > 16.0 + #.5);") +
            "gl_FragColor = vec4(sum, own, 0, 0) / 255.0; }");
    std::array<GLint, 32> units{};
    for (uint8_t unit = 0; unit < 32; ++unit) {
        units[unit] = unit;
        glActiveTexture(GL_TEXTURE0 + unit);
        makeTexture(Pixel{static_cast<uint8_t>(unit + 1)});
    }
    glUniform1iv(glGetUniformLocation(program, "first"), 16, units.data());
    glUniform1iv(glGetUniformLocation(program, "second"), 16, &units[16]);
    EXPECT_EQ(drawAndRead(), (Pixel{16, 16, 0, 0}));
}

TEST_F(Limits, BothStagesHoldAllOfTheirUniformVectors) {
    const GLuint program = useProgram(
        R"(attribute vec4 position; uniform vec4 first[1024]; varying float last;
           void main() { last = first[int(position.w) * 1023].w; gl_Position = position; })",
        R"(precision highp float; uniform vec4 second[1024]; varying float last;
           void main() { gl_FragColor = vec4(last, second[int(last) * 1023].w, 0, 0); })");
    std::vector<float> values(size_t{4} * 1024);
    values.back() = 1;
    for (const char* name : {"first", "second"})
        glUniform4fv(glGetUniformLocation(program, name), 1024, values.data());
    EXPECT_EQ(drawAndRead(), (Pixel{255, 255, 0, 0}));
}

TEST_F(Limits, TheLongestTextureIsDrawnToAndSampledAtItsFarEnd) {
    for (const auto& [width, height] : {std::pair{8192, 1}, {1, 8192}}) {
        const GLuint texture = makeTexture();
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        makeFramebuffer();
        attachTexture(texture);
        glViewport(0, 0, width, height);
        useShader({"gl_FragColor = vec4(max(uv.x, uv.y) > 8191.0 / 8192.0);"});
        drawQuad();

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, kSize, kSize);
        useShader({"gl_FragColor = texture2D(image, vec2(1.0 - (16.0 - gl_FragCoord.x) / 8192.0));",
                   "uniform sampler2D image;"});
        drawQuad();
        EXPECT_EQ(readPixels(kSize - 2, 0, 2, 1), (std::vector{kClear, kWhite}));
    }
}

TEST_F(Limits, ALargerPointIsClampedToTheLargest) {
    makeFramebuffer();
    attachTexture(makeTexture());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1040, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glViewport(0, 0, 1040, 2);
    useProgram("void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 5000.0; }",
               "void main() { gl_FragColor = vec4(gl_PointCoord.x, 1, 0, 1); }");
    glDrawArrays(GL_POINTS, 0, 1);
    EXPECT_EQ(readPixels(7, 0, 2, 1), (std::vector{kClear, kGreen}));
    EXPECT_EQ(readPixels(1031, 0, 2, 1), (std::vector{Pixel{255, 255, 0, 255}, kClear}));
}

}  // namespace
}  // namespace tessera::test
