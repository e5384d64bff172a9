// The depth test: a red triangle at z = -0.5, then a blue one at z = 0.5, then a green one with z = x.
#pragma once

#include <array>

#include "scenes/scene.h"

namespace samples {

class DepthScene final : public Scene {
public:
    using Triangle = std::array<vec3, 3>;

    DepthScene();

    const char* help() const override;
    std::string status() const override;
    void press(char key) override;
    void draw(float seconds, float aspect) override;

    // Draws at the clip coordinates (x, y, z, w), with whatever depth state is set.
    void drawTriangle(const Triangle& corners, float w, const vec3& color) const;

private:
    Program program_;
    bool depthTest_ = true;
    bool lessOrEqual_ = false;
    bool maskOffAfterRed_ = false;
    bool clearDepth_ = true;
    size_t redPlace_ = 0;
    float w_ = 1;
};

}  // namespace samples
