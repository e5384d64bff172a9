// Varyings: lines with a random colour at each end, and a spinning tetrahedron coloured by position.
#pragma once

#include <array>
#include <vector>

#include "scenes/scene.h"

namespace samples {

class VaryingScene final : public Scene {
public:
    struct Vertex {
        vec3 position, color;
    };

    VaryingScene();

    const char* help() const override;
    std::string status() const override;
    void press(char key) override;
    void draw(float seconds, float aspect) override;

    // Two vertices for each line.
    const std::vector<Vertex>& lineEnds() const { return lineEnds_; }
    // The four faces as one triangle strip, counter-clockwise from outside.
    static std::array<Vertex, 6> tetrahedron(float seconds);

private:
    void pickLineColors();

    Program program_;
    Random random_{1};
    std::vector<Vertex> lineEnds_;
    bool showLines_ = true;
    bool showTetrahedron_ = true;
    bool depthTest_ = true;
    bool culling_ = false;
};

}  // namespace samples
