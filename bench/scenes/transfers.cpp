// Scenes that move data between the program and the driver.
#include <array>
#include <bit>

#include "scenes/knot_wall.h"

namespace bench {
namespace {

// A picture that is taller than the texture it is uploaded to, so that each frame starts at another row.
class Film {
public:
    Film(ivec2 size, GLenum format, const Painter& painter)
        : size_(size), format_(format), texture_(makeTexture(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE)) {
        setImage(GL_TEXTURE_2D, format, size, nullptr);
        const std::vector<Rgba8> tile = paint(ivec2(kTile), painter);
        for (int y = 0; y < size.y + kTile; y++) {
            for (int x = 0; x < size.x; x++) {
                const GLubyte* texel = &tile[y % kTile * kTile + x % kTile].r;
                bytes_.insert(bytes_.end(), texel, texel + texelBytes());
            }
        }
    }

    void upload(int frame) const {
        glBindTexture(GL_TEXTURE_2D, texture_);
        const GLubyte* firstRow = &bytes_[frame % kTile * texelBytes() * size_.x];
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, format_, GL_UNSIGNED_BYTE, firstRow);
    }

private:
    static constexpr int kTile = 256;

    size_t texelBytes() const { return format_ == GL_RGBA ? 4 : 1; }

    ivec2 size_;
    GLenum format_;
    GLuint texture_;
    std::vector<GLubyte> bytes_;
};

DrawFrame textureUploads(const Stage& stage) {
    const Program copy = spriteProgram(stage);
    const Program video = stage.program(kFlatVertexShader, R"(
        uniform sampler2D y, u, v;
        varying vec2 uv;
        const mat3 toRgb = mat3(1.164, 1.164, 1.164, 0.0, -0.213, 2.112, 1.793, -0.533, 0.0);
        void main() {
            vec3 yuv = vec3(texture2D(y, uv).r, texture2D(u, uv).r, texture2D(v, uv).r);
            gl_FragColor = vec4(toRgb * (yuv - vec3(0.0625, 0.5, 0.5)), 1.0);
        })");
    const ivec2 half = glm::max(stage.size / 2, 1);
    const Film screen(stage.size, GL_RGBA, bricks({0.3f, 0.5f, 0.7f}));
    const std::array planes = {Film(stage.size, GL_LUMINANCE, clouds(vec3(0.1f), vec3(0.9f), 4)),
                               Film(half, GL_LUMINANCE, clouds(vec3(0.35f), vec3(0.65f), 2)),
                               Film(half, GL_LUMINANCE, clouds(vec3(0.35f), vec3(0.65f), 3))};

    return [=](int frame) {
        copy.use();
        glActiveTexture(GL_TEXTURE0);
        screen.upload(frame);
        drawPage();
        video.use();
        for (int plane = 0; plane < 3; plane++) {
            selectUnit(video, std::array{"y", "u", "v"}[plane], plane);
            planes[plane].upload(frame);
        }
        drawRect(Stage::kPage * 0.2f, Stage::kPage * 0.6f);
    };
}

DrawFrame bufferUpdates(const Stage& stage) {
    constexpr int kBatches = 500, kQuadsEach = 16, kVerticesEach = 6 * kQuadsEach, kSlots = 64;
    constexpr GLsizeiptr kBatchBytes = kVerticesEach * sizeof(FlatVertex);
    spriteProgram(stage);
    paintTexture(16, softDisc, GL_LINEAR);
    enableBlending();

    Random random(5);
    QuadBatch quads;
    for (int i = 0; i < 2 * kBatches * kQuadsEach; i++) {
        const vec2 place = random.point2(0, 1);
        quads.addRect(place * Stage::kPage, vec2(10), {toRgba8({hue(place.x + place.y), 1})});
    }
    const std::vector<std::byte> empty(kSlots * kBatchBytes);
    makeBuffer(GL_ARRAY_BUFFER, empty, GL_DYNAMIC_DRAW);
    setFlatArrays(nullptr);

    return [vertices = quads.take()](int frame) {
        clear();
        for (int batch = 0; batch < kBatches; batch++) {
            // The first half go round a ring; the rest overwrite what the draw before has just used.
            const int slot = batch < kBatches / 2 ? batch % kSlots : 0;
            const auto first = static_cast<size_t>(batch + frame % kBatches) * kVerticesEach;
            glBufferSubData(GL_ARRAY_BUFFER, slot * kBatchBytes, kBatchBytes, &vertices[first]);
            glDrawArrays(GL_TRIANGLES, slot * kVerticesEach, kVerticesEach);
        }
    };
}

DrawFrame mipmaps(const Stage& stage) {
    const KnotWall wall(stage, {48, 8});
    const auto side = static_cast<int>(std::bit_ceil(static_cast<unsigned>(stage.size.y)));
    const RenderTarget target(ivec2(side), RenderTarget::Depth::Yes);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    const Program copy = spriteProgram(stage);

    return [=](int frame) {
        target.bind();
        wall(frame);
        bindSurface(stage);
        glGenerateMipmap(GL_TEXTURE_2D);
        clear(vec3(0.3f));
        copy.use();
        vec2 corner(20), size = Stage::kPage / 3.f;
        for (int thumbnail = 0; thumbnail < 10; thumbnail++, corner.x += size.x + 4, size *= 0.62f)
            drawRect(corner, size);
    };
}

DrawFrame readPixels(const Stage& stage) { return withReadBack(stage, KnotWall(stage, {48, 8})); }

}  // namespace

std::vector<Scene> transferScenes() {
    return {
        {"texture-uploads", "a new RGBA screen and a new YUV video frame, each drawn once", textureUploads},
        {"buffer-updates", "500 draws, each after a glBufferSubData", bufferUpdates},
        {"mipmaps", "render to a texture, glGenerateMipmap, and draw thumbnails", mipmaps},
        {"read-pixels", "a light scene, then glReadPixels of all of it", readPixels}};
}

}  // namespace bench
