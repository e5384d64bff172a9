// Scenes in which the driver's own bookkeeping, not pixels, is the cost.
#include <array>

#include "scenes/meshes.h"
#include "scenes/textures.h"
#include "toolkit/offscreen.h"

namespace bench {
namespace {

Program texturedProgram(const Stage& stage) {
    return stage.program(kMeshVertexShader, R"(
        uniform sampler2D image;
        uniform vec3 tint;
        varying vec3 worldNormal;
        varying vec2 uv;
        void main() {
            float light = 0.4 + 0.7 * max(dot(worldNormal, vec3(0.48, 0.64, 0.6)), 0.0);
            gl_FragColor = vec4(texture2D(image, uv).rgb * tint * light, 0.7);
        })");
}

DrawFrame cube(const Stage& stage) {
    const Program program = texturedProgram(stage);
    program.set("camera", stage.camera({0, 1.5f, 4}));
    program.set("tint", vec3(1));
    paintTexture(64, bricks({0.8f, 0.4f, 0.3f}), GL_LINEAR);
    const Mesh box = Mesh::cube();
    enableDepthAndCulling();

    return [=](int frame) {
        clear();
        program.set("model", placed(vec3(0), 1, 0.1f + loopTurns(frame)));
        box.draw();
    };
}

DrawFrame smallDraws(const Stage& stage) {
    struct Material {
        Program program;
        GLint model = program.location("model"), tint = program.location("tint");
    };
    struct Object {
        mat4 model;
        vec3 tint;
        int texture;
    };

    const std::array materials = {Material{gouraudProgram(stage)}, Material{texturedProgram(stage)}};
    const std::array meshes = {Mesh::cube(), Mesh::sphere(3)};
    std::vector<GLuint> textures;
    for (int cells = 2; cells < 10; cells++)
        textures.push_back(paintTexture(32, clouds(vec3(0.4f), vec3(1), cells)));
    Random random(6);
    std::vector<Object> objects(size_t{4000} * stage.load);
    for (Object& object : objects) {
        const vec3 place = random.point3(-1, 1);
        object = {placed(place * vec3(9, 5, 3), 0.09f, place.x * 7), hue(place.z), random.below(8)};
    }
    enableDepthAndCulling();
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    return [=](int frame) {
        clear();
        const mat4 camera = stage.camera({sway(frame), 0, 13});
        for (size_t i = 0; i < objects.size(); i++) {
            const Material& material = materials[i / 8 % 2];
            if (i % 8 == 0) material.program.use();
            if (i == 0 || i == 8) material.program.set("camera", camera);
            if (i % 3 == 0) meshes[i / 3 % 2].bind();
            if (i % 20 == 0) (i % 100 ? glDisable : glEnable)(GL_BLEND);
            glBindTexture(GL_TEXTURE_2D, textures[objects[i].texture]);
            setUniform(material.model, objects[i].model);
            setUniform(material.tint, objects[i].tint);
            meshes[i / 3 % 2].drawBound();
        }
    };
}

// A physically based material with four lights. The constant ROUGHNESS makes it a shader of its own.
constexpr const char* kMaterialShader = R"(
    uniform sampler2D albedo;
    uniform vec3 eye, lights[4];
    varying vec3 world, worldNormal;
    varying vec2 uv;
    float distribution(float nh) {
        float a2 = ROUGHNESS * ROUGHNESS * ROUGHNESS * ROUGHNESS, d = nh * nh * (a2 - 1.0) + 1.0;
        return a2 / (3.14159 * d * d);
    }
    float masking(float cosine) {
        float k = (ROUGHNESS + 1.0) * (ROUGHNESS + 1.0) / 8.0;
        return 1.0 / (cosine * (1.0 - k) + k);
    }
    vec3 reflected(vec3 n, vec3 v, vec3 l, vec3 base, float metal) {
        vec3 h = normalize(v + l), f0 = mix(vec3(0.04), base, metal);
        vec3 fresnel = f0 + (1.0 - f0) * pow(clamp(1.0 - dot(h, v), 0.0, 1.0), 5.0);
        float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.0);
        vec3 specular = fresnel * distribution(max(dot(n, h), 0.0)) * masking(nl) * masking(nv) / 4.0;
        return ((1.0 - fresnel) * (1.0 - metal) * base / 3.14159 + specular) * nl;
    }
    void main() {
        vec4 texel = texture2D(albedo, uv);
        vec3 base = pow(texel.rgb, vec3(2.2)), n = normalize(worldNormal), v = normalize(eye - world);
        vec3 sum = 0.05 * base;
        vec3 from = world;)";
constexpr const char* kLighting = R"(
        for (int i = 0; i < 4; i++) {
            vec3 toLight = lights[i] - from;
            sum += reflected(n, v, normalize(toLight), base, 0.5 * texel.a) * 40.0 / dot(toLight, toLight);
        }
        from -= n;)";
constexpr const char* kToneMapping = R"(
        gl_FragColor = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1.0);
    })";

DrawFrame newShader(const Stage& stage) {
    paintTexture(64, bricks({0.9f, 0.6f, 0.3f}));
    const Mesh ball = Mesh::sphere(8);
    enableDepthAndCulling();
    // The swatch is small at any size, so that compiling is what is timed.
    glViewport(0, 0, 64, 64);
    glScissor(0, 0, 64, 64);
    clear();
    glEnable(GL_SCISSOR_TEST);
    std::string source = kMaterialShader;
    for (int i = 0; i < stage.load; i++) source += kLighting;
    source += kToneMapping;

    return [=](int frame) {
        const std::string roughness = std::to_string(300000 + frame % 500000) + "e-6";
        const Program program = stage.program(kMeshVertexShader, "#define ROUGHNESS " + roughness + source);
        const vec3 eye(0, 0, 2.6f);
        program.set("eye", eye);
        program.set("camera", Stage{ivec2(1)}.camera(eye));
        program.set("model", mat4(1));
        program.set("lights", std::array{vec3(3, 3, 3), vec3(-3, 2, 3), vec3(0, -4, 3), vec3(0, 4, -1)});
        clear();
        ball.draw();
        glDeleteProgram(program.name());
    };
}

DrawFrame newContext(const Stage& stage) {
    return [=](int frame) {
        Rgba8 pixel;
        {
            const Offscreen context(stage.size);
            clear(hue(loopTurns(frame)));
            glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
        }
        // The picture shows what the other context drew.
        clear(vec3(pixel) / 255.f);
    };
}

}  // namespace

std::vector<Scene> overheadScenes() {
    return {{"cube", "one textured cube: the simple program for start-up time and memory", cube},
            {"small-draws", "4,000 draws with changes of uniforms, texture, mesh, program and blending",
             smallDraws},
            {"new-shader", "compile, link and draw with a shader never seen before", newShader},
            {"new-context", "create a context and a pbuffer, clear, read a pixel, destroy both", newContext}};
}

}  // namespace bench
