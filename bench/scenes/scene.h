// The benchmark's scenes: ordinary ES 2.0 drawing, one for each kind of work that programs bring.
#pragma once

#include <functional>
#include <vector>

#include "toolkit/program.h"

namespace bench {

using namespace toolkit;

// What a scene is drawn on.
struct Stage {
    ivec2 size;
    std::string precision;  // The default for floats in fragment shaders.
    int load =
        1;  // Multiplies the knots of a KnotWall, the small draws, and the lighting code of a new shader.

    // Links a program and leaves it in use.
    Program program(const std::string& vertexSource, const std::string& fragmentSource) const {
        return {vertexSource, "precision " + precision + " float;\n" + fragmentSource};
    }

    float aspect() const { return static_cast<float>(size.x) / static_cast<float>(size.y); }

    // World space to clip space.
    mat4 camera(const vec3& eye, const vec3& target = vec3(0)) const {
        return glm::perspective(0.9f, aspect(), 0.2f, 200.f) * glm::lookAt(eye, target, {0, 1, 0});
    }

    // 2D scenes are laid out on a page of this size, which is stretched over the surface.
    static constexpr vec2 kPage{1280, 720};
};

// Draws one frame. The picture depends on the frame's number alone, and every frame costs about the same.
using DrawFrame = std::function<void(int frame)>;

struct Scene {
    const char* name;
    const char* summary;
    DrawFrame (*prepare)(const Stage&);  // Called once, in a new context.
    int samples = 0;
};

std::vector<Scene> geometryScenes();
std::vector<Scene> shadingScenes();
std::vector<Scene> flatScenes();
std::vector<Scene> transferScenes();
std::vector<Scene> overheadScenes();

// Animation repeats, so that a fast driver and a slow one are timed on the same pictures.
inline float loopTurns(int frame) { return static_cast<float>(frame % 64) / 64; }

// Swings between -1 and 1.
inline float sway(int frame, float phase = 0) { return onCircle(loopTurns(frame) + phase).y; }

inline void clear(const vec3& color = {0.08f, 0.1f, 0.16f}) {
    glClearColor(color.r, color.g, color.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

// Ends each frame by reading all of its pixels.
inline DrawFrame withReadBack(const Stage& stage, const DrawFrame& draw) {
    std::vector<Rgba8> pixels(static_cast<size_t>(stage.size.x) * stage.size.y);
    return [=](int frame) mutable {
        draw(frame);
        glReadPixels(0, 0, stage.size.x, stage.size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    };
}

inline void enableBlending(GLenum source = GL_SRC_ALPHA, GLenum destination = GL_ONE_MINUS_SRC_ALPHA) {
    glEnable(GL_BLEND);
    glBlendFunc(source, destination);
}

inline void enableDepthAndCulling() {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

}  // namespace bench
