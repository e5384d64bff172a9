#include "robustness/scene/scene.h"

#include <malloc.h>

#include <array>
#include <fstream>
#include <stdexcept>

namespace tessera::test {
namespace {

constexpr const char* kVertexShader = R"(
    attribute vec4 position;
    varying vec3 place;
    const float kTilt = sin(0.3) / 3.0;
    void main() {
        place = position.xyz;
        gl_Position = vec4(position.xy * 1.1, position.z + position.x * kTilt, 1.0 + position.y * 0.7);
        gl_PointSize = 9.3;
    })";

constexpr const char* kFragmentShader = R"(
    precision highp float;
    uniform sampler2D image;
    uniform int rounds;
    varying vec3 place;
    void main() {
        vec4 color = texture2D(image, place.xy * 2.7);
        for (int i = 0; i < rounds; i++) color.rgb += 0.1 * cos(place * float(i) * 7.1) / exp(color.a);
        // The last bit of a literal and of a folded constant, magnified.
        color.gb += vec2(fract(0.1 * 8388608.0), fract(1.0 / 3.0 * 4194304.0)) * 0.3;
        gl_FragColor = vec4(color.rgb + min(1e-30 * 1e-30 + 1.0 / (place.x - place.x), 0.0), 0.7);
    })";

GLuint makeMipmappedTexture() {
    constexpr int kSide = 20;
    std::array<uint16_t, size_t{kSide} * kSide> texels{};
    for (size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<uint16_t>(i * i * 40503);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, kSide, kSide, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, texels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

void drawShapes() {
    static constexpr float kCorners[] = {-0.9F, -0.8F, 0.3F, 0.7F, -1.9F, -1.4F, 0.1F,  0.9F, 0.2F,
                                         0.6F,  0.5F,  0.9F, 0.3F, -0.3F, -0.7F, -0.7F, 0.4F, 0.1F};
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, kCorners);
    glEnableVertexAttribArray(0);
    glLineWidth(2.6F);
    for (const GLenum mode : {GL_TRIANGLE_STRIP, GL_LINE_LOOP, GL_POINTS}) glDrawArrays(mode, 0, 6);
}

}  // namespace

std::vector<Pixel> drawScene() {
    const GLuint program = useProgram(kVertexShader, kFragmentShader);
    glUniform1i(glGetUniformLocation(program, "rounds"), 3);
    const GLuint texture = makeMipmappedTexture();
    glClearColor(0.1F, 0.3F, 0.7F, 0.9F);
    glClearDepthf(0.93F);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDepthRangef(0.1F, 0.9F);
    glPolygonOffset(1.1F, 3.3F);
    glBlendColor(0.3F, 0.1F, 0.7F, 0.2F);
    glBlendFunc(GL_SRC_ALPHA, GL_CONSTANT_COLOR);
    for (const GLenum capability : {GL_DEPTH_TEST, GL_BLEND, GL_POLYGON_OFFSET_FILL}) glEnable(capability);
    drawShapes();
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 3, 3, 60, 60, 11, 11);
    glDepthRangef(0.05F, 0.3F);
    drawShapes();
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteTextures(1, &texture);

    std::vector<Pixel> picture = readPixels(0, 0, kSceneSize, kSceneSize);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("the scene raised a GL error");
    if (picture.front() == picture[picture.size() / 2 + kSceneSize / 2])
        throw std::runtime_error("the scene is blank");
    return picture;
}

std::vector<Pixel> drawSceneInNewContext() {
    const TestContext context({.width = kSceneSize, .height = kSceneSize});
    return drawScene();
}

size_t heapBytes() {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

size_t statusBytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    size_t kibibytes = 0;
    for (std::string word; status >> word;)
        if (word == field && status >> kibibytes) return kibibytes << 10;
    throw std::runtime_error("/proc/self/status has no " + field);
}

}  // namespace tessera::test
