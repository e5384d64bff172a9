#pragma once

#include "scenes/meshes.h"
#include "scenes/textures.h"

namespace bench {

// Six turning knots, lit at their vertices: the 3D content of several scenes.
class KnotWall {
public:
    KnotWall(const Stage& stage, ivec2 cells)
        : program_(gouraudProgram(stage)),
          knot_(Mesh::knot(cells)),
          camera_(stage.camera({0, 0, 4.2f})),
          count_(6 * stage.load) {}

    void operator()(int frame) const {
        enableDepthAndCulling();
        clear();
        program_.use();
        program_.set("camera", camera_);
        knot_.bind();
        for (int i = 0; i < count_; i++) {
            const float share = static_cast<float>(i) / static_cast<float>(count_);
            const vec2 place = vec2(ivec2(i % 3, i / 3 % 2)) * vec2(2.1f, 1.8f) - vec2(2.1f, 0.9f);
            program_.set("model", placed({place, 0}, 1, loopTurns(frame) + share));
            program_.set("tint", hue(share));
            knot_.drawBound();
        }
        glDisable(GL_DEPTH_TEST);
    }

private:
    Program program_;
    Mesh knot_;
    mat4 camera_;
    int count_;
};

}  // namespace bench
