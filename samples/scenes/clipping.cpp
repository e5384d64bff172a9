#include "scenes/clipping.h"

#include <array>

namespace samples {
namespace {

constexpr const char* kVertexShader = R"(
    attribute vec3 position;
    attribute vec2 texCoord;
    uniform mat4 worldToClip;
    varying vec2 uv;
    void main() {
        uv = texCoord;
        gl_Position = worldToClip * vec4(position, 1.0);
    })";

constexpr const char* kFragmentShader = R"(
    precision highp float;
    uniform sampler2D squares;
    varying vec2 uv;
    void main() { gl_FragColor = texture2D(squares, uv); })";

// The corridor repeats itself, so the camera only ever crosses one section.
constexpr float kSectionLength = 4;
constexpr int kSectionsAhead = 4;

std::vector<ClippingScene::Panel> buildCorridor() {
    const Rgba8 stone{222, 214, 196, 255}, brick{196, 84, 60, 255}, sea{44, 110, 160, 255},
        moss{88, 140, 84, 255}, slate{70, 76, 92, 255}, gold{244, 190, 60, 255}, plum{120, 56, 120, 255};
    const vec3 forward{0, 0, -kSectionLength}, right{2, 0, 0}, up{0, 2, 0};

    std::vector<ClippingScene::Panel> panels;
    for (int section = -1; section < kSectionsAhead; section++) {
        const vec3 corner = vec3(-1, -1, 0) + forward * static_cast<float>(section);
        panels.push_back({corner, up, forward, stone, brick});
        panels.push_back({corner + right, up, forward, stone, sea});
        panels.push_back({corner, right, forward, stone, moss});
        panels.push_back({corner + up, right, forward, stone, slate});
        panels.push_back({corner + vec3(0.6f, 0.7f, -1.6f), {0.7f, 0, -0.9f}, {0, 0.6f, -0.3f}, gold, plum});
    }
    return panels;
}

GLuint makeChequer(Rgba8 even, Rgba8 odd) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    constexpr int kSide = ClippingScene::kSquares;
    std::array<Rgba8, size_t{kSide} * kSide> texels{};
    for (size_t i = 0; i < texels.size(); i++) texels[i] = (i / kSide + i % kSide) % 2 ? odd : even;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, kSide, kSide, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void drawPanel(const ClippingScene::Panel& panel) {
    const std::array<vec2, 4> texCoords = {{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
    const std::array corners = {panel.origin, panel.origin + panel.across, panel.origin + panel.along,
                                panel.origin + panel.across + panel.along};
    setFloatArray(kPosition, 3, sizeof(vec3), corners.data());
    setFloatArray(kTexCoord, 2, sizeof(vec2), texCoords.data());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace

ClippingScene::ClippingScene() : program_(kVertexShader, kFragmentShader), panels_(buildCorridor()) {
    for (const Panel& panel : panels_) textures_.push_back(makeChequer(panel.even, panel.odd));
    glEnable(GL_DEPTH_TEST);
}

const char* ClippingScene::help() const {
    return "a  look left\n"
           "d  look right\n"
           "n  push the near plane away, and back\n"
           "f  pull the far plane in, and back\n";
}

std::string ClippingScene::status() const {
    return "turned " + std::to_string(yawDegrees_) + " degrees, near plane " +
           (distantNearPlane_ ? "pushed away" : "close") + ", far plane " +
           (closeFarPlane_ ? "pulled in" : "distant");
}

void ClippingScene::press(char key) {
    switch (key) {
        case 'a': yawDegrees_ -= 15; break;
        case 'd': yawDegrees_ += 15; break;
        case 'n': distantNearPlane_ = !distantNearPlane_; break;
        case 'f': closeFarPlane_ = !closeFarPlane_; break;
        default: break;
    }
}

mat4 ClippingScene::worldToClip(float seconds, float aspect) const {
    const float nearPlane = distantNearPlane_ ? 1.5f : 0.5f;
    const float farPlane = closeFarPlane_ ? 3.3f : 9.3f;
    const mat4 projection = glm::perspective(glm::radians(80.f), aspect, nearPlane, farPlane);
    const mat4 turned = glm::rotate(projection, glm::radians(static_cast<float>(yawDegrees_)), {0, 1, 0});
    return glm::translate(turned, {0, 0, std::fmod(seconds, kSectionLength)});
}

void ClippingScene::draw(float seconds, float aspect) {
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    program_.set("worldToClip", worldToClip(seconds, aspect));
    for (size_t i = 0; i < panels_.size(); i++) {
        glBindTexture(GL_TEXTURE_2D, textures_[i]);
        drawPanel(panels_[i]);
    }
}

}  // namespace samples
