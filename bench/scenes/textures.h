// Textures for the scenes, all of them computed.
#pragma once

#include "scenes/scene.h"

namespace bench {

// Smooth noise from 0 to 1 that repeats over the unit square, with `cells` blobs across its coarsest octave.
float noise(vec2 uv, int cells, int octaves = 3);

// A bright colour for each turn of the colour wheel.
vec3 hue(float turns);

// Gives the colour at a place in the unit square.
using Painter = std::function<vec4(vec2)>;

std::vector<Rgba8> paint(ivec2 size, const Painter& painter);

Painter clouds(const vec3& dark, const vec3& light, int cells);
Painter bricks(const vec3& color);
// The height of the brick pattern: 0 in the mortar and 1 on a brick's face.
float brickHeight(vec2 uv);
// A disc that fades out, on a transparent square.
vec4 softDisc(vec2 uv);

// Creates a texture with no storage and binds it to the active unit.
GLuint makeTexture(GLenum target, GLenum minFilter, GLenum wrap);

// An RGBA texture that repeats, with mipmaps if the filter needs them, bound to the active unit.
GLuint paintTexture(int size, const Painter& painter, GLenum minFilter = GL_LINEAR_MIPMAP_LINEAR);

// Replaces level 0 of the bound texture. `pixels` may be null.
void setImage(GLenum target, GLenum format, ivec2 size, const void* pixels);

// Makes `unit` the active unit and the one that a sampler of the program in use reads.
void selectUnit(const Program& program, const char* sampler, int unit);

// A framebuffer object that draws to a texture.
struct RenderTarget {
    enum class Depth { No, Yes };

    RenderTarget(ivec2 targetSize, Depth depth);
    void bind() const;

    ivec2 size;
    GLuint texture;
    GLuint framebuffer = 0;
};

void bindSurface(const Stage& stage);

}  // namespace bench
