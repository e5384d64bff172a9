// Scenes of 2D work, as games, toolkits and compositors bring it.
#include "scenes/knot_wall.h"

namespace bench {
namespace {

DrawFrame sprites(const Stage& stage) {
    spriteProgram(stage);
    paintTexture(
        256, [](vec2 uv) { return softDisc(glm::fract(uv * 4.f)) * vec4(hue(noise(uv, 8)), 1); }, GL_LINEAR);
    enableBlending();

    struct Sprite {
        vec2 center, direction;
        QuadBatch::Look look;
    };
    Random random(3);
    std::vector<Sprite> all(2000);
    for (Sprite& sprite : all) {
        sprite.center = random.point2(0, 1) * Stage::kPage;
        sprite.direction = onCircle(random.between(0, 1));
        sprite.direction *= random.between(16, 64);
        const vec2 cell = glm::floor(random.point2(0, 4)) / 4.f;
        sprite.look = {toRgba8({hue(random.between(0, 1)), 0.9f}), cell, cell + 0.25f};
    }

    return [all, batch = QuadBatch()](int frame) mutable {
        clear();
        const vec2 spin = onCircle(loopTurns(frame));
        for (const Sprite& sprite : all) {
            const vec2 across =
                sprite.direction * spin.x + vec2(-sprite.direction.y, sprite.direction.x) * spin.y;
            batch.add(sprite.center, across, {-across.y, across.x}, sprite.look);
        }
        batch.flush();
    };
}

// A desktop of windows, each with a shadow, a title bar and a list of text that scrolls under a scissor.
class UserInterface {
public:
    explicit UserInterface(const Stage& stage)
        : pixelsPerUnit_(vec2(stage.size) / Stage::kPage),
          images_(spriteProgram(stage)),
          fills_(stage.program(kFlatVertexShader, R"(
              varying vec4 tint;
              void main() { gl_FragColor = tint; })")),
          text_(stage.program(kFlatVertexShader, R"(
              uniform sampler2D glyphs;
              varying vec2 uv;
              varying vec4 tint;
              void main() { gl_FragColor = vec4(tint.rgb, tint.a * texture2D(glyphs, uv).a); })")),
          wallpaper_(paintTexture(512, clouds({0.1f, 0.2f, 0.4f}, {0.3f, 0.6f, 0.7f}, 3), GL_LINEAR)),
          icon_(paintTexture(16, softDisc, GL_LINEAR)),
          glyphs_(makeGlyphs()) {
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }

    void operator()(int frame) {
        glDisable(GL_BLEND);
        images_.use();
        glBindTexture(GL_TEXTURE_2D, wallpaper_);
        drawPage();
        glEnable(GL_BLEND);
        for (int window = 0; window < 6; window++)
            drawWindow(ivec2(30 + window % 3 * 390 + window / 3 * 40, 320 - window / 3 * 290), window, frame);
    }

private:
    static constexpr vec2 kGlyph{8, 16}, kAtlas{16, 8}, kWindow{400, 360};
    static constexpr float kRowHeight = 20;

    // Shapes with the size and the ink of letters.
    static GLuint makeGlyphs() {
        std::vector<GLubyte> coverage;
        const ivec2 size = kGlyph * kAtlas;
        for (const Rgba8 texel : paint(size, [](vec2 uv) {
                 const vec2 inGlyph = glm::abs(glm::fract(uv * kAtlas) - 0.5f);
                 const float stroke = 1.5f - 16 * std::abs(noise(uv, 40, 1) - 0.5f);
                 return vec4(inGlyph.x < 0.4f && inGlyph.y < 0.3f ? stroke : 0);
             }))
            coverage.push_back(texel.a);
        const GLuint texture = makeTexture(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
        setImage(GL_TEXTURE_2D, GL_ALPHA, size, coverage.data());
        return texture;
    }

    void drawWindow(vec2 corner, int window, int frame) {
        fills_.use();
        batch_.addRect(corner + vec2(6, -6), kWindow + vec2(0, 24), {{0, 0, 0, 90}});
        batch_.addRect(corner, kWindow, {{250, 250, 248, 255}});
        batch_.addRect(corner + vec2(0, kWindow.y), {kWindow.x, 24}, {{50, 60, 80, 255}});
        batch_.flush();

        const ivec2 origin = corner * pixelsPerUnit_, size = kWindow * pixelsPerUnit_;
        glEnable(GL_SCISSOR_TEST);
        glScissor(origin.x, origin.y, size.x, size.y);
        drawList(corner - vec2(0, static_cast<float>(frame % 32)), window);
        glDisable(GL_SCISSOR_TEST);
    }

    void drawList(vec2 corner, int seed) {
        Random random(seed);
        QuadBatch icons, letters;
        for (int row = 0; row < 20; row++) {
            const vec2 start = corner + vec2(0, static_cast<float>(row) * kRowHeight);
            if (row % 2) batch_.addRect(start, {kWindow.x, kRowHeight}, {{60, 110, 200, 30}});
            icons.addRect(start + 2.f, vec2(16), {toRgba8({hue(random.between(0, 1)), 1})});
            const int length = 20 + random.below(34);
            for (int column = 0; column < length; column++) {
                const vec2 cell = glm::floor(random.point2(0, 1) * kAtlas);
                if (cell.x < 2) continue;  // A space.
                const vec2 place = start + vec2(24 + static_cast<float>(column) * kGlyph.x, 2);
                letters.addRect(place, kGlyph, {{20, 20, 30, 255}, cell / kAtlas, (cell + 1.f) / kAtlas});
            }
        }
        batch_.flush();
        images_.use();
        glBindTexture(GL_TEXTURE_2D, icon_);
        icons.flush();
        text_.use();
        glBindTexture(GL_TEXTURE_2D, glyphs_);
        letters.flush();
    }

    vec2 pixelsPerUnit_;
    Program images_, fills_, text_;
    GLuint wallpaper_, icon_, glyphs_;
    QuadBatch batch_;
};

DrawFrame userInterface(const Stage& stage) { return UserInterface(stage); }

DrawFrame blur(const Stage& stage) {
    const KnotWall wall(stage, {96, 12});
    const RenderTarget sharp(stage.size, RenderTarget::Depth::Yes);
    const ivec2 half = glm::max(stage.size / 2, 1);
    const RenderTarget across(half, RenderTarget::Depth::No), blurred(half, RenderTarget::Depth::No);
    const Program gaussian = stage.program(kFlatVertexShader, R"(
        uniform sampler2D image;
        uniform vec2 stride;
        varying vec2 uv;
        vec4 pair(float taps) { return texture2D(image, uv - taps * stride) + texture2D(image, uv + taps * stride); }
        void main() {
            gl_FragColor = 0.2 * texture2D(image, uv) + 0.17 * pair(1.0) + 0.12 * pair(2.0) + 0.07 * pair(3.0) + 0.04 * pair(4.0);
        })");
    const Program bloom = stage.program(kFlatVertexShader, R"(
        uniform sampler2D image, glow;
        varying vec2 uv;
        void main() { gl_FragColor = vec4(0.6 * texture2D(image, uv).rgb + texture2D(glow, uv).rgb, 1.0); })");
    selectUnit(bloom, "glow", 1);
    glBindTexture(GL_TEXTURE_2D, blurred.texture);
    glActiveTexture(GL_TEXTURE0);

    const auto blurPass = [=](const RenderTarget& from, const RenderTarget& to, vec2 direction) {
        to.bind();
        glBindTexture(GL_TEXTURE_2D, from.texture);
        gaussian.set("stride", 1.5f * direction / vec2(half));
        drawPage();
    };
    return [=](int frame) {
        sharp.bind();
        wall(frame);
        gaussian.use();
        blurPass(sharp, across, {1, 0});
        blurPass(across, blurred, {0, 1});
        bindSurface(stage);
        bloom.use();
        glBindTexture(GL_TEXTURE_2D, sharp.texture);
        drawPage();
    };
}

DrawFrame stencilThenCover(const Stage& stage) {
    constexpr int kPaths = 150, kOutline = 96;
    const Program program = stage.program(R"(
        attribute vec2 position;
        uniform vec4 placement;  // The center, then the scaled direction of the x axis.
        varying vec2 local;
        void main() {
            local = position;
            vec2 page = placement.xy + mat2(placement.zw, -placement.w, placement.z) * position;
            gl_Position = vec4(page / vec2(640.0, 360.0) - 1.0, 0.0, 1.0);
        })",
                                          R"(
        uniform vec3 inner, outer;
        varying vec2 local;
        void main() { gl_FragColor = vec4(mix(inner, outer, min(length(local), 1.0)), 0.85); })");

    // The square that covers any path, then each path: a closed curve that crosses itself.
    std::vector<vec2> points = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < kPaths * kOutline; i++) {
        const float along = static_cast<float>(i % kOutline) / kOutline;
        const auto petals = static_cast<float>(2 + i / kOutline % 6);
        points.push_back(0.65f * onCircle(along) + 0.35f * onCircle(-petals * along));
    }
    makeBuffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(points)));
    setFloatArray(kPosition, 2, 0, nullptr);
    glEnable(GL_STENCIL_TEST);
    enableBlending();

    return [=](int frame) {
        clear(vec3(0.95f));
        Random random(4);
        for (int path = 0; path < kPaths; path++) {
            const vec2 center = random.point2(0, 1) * Stage::kPage;
            const vec3 chance = random.point3(0, 1);
            program.set("placement",
                        vec4(center, (20 + 100 * chance.x) * onCircle(chance.y + loopTurns(frame))));
            program.set("inner", hue(chance.z));
            program.set("outer", 0.6f * hue(chance.z + 0.2f));

            glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
            glStencilFunc(GL_ALWAYS, 0, 0xff);
            glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
            glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_DECR_WRAP);
            glDrawArrays(GL_TRIANGLE_FAN, 4 + path * kOutline, kOutline);

            glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
            glStencilFunc(GL_NOTEQUAL, 0, 0xff);
            glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
            glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
        }
    };
}

}  // namespace

std::vector<Scene> flatScenes() {
    return {
        {"sprites", "2,000 rotated, blended sprites from client arrays", sprites},
        {"ui", "six windows of glyphs, icons and fills under scissors", userInterface},
        {"blur", "render to a texture, blur it in two passes, and add the two", blur},
        {"stencil-cover", "150 vector paths, stencilled and then covered with gradients", stencilThenCover}};
}

}  // namespace bench
