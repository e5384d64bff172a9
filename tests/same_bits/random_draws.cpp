// Draws seeded random scenes that mix every kind of state, and prints the renderer and a hash of each
// picture. The one argument, if any, is the number of scenes.
#include <array>
#include <cstdio>
#include <random>
#include <string_view>
#include <tuple>

#include "support/test_context.h"

namespace tessera::test {
namespace {

constexpr int kWidth = 150;
constexpr int kHeight = 100;

constexpr const char* kVertexShader = R"(
    attribute vec4 position, color;
    uniform vec4 u;
    varying vec4 v, p;
    void main() { gl_Position = p = position; v = color; gl_PointSize = 12.0 * u.x; })";

constexpr const char* kFragmentPrelude = R"(
    #extension GL_OES_standard_derivatives : require
    #extension GL_EXT_frag_depth : require
    #extension GL_EXT_shader_framebuffer_fetch : require
    precision highp float;
    uniform sampler2D flat2d;
    uniform samplerCube cube;
    uniform vec4 u;
    varying vec4 v, p;
    void main() {)";

constexpr std::array kFragmentBodies{
    "gl_FragColor = v;",
    "gl_FragColor = texture2D(flat2d, p.xy * 9.0 * u.y);",
    "gl_FragColor = v * texture2DProj(flat2d, p, u.z) + 0.3 * textureCube(cube, p.xyz);",
    "gl_FragColor = texture2D(flat2d, texture2D(flat2d, v.xy).zw); if (gl_FragColor.a < u.w) discard;",
    "gl_FragColor = vec4(sin(p.x * 40.0), pow(v.y, 7.0 * u.x), atan(p.y, p.z), log(v.w) / p.x);",
    "gl_FragColor = vec4(fwidth(v.xy) * 9.0, dFdx(gl_FragCoord.z) * 50.0, gl_FrontFacing);",
    "vec2 z = v.xy; float n = 0.0; while (dot(z, z) < 4.0 && n < 1.0) { z = vec2(z.x * z.x - z.y * z.y, 2.0 "
    "* z.x * z.y)"
    " + p.xy; n += 0.05; } gl_FragColor = vec4(z, n, 0.7);",
    "if (v.x > 0.5) gl_FragColor = texture2D(flat2d, p.yx); else gl_FragColor = vec4(dFdy(v.zw * v.xy) * "
    "9.0, v.xy);",
    "gl_FragColor = mix(v, gl_LastFragData[0].gbra, u.y); gl_FragDepthEXT = v.z;",
};

class RandomScene {
public:
    explicit RandomScene(uint32_t seed) : random_(seed) {}

    void draw() {
        makeTexture(0, GL_TEXTURE_2D, GL_TEXTURE_2D, 1);
        makeTexture(1, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP_POSITIVE_X, 6);
        // In braces, since compilers evaluate a call's arguments in different orders.
        const std::array background{unit(), unit(), unit(), unit()};
        std::apply(glClearColor, background);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        for (int draw = 0; draw < 8; draw++) {
            setProgram();
            setState();
            drawPrimitives();
        }
    }

private:
    float unit() { return static_cast<float>(random_() % 4096) / 4095; }
    int below(int limit) { return static_cast<int>(random_() % limit); }
    GLint oneOf(std::initializer_list<GLint> choices) {
        return choices.begin()[below(static_cast<int>(choices.size()))];
    }
    void enableSometimes(GLenum capability, int oneIn) {
        below(oneIn) == 0 ? glEnable(capability) : glDisable(capability);
    }

    void makeTexture(int unitNumber, GLenum target, GLenum firstFace, int faces) {
        const int size = oneOf({1, 5, 32, 77});
        const GLint format = oneOf({GL_RGBA, GL_RGBA, GL_RGB, GL_LUMINANCE_ALPHA});
        const GLint type = oneOf({GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_FLOAT, GL_HALF_FLOAT_OES});
        std::vector<float> texels(size_t{4} * size * size);
        glActiveTexture(GL_TEXTURE0 + unitNumber);
        for (int face = 0; face < faces; face++) {
            for (float& texel : texels) texel = unit() / 3;
            glTexImage2D(firstFace + face, 0, format, size, size, 0, format, type, texels.data());
        }
        glGenerateMipmap(target);
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                        oneOf({GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}));
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, oneOf({GL_NEAREST, GL_LINEAR}));
        glTexParameteri(target, GL_TEXTURE_WRAP_S, oneOf({GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE}));
        glTexParameteri(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, oneOf({1, 1, 8}));
    }

    void setProgram() {
        const GLuint program =
            useProgram(kVertexShader,
                       std::string(kFragmentPrelude) + kFragmentBodies[below(kFragmentBodies.size())] + "}");
        const std::array u{unit(), unit(), unit(), unit()};
        glUniform4fv(glGetUniformLocation(program, "u"), 1, u.data());
        glUniform1i(glGetUniformLocation(program, "cube"), 1);
        colorLocation_ = glGetAttribLocation(program, "color");
    }

    void setState() {
        for (const GLenum often : {GL_DEPTH_TEST, GL_BLEND}) enableSometimes(often, 2);
        for (const GLenum rarely : {GL_STENCIL_TEST, GL_CULL_FACE, GL_SCISSOR_TEST, GL_POLYGON_OFFSET_FILL,
                                    GL_SAMPLE_ALPHA_TO_COVERAGE})
            enableSometimes(rarely, 4);
        glDepthFunc(oneOf({GL_LESS, GL_LEQUAL, GL_NOTEQUAL}));
        glDepthMask(below(4) != 0);
        const GLint source = oneOf({GL_ONE, GL_SRC_ALPHA, GL_DST_COLOR, GL_SRC_ALPHA_SATURATE});
        glBlendFunc(source, oneOf({GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR}));
        glBlendEquation(oneOf({GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT, GL_MAX_EXT}));
        glStencilFunc(GL_GEQUAL, below(3), 0xff);
        glStencilOp(GL_DECR, GL_KEEP, oneOf({GL_INCR, GL_INVERT, GL_KEEP}));
        glScissor(below(50), 7, 90, 80);
        glPolygonOffset(unit(), 3);
        glLineWidth(1 + 4 * unit());
    }

    // A random walk, so that strips and lists alike make primitives of about one size.
    void drawPrimitives() {
        const int count = oneOf({6, 60, 900});
        const float step = count > 100 ? 0.1f : 20.f / static_cast<float>(count);
        std::vector<float> vertices;
        std::array<float, 3> at{};
        for (int vertex = 0; vertex < count; vertex++) {
            const float w = below(50) == 0 ? unit() - 0.5f : 0.5f + unit();
            for (float& coordinate : at) {
                coordinate = coordinate * 0.99f / (1 + step) + (2 * unit() - 1) * step;
                vertices.push_back(coordinate * w);
            }
            vertices.insert(vertices.end(), {w, unit(), unit(), unit(), unit()});
        }
        for (const auto& [location, first] : {std::pair{0, 0}, {colorLocation_, 4}}) {
            if (location < 0) continue;
            glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 8 * sizeof(float), &vertices[first]);
            glEnableVertexAttribArray(location);
        }
        glDrawArrays(
            oneOf({GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINE_LOOP, GL_POINTS}),
            0, count);
    }

    std::mt19937 random_;
    GLint colorLocation_ = -1;
};

void printScene(int seed) {
    const TestContext context({.width = kWidth,
                               .height = kHeight,
                               .color = static_cast<ColorBits>(seed % 3),
                               .samples = seed % 4 == 0 ? 4 : 0});
    RandomScene(seed).draw();
    const std::vector<Pixel> pixels = readPixels(0, 0, kWidth, kHeight);
    const size_t hash = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(pixels.data()), pixels.size() * sizeof(Pixel)});
    std::printf("{\"scene\": \"random %d\", \"renderer\": \"%s\", \"hash\": \"%zx\"}\n", seed,
                reinterpret_cast<const char*>(glGetString(GL_RENDERER)), hash);
}

}  // namespace
}  // namespace tessera::test

// random-draws [END_SEED [FIRST_SEED]]
int main(int argc, char** argv) {
    const int scenes = argc > 1 ? std::stoi(argv[1]) : 100;
    for (int seed = argc > 2 ? std::stoi(argv[2]) : 0; seed < scenes; seed++) tessera::test::printScene(seed);
}
