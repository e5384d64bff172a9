// Clipping: the camera flies down a chequered corridor and through the slanted gates in it. The walls run
// from behind the camera (w < 0) to beyond the far plane, and their corners pass through w = 0.
#pragma once

#include <vector>

#include "scenes/scene.h"

namespace samples {

class ClippingScene final : public Scene {
public:
    static constexpr int kSquares = 4;  // Along each side of a panel.

    // The parallelogram origin + s * across + t * along, for s and t from 0 to 1.
    struct Panel {
        vec3 origin, across, along;
        Rgba8 even, odd;  // The colours of its squares.
    };

    ClippingScene();

    const char* help() const override;
    std::string status() const override;
    void press(char key) override;
    void draw(float seconds, float aspect) override;

    const std::vector<Panel>& panels() const { return panels_; }
    mat4 worldToClip(float seconds, float aspect) const;

private:
    Program program_;
    std::vector<Panel> panels_;
    std::vector<GLuint> textures_;  // One for each panel.
    int yawDegrees_ = 0;
    bool distantNearPlane_ = false;
    bool closeFarPlane_ = false;
};

}  // namespace samples
