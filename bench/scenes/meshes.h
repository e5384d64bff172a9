// Geometry for the scenes, all of it computed.
#pragma once

#include <utility>

#include "scenes/scene.h"

namespace bench {

GLuint makeBuffer(GLenum target, std::span<const std::byte> bytes, GLenum usage = GL_STATIC_DRAW);

// Indexed triangles in buffer objects, with the attributes position, normal, tangent and texCoord.
class Mesh {
public:
    struct Vertex {
        vec3 position, normal, tangent;
        vec2 texCoord;
    };

    Mesh(std::span<const Vertex> vertices, std::span<const GLushort> indices);

    // Samples a surface over the unit square, on a grid of at most 255 by 255 cells.
    static Mesh surface(ivec2 cells, const std::function<vec3(vec2)>& positionAt);
    static Mesh sphere(int rings);
    static Mesh knot(ivec2 cells);
    static Mesh cube();

    void bind() const;
    // The mesh must be bound.
    void drawBound() const { glDrawElements(GL_TRIANGLES, indexCount_, GL_UNSIGNED_SHORT, nullptr); }
    void draw() const {
        bind();
        drawBound();
    }

private:
    GLuint vertices_, indices_;
    GLsizei indexCount_;
};

// Takes the uniforms `camera` and `model`, and passes on `world`, `worldNormal` and `uv`.
extern const char* const kMeshVertexShader;

// Lights each vertex: takes `camera`, `model` and `tint`.
Program gouraudProgram(const Stage& stage);

mat4 placed(const vec3& position, float scale, float turns = 0, const vec3& axis = {0.4f, 1, 0.2f});

// A vertex of 2D work, in the units of Stage::kPage.
struct FlatVertex {
    vec2 position, texCoord;
    Rgba8 color;
};

// Takes FlatVertex attributes, and passes on `uv` and `tint`.
extern const char* const kFlatVertexShader;

// Multiplies texture unit 0 by the vertex colour.
Program spriteProgram(const Stage& stage);

// `first` is a client pointer, or null for the bound buffer.
void setFlatArrays(const FlatVertex* first);

// Collects quads for drawing from client memory, as 2D libraries do.
class QuadBatch {
public:
    struct Look {
        Rgba8 color{255};
        vec2 texMin{0}, texMax{1};
    };

    void add(vec2 corner, vec2 across, vec2 up, const Look& look);
    void addRect(vec2 corner, vec2 size, const Look& look) { add(corner, {size.x, 0}, {0, size.y}, look); }

    // Draws the quads and forgets them.
    void flush();

    std::vector<FlatVertex> take() { return std::exchange(vertices_, {}); }

private:
    std::vector<FlatVertex> vertices_;
};

void drawRect(vec2 corner, vec2 size, const QuadBatch::Look& look = {});
inline void drawPage() { drawRect(vec2(0), Stage::kPage); }

}  // namespace bench
