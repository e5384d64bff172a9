// Scenes that lean on vertex work, setup and rasterization.
#include <array>

#include "scenes/knot_wall.h"

namespace bench {
namespace {

constexpr const char* kSkinningShader = R"(
    attribute vec4 position;
    attribute vec3 normal;
    attribute vec2 texCoord;
    attribute vec4 color;    // The four bones.
    attribute vec4 tangent;  // Their weights.
    uniform mat4 camera, bones[16];
    varying vec2 uv;
    varying float light;
    void main() {
        mat4 skin = bones[int(color.x)] * tangent.x + bones[int(color.y)] * tangent.y +
                    bones[int(color.z)] * tangent.z + bones[int(color.w)] * tangent.w;
        light = 0.3 + max(dot(normalize(mat3(skin) * normal), vec3(0.48, 0.64, 0.6)), 0.0);
        uv = texCoord * vec2(1.0, 3.0);
        gl_Position = camera * (skin * position);
    })";

constexpr int kBoneCount = 16;
constexpr float kBoneLength = 0.25f;

// For each vertex of a tentacle, its four bones and their weights on a cubic B-spline.
std::vector<vec4> skinWeights(ivec2 cells) {
    std::vector<vec4> weights;
    for (int row = 0; row <= cells.y; row++) {
        const float along = static_cast<float>(row * kBoneCount) / static_cast<float>(cells.y);
        const float t = glm::fract(along), s = 1 - t;
        const vec4 bones = glm::clamp(std::floor(along) + vec4(-1, 0, 1, 2), 0.f, kBoneCount - 1.f);
        const vec4 spline(s * s * s, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t * t * t);
        for (int column = 0; column <= cells.x; column++)
            weights.insert(weights.end(), {bones, spline / 6.f});
    }
    return weights;
}

std::array<mat4, kBoneCount> pose(const vec3& root, int frame, float phase) {
    std::array<mat4, kBoneCount> bones{};
    mat4 joint = glm::translate(mat4(1), root);
    for (int i = 0; i < kBoneCount; i++) {
        const auto bone = static_cast<float>(i);
        joint = glm::rotate(joint, 0.22f * sway(frame, phase + bone * 0.09f), {0.4f, 0, 1});
        bones[i] = glm::translate(joint, {0, -bone * kBoneLength, 0});
        joint = glm::translate(joint, {0, kBoneLength, 0});
    }
    return bones;
}

DrawFrame skinning(const Stage& stage) {
    const Program program = stage.program(kSkinningShader, R"(
        uniform sampler2D skin;
        varying vec2 uv;
        varying float light;
        void main() { gl_FragColor = vec4(texture2D(skin, uv).rgb * light, 1.0); })");
    program.set("camera", stage.camera({0, 4, 8}, {0, 1.6f, 0}));
    paintTexture(128, clouds({0.5f, 0.1f, 0.4f}, {1, 0.7f, 0.4f}, 8), GL_LINEAR_MIPMAP_NEAREST);

    const ivec2 cells(24, 96);
    const Mesh tentacle = Mesh::surface(cells, [](vec2 uv) {
        const vec2 around = onCircle(uv.x) * (0.34f - 0.32f * uv.y);
        return vec3(around.y, uv.y * kBoneCount * kBoneLength, around.x);
    });
    tentacle.bind();
    const std::vector<vec4> weights = skinWeights(cells);
    makeBuffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(weights)));
    setFloatArray(kColor, 4, 2 * sizeof(vec4), nullptr);
    setFloatArray(kTangent, 4, 2 * sizeof(vec4), reinterpret_cast<void*>(sizeof(vec4)));
    enableDepthAndCulling();

    return [=](int frame) {
        clear();
        for (int i = 0; i < 24; i++) {
            const vec2 root = vec2(ivec2(i % 8, i / 8)) * 1.4f - vec2(4.9f, 1.4f);
            program.set("bones", pose({root.x, 0, root.y}, frame, static_cast<float>(i) * 0.37f));
            tentacle.drawBound();
        }
    };
}

DrawFrame terrain(const Stage& stage) {
    const Program program = stage.program(kMeshVertexShader, R"(
        uniform sampler2D grass, rock, detail;
        varying vec3 world, worldNormal;
        varying vec2 uv;
        void main() {
            float steep = smoothstep(0.08, 0.25, 1.0 - worldNormal.y);
            vec3 ground = mix(texture2D(grass, uv * 12.0).rgb, texture2D(rock, uv * 8.0).rgb, steep);
            ground *= texture2D(detail, uv * 50.0).r * (0.4 + max(dot(worldNormal, vec3(0.6, 0.7, 0.3)), 0.0));
            float fog = smoothstep(10.0, 100.0, length(world.xz - vec2(0.0, 40.0)));
            gl_FragColor = vec4(mix(ground, vec3(0.6, 0.7, 0.85), fog), 1.0);
        })");
    program.set("model", mat4(1));
    selectUnit(program, "grass", 0);
    paintTexture(512, clouds({0.15f, 0.35f, 0.1f}, {0.5f, 0.65f, 0.25f}, 16));
    selectUnit(program, "rock", 1);
    paintTexture(512, clouds({0.3f, 0.27f, 0.25f}, {0.7f, 0.62f, 0.55f}, 32));
    selectUnit(program, "detail", 2);
    paintTexture(256, clouds(vec3(0.7f), vec3(1), 32));
    const Mesh land = Mesh::surface(
        {160, 160}, [](vec2 uv) { return vec3(120 * uv.x - 60, 16 * noise(uv, 7, 4), 60 - 120 * uv.y); });
    enableDepthAndCulling();

    return [=](int frame) {
        clear({0.6f, 0.7f, 0.85f});
        program.set("camera", stage.camera({3 * sway(frame), 19, 40}, {0, 6, 8}));
        land.draw();
    };
}

DrawFrame pointSprites(const Stage& stage) {
    constexpr int kCount = 20000;
    const Program program = stage.program(R"(
        attribute vec4 position;  // The launch velocity, and the time of launch.
        uniform mat4 camera;
        uniform float time, pixelsPerUnit;
        varying vec4 tint;
        void main() {
            float age = fract(time + position.w);
            gl_Position = camera * vec4(position.xyz * age - vec3(0.0, 9.0 * age * age, 0.0), 1.0);
            gl_PointSize = max(pixelsPerUnit * (0.05 + 0.15 * age) / gl_Position.w, 1.0);
            tint = vec4(1.0, 0.8 - 0.6 * age, 0.2 + 0.4 * age, 0.3 - 0.25 * age);
        })",
                                          R"(
        uniform sampler2D spark;
        varying vec4 tint;
        void main() { gl_FragColor = texture2D(spark, gl_PointCoord) * tint; })");
    program.set("camera", stage.camera({0, 2, 6}, {0, 1.5f, 0}));
    program.set("pixelsPerUnit", static_cast<float>(stage.size.y));
    paintTexture(32, softDisc, GL_LINEAR);

    Random random(1);
    std::vector<vec4> particles(kCount);
    for (vec4& particle : particles) {
        const vec3 velocity = random.point3(-1, 1) * vec3(5, 2, 2) + vec3(0, 10, 0);
        particle = {velocity, random.between(0, 1)};
    }
    makeBuffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(particles)));
    setFloatArray(kPosition, 4, 0, nullptr);
    enableBlending(GL_SRC_ALPHA, GL_ONE);

    return [=](int frame) {
        clear();
        program.set("time", loopTurns(frame));
        glDrawArrays(GL_POINTS, 0, kCount);
    };
}

DrawFrame lines(const Stage& stage) {
    constexpr int kCurves = 120, kCurvePoints = 400, kGridLines = 162;
    const Program program = stage.program(R"(
        attribute vec4 position;
        uniform mat4 camera;
        uniform vec3 tint;
        varying vec3 shade;
        void main() {
            shade = tint * (0.7 + 0.3 * position.y);
            gl_Position = camera * position;
        })",
                                          R"(
        varying vec3 shade;
        void main() { gl_FragColor = vec4(shade, 1.0); })");

    std::vector<vec3> points;
    for (int i = 0; i < kCurves * kCurvePoints; i++) {
        const vec2 uv = vec2(ivec2(i % kCurvePoints, i / kCurvePoints)) / vec2(kCurvePoints, kCurves);
        points.emplace_back(8 * uv.x - 4, 2 * noise(uv, 6, 5) - 1, 6 * uv.y - 3);
    }
    for (int i = 0; i < kGridLines / 2; i++) {
        const float offset = static_cast<float>(i) / 4 - 10;
        points.insert(points.end(),
                      {{offset, -1, -10}, {offset, -1, 10}, {-10, -1, offset}, {10, -1, offset}});
    }
    makeBuffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(points)));
    setFloatArray(kPosition, 3, 0, nullptr);
    glEnable(GL_DEPTH_TEST);

    return [=](int frame) {
        clear();
        program.set("camera", stage.camera({1 + sway(frame), 3.5f, 5.5f}));
        for (int curve = 0; curve < kCurves; curve++) {
            glLineWidth(curve % 10 ? 1 : 3);
            program.set("tint", hue(static_cast<float>(curve) / kCurves));
            glDrawArrays(GL_LINE_STRIP, curve * kCurvePoints, kCurvePoints);
        }
        program.set("tint", vec3(0.8f));
        glDrawArrays(GL_LINES, kCurves * kCurvePoints, 2 * kGridLines);
    };
}

DrawFrame denseMesh(const Stage& stage) { return KnotWall(stage, {255, 96}); }

// A pbuffer is never shown, so reading it stands for the resolve that showing it would cost.
DrawFrame multisample(const Stage& stage) { return withReadBack(stage, KnotWall(stage, {128, 16})); }

}  // namespace

std::vector<Scene> geometryScenes() {
    return {{"dense-mesh", "294,000 small triangles, lit at the vertices", denseMesh},
            {"skinning", "24 textured tentacles, four of 16 bones for each vertex", skinning},
            {"terrain", "hills with three trilinear textures and fog", terrain},
            {"point-sprites", "20,000 textured particles, added together", pointSprites},
            {"lines", "a plot of 48,000 short lines, some wide, over a grid of long ones", lines},
            {"multisample", "25,000 triangles with 4x multisampling, resolved", multisample, 4}};
}

}  // namespace bench
