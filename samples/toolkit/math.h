// GLSL's vector types for C++, and random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

namespace toolkit {

using glm::ivec2;
using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using Rgba8 = glm::u8vec4;

constexpr float kTurn = 6.28318531f;

inline vec2 onCircle(float turns) { return {std::cos(turns * kTurn), std::sin(turns * kTurn)}; }

inline Rgba8 toRgba8(const vec4& color) { return {glm::clamp(color, 0.f, 1.f) * 255.f + 0.5f}; }

// SplitMix64.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    float between(float low, float high) {
        uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return glm::mix(low, high, static_cast<float>(bits >> 40) * 0x1p-24f);
    }
    int below(int limit) { return static_cast<int>(between(0, 1) * static_cast<float>(limit)) % limit; }
    vec2 point2(float low, float high) { return {between(low, high), between(low, high)}; }
    vec3 point3(float low, float high) { return {point2(low, high), between(low, high)}; }

private:
    uint64_t state_;
};

}  // namespace toolkit
