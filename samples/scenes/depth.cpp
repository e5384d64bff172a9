#include "scenes/depth.h"

namespace samples {
namespace {

constexpr const char* kVertexShader = R"(
    attribute vec3 position;
    uniform float w;
    void main() { gl_Position = vec4(position, w); })";

constexpr const char* kFragmentShader = R"(
    precision mediump float;
    uniform vec3 color;
    void main() { gl_FragColor = vec4(color, 1.0); })";

struct Place {
    float z;
    const char* description;
};

constexpr std::array kRedPlaces = {Place{-0.5f, "-0.5"}, Place{1.1f, "1.1"}, Place{-1.1f, "-1.1"}};

}  // namespace

DepthScene::DepthScene() : program_(kVertexShader, kFragmentShader) {}

const char* DepthScene::help() const {
    return "t  depth test on or off\n"
           "f  GL_LESS or GL_LEQUAL\n"
           "m  depth writes after the red triangle on or off\n"
           "c  clear colour and depth, or colour alone\n"
           "z  move red beyond the far plane, before the near plane, and back\n"
           "w  w = 1 or w = 2\n";
}

std::string DepthScene::status() const {
    return "test " + onOff(depthTest_) + (lessOrEqual_ ? ", LEQUAL" : ", LESS") + ", writes after red " +
           onOff(!maskOffAfterRed_) + ", depth clear " + onOff(clearDepth_) +
           ", red at z = " + kRedPlaces[redPlace_].description + (w_ == 1 ? ", w = 1" : ", w = 2");
}

void DepthScene::press(char key) {
    switch (key) {
        case 't': depthTest_ = !depthTest_; break;
        case 'f': lessOrEqual_ = !lessOrEqual_; break;
        case 'm': maskOffAfterRed_ = !maskOffAfterRed_; break;
        case 'c': clearDepth_ = !clearDepth_; break;
        case 'z': redPlace_ = (redPlace_ + 1) % kRedPlaces.size(); break;
        case 'w': w_ = w_ == 1 ? 2 : 1; break;
        default: break;
    }
}

void DepthScene::draw(float /*seconds*/, float /*aspect*/) {
    glDepthMask(GL_TRUE);  // The mask applies to clears too.
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | (clearDepth_ ? GL_DEPTH_BUFFER_BIT : 0));
    setEnabled(GL_DEPTH_TEST, depthTest_);
    glDepthFunc(lessOrEqual_ ? GL_LEQUAL : GL_LESS);

    const float redZ = kRedPlaces[redPlace_].z;
    drawTriangle({{{-0.9f, -0.8f, redZ}, {0.5f, -0.8f, redZ}, {-0.7f, 0.9f, redZ}}}, w_, {1, 0, 0});
    glDepthMask(!maskOffAfterRed_);
    drawTriangle({{{-0.5f, -0.8f, 0.5f}, {0.9f, -0.8f, 0.5f}, {0.7f, 0.9f, 0.5f}}}, w_, {0, 0, 1});
    drawTriangle({{{-0.95f, -0.4f, -0.95f}, {0.95f, -0.4f, 0.95f}, {0, 0.6f, 0}}}, w_, {0, 1, 0});
}

void DepthScene::drawTriangle(const Triangle& corners, float w, const vec3& color) const {
    program_.set("w", w);
    program_.set("color", color);
    setFloatArray(kPosition, 3, sizeof(vec3), corners.data());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace samples
