// Scenes that lean on fragment shaders and sampling.
#include <array>

#include "scenes/meshes.h"
#include "scenes/textures.h"

namespace bench {
namespace {

vec4 brickNormal(vec2 uv) {
    const auto height = [](vec2 at) { return brickHeight(at) + 0.4f * noise(at, 32, 1); };
    const vec2 slope = height(uv) - vec2(height(uv + vec2(0.004f, 0)), height(uv + vec2(0, 0.004f)));
    return {glm::normalize(vec3(slope, 0.5f)) * 0.5f + 0.5f, 1};
}

DrawFrame normalMaps(const Stage& stage) {
    const Program program = stage.program(R"(
        attribute vec4 position;
        attribute vec3 normal, tangent;
        attribute vec2 texCoord;
        uniform mat4 camera, model;
        varying vec3 world;
        varying mat3 frame;
        varying vec2 uv;
        void main() {
            vec3 n = normalize(mat3(model) * normal), t = normalize(mat3(model) * tangent);
            frame = mat3(t, cross(n, t), n);
            world = (model * position).xyz;
            uv = texCoord * vec2(4.0, 2.0);
            gl_Position = camera * vec4(world, 1.0);
        })",
                                          R"(
        uniform sampler2D albedo, bumps;
        uniform vec3 eye, lights[3], lightColors[3];
        varying vec3 world;
        varying mat3 frame;
        varying vec2 uv;
        void main() {
            vec4 surface = texture2D(albedo, uv);
            vec3 n = normalize(frame * (texture2D(bumps, uv).xyz * 2.0 - 1.0)), view = normalize(eye - world);
            vec3 sum = 0.1 * surface.rgb;
            for (int i = 0; i < 3; i++) {
                vec3 toLight = lights[i] - world, l = normalize(toLight);
                float shine = surface.a * pow(max(dot(n, normalize(l + view)), 0.0), 40.0);
                sum += lightColors[i] * (surface.rgb * max(dot(n, l), 0.0) + shine) / (1.0 + 0.08 * dot(toLight, toLight));
            }
            gl_FragColor = vec4(sum, 1.0);
        })");
    const vec3 eye(0, 0.5f, 4.5f);
    program.set("eye", eye);
    program.set("camera", stage.camera(eye));
    program.set("lightColors", std::array{vec3(1.2f, 1, 0.7f), vec3(0.4f, 0.6f, 1.2f), vec3(0.8f)});
    selectUnit(program, "albedo", 0);
    paintTexture(256, bricks({0.8f, 0.4f, 0.3f}));
    selectUnit(program, "bumps", 1);
    paintTexture(256, brickNormal);
    const Mesh ball = Mesh::sphere(24);
    const Mesh wall = Mesh::surface({4, 4}, [](vec2 uv) { return vec3((uv - 0.5f) * vec2(14, 9), -1.5f); });
    enableDepthAndCulling();

    return [=](int frame) {
        clear();
        const vec2 orbit = 3.f * onCircle(loopTurns(frame));
        program.set("lights", std::array{vec3(orbit, 2), vec3(-orbit, 2), vec3(0, 2, 4)});
        for (const float x : {-2.4f, 0.f, 2.4f}) {
            program.set("model", placed({x, 0, 0}, 1.1f, loopTurns(frame) + x));
            ball.draw();
        }
        program.set("model", mat4(1));
        wall.draw();
    };
}

DrawFrame overdraw(const Stage& stage) {
    const Program program = stage.program(kFlatVertexShader, R"(
        uniform sampler2D smoke, lightMap;
        varying vec2 uv;
        varying vec4 tint;
        void main() { gl_FragColor = texture2D(smoke, uv * 2.5) * texture2D(lightMap, uv) * tint; })");
    selectUnit(program, "smoke", 0);
    paintTexture(512, clouds(vec3(0.5f), vec3(1), 6), GL_LINEAR);
    selectUnit(program, "lightMap", 1);
    paintTexture(
        128, [](vec2 uv) { return vec4(vec3(0.5f + noise(uv, 5)), 0.7f); }, GL_LINEAR);
    enableBlending();

    return [](int frame) {
        clear();
        for (const float layer : {0.f, 0.15f, 0.3f, 0.45f, 0.6f, 0.75f}) {
            const vec2 across = 1500.f * onCircle(layer + loopTurns(frame)), up(-across.y, across.x);
            QuadBatch batch;
            batch.add((Stage::kPage - across - up) / 2.f, across, up, {toRgba8({hue(layer), 1})});
            batch.flush();
        }
    };
}

DrawFrame rayMarching(const Stage& stage) {
    const Program program = stage.program(kFlatVertexShader, R"(
        uniform float aspect, drift;
        varying vec2 uv;
        float field(vec3 p) {
            vec3 cell = vec3(mod(p.x, 3.0) - 1.5, p.y, mod(p.z, 3.0) - 1.5);
            float box = length(max(abs(cell) - 0.55, 0.0)) - 0.1;
            return min(max(box, 0.8 - length(cell)), p.y + 0.65);
        }
        void main() {
            vec3 eye = vec3(drift, 1.6, 0.0), ray = normalize(vec3((uv - vec2(0.5, 0.8)) * vec2(aspect, 1.0), -1.0));
            vec3 color = vec3(0.55, 0.7, 0.9) - ray.y;
            float reach = 0.0;
            for (int i = 0; i < 48; i++) {
                float gap = field(eye + ray * reach);
                if (gap < 0.004 * reach || reach > 24.0) break;
                reach += gap;
            }
            if (reach < 24.0) {
                vec3 p = eye + ray * reach;
                vec2 e = vec2(0.03, 0.0);
                vec3 n = normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
                float open = clamp(field(p + n * 0.3) / 0.3, 0.0, 1.0);
                vec3 lit = vec3(0.9, 0.6, 0.35) * (0.3 * open + max(dot(n, vec3(0.48, 0.64, 0.6)), 0.0));
                color = mix(lit, color, reach / 24.0);
            }
            gl_FragColor = vec4(color, 1.0);
        })");
    program.set("aspect", stage.aspect());

    return [=](int frame) {
        program.set("drift", 3 * loopTurns(frame));
        drawPage();
    };
}

DrawFrame foliage(const Stage& stage) {
    const Program program = stage.program(kMeshVertexShader, R"(
        uniform sampler2D leaves;
        varying vec3 world, worldNormal;
        varying vec2 uv;
        void main() {
            vec4 leaf = texture2D(leaves, uv);
            if (leaf.a < 0.5) discard;
            gl_FragColor = vec4(leaf.rgb * (0.5 + 0.3 * abs(worldNormal.z) + 0.15 * world.y), 1.0);
        })");
    program.set("model", mat4(1));
    paintTexture(256, [](vec2 uv) {
        const float density = noise(uv, 12, 2);
        return vec4(vec3(0.45f, 1, 0.25f) * density + 0.1f, density * softDisc(uv).a);
    });

    Random random(2);
    std::vector<Mesh::Vertex> vertices;
    std::vector<GLushort> indices;
    for (int card = 0; card < 600; card++) {
        const vec3 center = random.point3(-1, 1) * vec3(8, 3, 5);
        const vec2 facing = onCircle(random.between(0, 1));
        const vec3 across(facing.x, 0, facing.y), normal(-facing.y, 0, facing.x);
        for (const vec2 uv : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)})
            vertices.push_back(
                {center + 1.8f * (across * (uv.x - 0.5f) + vec3(0, uv.y - 0.5f, 0)), normal, across, uv});
        for (const int corner : {0, 1, 2, 2, 1, 3})
            indices.push_back(static_cast<GLushort>(4 * card + corner));
    }
    const Mesh cards(vertices, indices);
    glEnable(GL_DEPTH_TEST);

    return [=](int frame) {
        clear({0.5f, 0.7f, 0.9f});
        program.set("camera", stage.camera({sway(frame), 0, 11}));
        cards.draw();
    };
}

void paintSky() {
    makeTexture(GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE);
    for (int face = 0; face < 6; face++) {
        const ivec2 size(256);
        const Painter painter = clouds(0.5f * hue(static_cast<float>(face) / 6), vec3(1), 6);
        setImage(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, GL_RGBA, size, paint(size, painter).data());
    }
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
}

DrawFrame cubeMaps(const Stage& stage) {
    const Program glass = stage.program(kMeshVertexShader, R"(
        uniform samplerCube sky;
        uniform vec3 eye;
        varying vec3 world, worldNormal;
        void main() {
            vec3 ray = normalize(world - eye), n = normalize(worldNormal);
            float fresnel = 0.3 + 0.7 * pow(clamp(1.0 + dot(ray, n), 0.0, 1.0), 3.0);
            gl_FragColor = mix(textureCube(sky, refract(ray, n, 0.7)), textureCube(sky, reflect(ray, n)), fresnel);
        })");
    const Program backdrop = stage.program(kMeshVertexShader, R"(
        uniform samplerCube sky;
        varying vec3 world;
        void main() { gl_FragColor = textureCube(sky, world); })");
    backdrop.set("model", placed(vec3(0), -50));  // Turned inside out.
    paintSky();
    const Mesh knot = Mesh::knot({160, 24}), box = Mesh::cube();
    enableDepthAndCulling();

    return [=](int frame) {
        const vec3 eye(1 + 0.3f * sway(frame), 0.5f, 1.8f);
        clear();
        glass.use();
        glass.set("eye", eye);
        glass.set("camera", stage.camera(eye));
        glass.set("model", placed(vec3(0), 1, loopTurns(frame), {0, 0, 1}));
        knot.draw();
        backdrop.use();
        backdrop.set("camera", stage.camera(eye));
        box.draw();
    };
}

}  // namespace

std::vector<Scene> shadingScenes() {
    return {{"normal-maps", "three lights for each pixel on bumpy bricks", normalMaps},
            {"overdraw", "six turning full-screen layers of two textures, blended", overdraw},
            {"ray-marching", "a distance field, with loops that end at different steps", rayMarching},
            {"discard", "600 leaf cards in no order, cut out by their alpha", foliage},
            {"cube-maps", "a sky box, and a knot that reflects and refracts it", cubeMaps}};
}

}  // namespace bench
