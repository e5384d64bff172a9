#include "scenes/textures.h"

namespace bench {
namespace {

float valueNoise(vec2 uv, int cells) {
    const vec2 place = glm::fract(uv) * static_cast<float>(cells);
    const auto corner = [&](int dx, int dy) {
        const ivec2 cell = (ivec2(place) + ivec2(dx, dy)) % cells;
        return Random(static_cast<uint64_t>(cells + cell.y) * 4099 + cell.x).between(0, 1);
    };
    const vec2 weight = glm::smoothstep(0.f, 1.f, glm::fract(place));
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), weight.x),
                    glm::mix(corner(0, 1), corner(1, 1), weight.x), weight.y);
}

}  // namespace

float noise(vec2 uv, int cells, int octaves) {
    float sum = 0, total = 0;
    for (int octave = 0; octave < octaves; octave++) {
        const float weight = 1.f / static_cast<float>(1 << octave);
        sum += weight * valueNoise(uv, cells << octave);
        total += weight;
    }
    return sum / total;
}

vec3 hue(float turns) {
    return 0.6f + 0.4f * vec3(onCircle(turns).x, onCircle(turns - 0.33f).x, onCircle(turns - 0.67f).x);
}

std::vector<Rgba8> paint(ivec2 size, const Painter& painter) {
    std::vector<Rgba8> pixels;
    pixels.reserve(static_cast<size_t>(size.x) * size.y);
    for (int y = 0; y < size.y; y++)
        for (int x = 0; x < size.x; x++) pixels.push_back(toRgba8(painter((vec2(x, y) + 0.5f) / vec2(size))));
    return pixels;
}

Painter clouds(const vec3& dark, const vec3& light, int cells) {
    return [=](vec2 uv) {
        const float density = glm::smoothstep(0.2f, 0.8f, noise(uv, cells));
        return vec4(glm::mix(dark, light, density), density);
    };
}

float brickHeight(vec2 uv) {
    const float row = std::floor(uv.y * 8);
    const vec2 toEdge = 0.5f - glm::abs(glm::fract(uv * vec2(4, 8) + vec2(row / 2, 0)) - 0.5f);
    return glm::smoothstep(0.03f, 0.15f, std::min(2 * toEdge.x, toEdge.y));
}

Painter bricks(const vec3& color) {
    return [=](vec2 uv) {
        const float height = brickHeight(uv);
        return vec4(glm::mix(vec3(0.6f), color, height) * (0.6f + 0.6f * noise(uv, 16, 2)), height);
    };
}

vec4 softDisc(vec2 uv) {
    return {vec3(0.7f + 0.3f * noise(uv, 4)), 1 - glm::smoothstep(0.3f, 0.48f, glm::length(uv - 0.5f))};
}

GLuint makeTexture(GLenum target, GLenum minFilter, GLenum wrap) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(minFilter));
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(target, axis, static_cast<GLint>(wrap));
    return texture;
}

GLuint paintTexture(int size, const Painter& painter, GLenum minFilter) {
    const GLuint texture = makeTexture(GL_TEXTURE_2D, minFilter, GL_REPEAT);
    setImage(GL_TEXTURE_2D, GL_RGBA, ivec2(size), paint(ivec2(size), painter).data());
    if (minFilter != GL_LINEAR && minFilter != GL_NEAREST) glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

void setImage(GLenum target, GLenum format, ivec2 size, const void* pixels) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(target, 0, static_cast<GLint>(format), size.x, size.y, 0, format, GL_UNSIGNED_BYTE, pixels);
}

void selectUnit(const Program& program, const char* sampler, int unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    program.set(sampler, unit);
}

RenderTarget::RenderTarget(ivec2 targetSize, Depth depth)
    : size(targetSize), texture(makeTexture(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE)) {
    setImage(GL_TEXTURE_2D, GL_RGBA, size, nullptr);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    if (depth == Depth::No) return;
    GLuint depthBuffer = 0;
    glGenRenderbuffers(1, &depthBuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, depthBuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depthBuffer);
}

void RenderTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size.x, size.y);
}

void bindSurface(const Stage& stage) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, stage.size.x, stage.size.y);
}

}  // namespace bench
