#include "scenes/meshes.h"

#include <cstddef>

namespace bench {
namespace {

void addQuadIndices(std::vector<GLushort>& indices, int first, int rowLength) {
    for (const int offset : {0, 1, rowLength, rowLength, 1, rowLength + 1})
        indices.push_back(static_cast<GLushort>(first + offset));
}

const void* addressOf(const void* base, size_t offset) {
    return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + offset);
}

}  // namespace

GLuint makeBuffer(GLenum target, std::span<const std::byte> bytes, GLenum usage) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
    return buffer;
}

Mesh::Mesh(std::span<const Vertex> vertices, std::span<const GLushort> indices)
    : vertices_(makeBuffer(GL_ARRAY_BUFFER, std::as_bytes(vertices))),
      indices_(makeBuffer(GL_ELEMENT_ARRAY_BUFFER, std::as_bytes(indices))),
      indexCount_(static_cast<GLsizei>(indices.size())) {}

Mesh Mesh::surface(ivec2 cells, const std::function<vec3(vec2)>& positionAt) {
    std::vector<Vertex> vertices;
    std::vector<GLushort> indices;
    const vec2 cell = 1.f / vec2(cells);
    for (int row = 0; row <= cells.y; row++) {
        for (int column = 0; column <= cells.x; column++) {
            const vec2 uv = vec2(column, row) * cell;
            const vec2 du(cell.x / 2, 0), dv(0, cell.y / 2);
            const vec3 tangent = glm::normalize(positionAt(uv + du) - positionAt(uv - du));
            const vec3 normal =
                glm::normalize(glm::cross(tangent, positionAt(uv + dv) - positionAt(uv - dv)));
            if (row < cells.y && column < cells.x)
                addQuadIndices(indices, static_cast<int>(vertices.size()), cells.x + 1);
            vertices.push_back({positionAt(uv), normal, tangent, uv});
        }
    }
    return {vertices, indices};
}

Mesh Mesh::sphere(int rings) {
    return surface({2 * rings, rings}, [](vec2 uv) {
        // Stops just short of the poles, where there is no tangent.
        const vec2 around = onCircle(uv.x), latitude = onCircle((uv.y - 0.5f) * 0.499f);
        return vec3(around.y * latitude.x, latitude.y, around.x * latitude.x);
    });
}

Mesh Mesh::knot(ivec2 cells) {
    const auto spine = [](float along) {
        const vec2 loop = onCircle(3 * along);
        return vec3(onCircle(2 * along) * (0.6f + 0.25f * loop.x), 0.3f * loop.y);
    };
    return surface(cells, [&](vec2 uv) {
        const vec3 center = spine(uv.x), forward = spine(uv.x + 0.002f) - center;
        const vec3 side = glm::normalize(glm::cross(forward, {0, 0, 1}));
        const vec2 around = onCircle(uv.y) * 0.16f;
        return center + side * around.x + glm::normalize(glm::cross(side, forward)) * around.y;
    });
}

Mesh Mesh::cube() {
    std::vector<Vertex> vertices;
    std::vector<GLushort> indices;
    for (int face = 0; face < 6; face++) {
        vec3 normal(0), tangent(0);
        normal[face / 2] = face % 2 ? -1 : 1;
        tangent[(face / 2 + 1) % 3] = 1;
        addQuadIndices(indices, 4 * face, 2);
        for (const vec2 uv : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
            const vec2 offset = uv * 2.f - 1.f;
            vertices.push_back(
                {normal + tangent * offset.x + glm::cross(normal, tangent) * offset.y, normal, tangent, uv});
        }
    }
    return {vertices, indices};
}

void Mesh::bind() const {
    glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    setFloatArray(kPosition, 3, sizeof(Vertex), addressOf(nullptr, offsetof(Vertex, position)));
    setFloatArray(kNormal, 3, sizeof(Vertex), addressOf(nullptr, offsetof(Vertex, normal)));
    setFloatArray(kTangent, 3, sizeof(Vertex), addressOf(nullptr, offsetof(Vertex, tangent)));
    setFloatArray(kTexCoord, 2, sizeof(Vertex), addressOf(nullptr, offsetof(Vertex, texCoord)));
}

const char* const kMeshVertexShader = R"(
    attribute vec4 position;
    attribute vec3 normal;
    attribute vec2 texCoord;
    uniform mat4 camera, model;
    varying vec3 world, worldNormal;
    varying vec2 uv;
    void main() {
        vec4 place = model * position;
        world = place.xyz;
        worldNormal = normalize(mat3(model) * normal);
        uv = texCoord;
        gl_Position = camera * place;
    })";

Program gouraudProgram(const Stage& stage) {
    return stage.program(R"(
        attribute vec4 position;
        attribute vec3 normal;
        uniform mat4 camera, model;
        uniform vec3 tint;
        varying vec3 lit;
        void main() {
            vec3 n = normalize(mat3(model) * normal);
            float shine = pow(max(dot(n, vec3(0.26, 0.34, 0.9)), 0.0), 24.0);
            lit = tint * (0.2 + 0.8 * max(dot(n, vec3(0.48, 0.64, 0.6)), 0.0)) + 0.4 * shine;
            gl_Position = camera * (model * position);
        })",
                         R"(
        varying vec3 lit;
        void main() { gl_FragColor = vec4(lit, 1.0); })");
}

mat4 placed(const vec3& position, float scale, float turns, const vec3& axis) {
    return glm::scale(glm::rotate(glm::translate(mat4(1), position), turns * kTurn, axis), vec3(scale));
}

const char* const kFlatVertexShader = R"(
    attribute vec2 position, texCoord;
    attribute vec4 color;
    varying vec2 uv;
    varying vec4 tint;
    void main() {
        uv = texCoord;
        tint = color;
        gl_Position = vec4(position / vec2(640.0, 360.0) - 1.0, 0.0, 1.0);
    })";

Program spriteProgram(const Stage& stage) {
    return stage.program(kFlatVertexShader, R"(
        uniform sampler2D image;
        varying vec2 uv;
        varying vec4 tint;
        void main() { gl_FragColor = texture2D(image, uv) * tint; })");
}

void setFlatArrays(const FlatVertex* first) {
    setFloatArray(kPosition, 2, sizeof(FlatVertex), addressOf(first, offsetof(FlatVertex, position)));
    setFloatArray(kTexCoord, 2, sizeof(FlatVertex), addressOf(first, offsetof(FlatVertex, texCoord)));
    glVertexAttribPointer(kColor, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(FlatVertex),
                          addressOf(first, offsetof(FlatVertex, color)));
    glEnableVertexAttribArray(kColor);
}

void QuadBatch::add(vec2 corner, vec2 across, vec2 up, const Look& look) {
    for (const vec2 at : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1)})
        vertices_.push_back(
            {corner + across * at.x + up * at.y, glm::mix(look.texMin, look.texMax, at), look.color});
}

void QuadBatch::flush() {
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    setFlatArrays(vertices_.data());
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices_.size()));
    glDisableVertexAttribArray(kColor);
    vertices_.clear();
}

void drawRect(vec2 corner, vec2 size, const QuadBatch::Look& look) {
    QuadBatch batch;
    batch.addRect(corner, size, look);
    batch.flush();
}

}  // namespace bench
