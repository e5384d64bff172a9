#include "scenes/varying.h"

#include <cstddef>

namespace samples {
namespace {

constexpr const char* kVertexShader = R"(
    attribute vec3 position;
    attribute vec3 color;
    uniform vec2 scale;
    varying vec3 shade;
    void main() {
        shade = color;
        gl_Position = vec4(position.xy * scale, -position.z, 1.0);  // The viewer looks down -z.
    })";

constexpr const char* kFragmentShader = R"(
    precision highp float;
    varying vec3 shade;
    void main() { gl_FragColor = vec4(shade, 1.0); })";

constexpr int kLineCount = 48;
constexpr float kRadius = 0.55f;  // Of the sphere in which the tetrahedron spins.

void drawVertices(GLenum mode, std::span<const VaryingScene::Vertex> vertices) {
    glBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(vertices.size_bytes()), vertices.data());
    glDrawArrays(mode, 0, static_cast<GLsizei>(vertices.size()));
}

}  // namespace

VaryingScene::VaryingScene() : program_(kVertexShader, kFragmentShader) {
    for (int line = 0; line < kLineCount; line++) {
        const vec2 direction = onCircle((static_cast<float>(line) + 0.5f) / kLineCount);
        for (const float distance : {0.6f, 0.98f})
            lineEnds_.push_back({vec3(direction * distance, 0), vec3()});
    }
    pickLineColors();

    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof(Vertex) * 2 * kLineCount, nullptr, GL_DYNAMIC_DRAW);
    setFloatArray(kPosition, 3, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, position)));
    setFloatArray(kColor, 3, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, color)));
}

const char* VaryingScene::help() const {
    return "l  lines on or off\n"
           "r  new random colours for the lines\n"
           "s  tetrahedron on or off\n"
           "t  depth test on or off\n"
           "c  culling on or off\n";
}

std::string VaryingScene::status() const {
    return "depth test " + onOff(depthTest_) + ", culling " + onOff(culling_);
}

void VaryingScene::press(char key) {
    switch (key) {
        case 'l': showLines_ = !showLines_; break;
        case 'r': pickLineColors(); break;
        case 's': showTetrahedron_ = !showTetrahedron_; break;
        case 't': depthTest_ = !depthTest_; break;
        case 'c': culling_ = !culling_; break;
        default: break;
    }
}

void VaryingScene::draw(float seconds, float aspect) {
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    setEnabled(GL_DEPTH_TEST, depthTest_);
    setEnabled(GL_CULL_FACE, culling_);
    program_.set("scale", glm::min(vec2(1 / aspect, aspect), 1.f));
    if (showLines_) drawVertices(GL_LINES, lineEnds_);
    if (showTetrahedron_) drawVertices(GL_TRIANGLE_STRIP, tetrahedron(seconds));
}

std::array<VaryingScene::Vertex, 6> VaryingScene::tetrahedron(float seconds) {
    const std::array<vec3, 4> corners = {{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
    const mat4 spin = glm::rotate(mat4(1), seconds, {0.3f, 1, 0.2f});
    std::array<Vertex, 6> strip{};
    for (size_t i = 0; i < strip.size(); i++) {
        const vec3 direction = spin * vec4(glm::normalize(corners[i % corners.size()]), 0);
        strip[i] = {direction * kRadius, direction * 0.5f + 0.5f};
    }
    return strip;
}

void VaryingScene::pickLineColors() {
    for (Vertex& end : lineEnds_) end.color = random_.point3(0, 1);
}

}  // namespace samples
