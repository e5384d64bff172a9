// Draws a mosaic with no window system and no GPU, and writes it as a PNG: sample-headless [FILE]
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <png.h>

#include <cstdio>
#include <stdexcept>
#include <vector>

namespace {

constexpr int kWidth = 960, kHeight = 540;

constexpr const char* kVertexShader = R"(
    attribute vec2 corner;
    varying vec2 screen;
    void main() {
        screen = corner * vec2(16.0 / 9.0, 1.0);
        gl_Position = vec4(corner, 0.0, 1.0);
    })";

// A tiled ball on a tiled floor, by one ray for each of four points in the pixel.
constexpr const char* kFragmentShader = R"(
    precision highp float;
    varying vec2 screen;
    const vec3 sun = vec3(-0.48, 0.64, 0.6), sky = vec3(0.05, 0.07, 0.13);

    vec3 mosaic(vec2 place, float hue) {
        vec2 tile = floor(place), inside = abs(fract(place) - 0.5);
        float chance = fract(sin(dot(tile, vec2(12.9, 78.2))) * 437.5);
        vec3 glaze = 0.55 + 0.45 * cos(hue + 0.9 * chance + vec3(0.0, 1.1, 2.2));
        return mix(glaze, vec3(0.04), smoothstep(0.42, 0.47, max(inside.x, inside.y)));
    }

    // The distance along a ray to the unit sphere; negative for a miss.
    float hitBall(vec3 from, vec3 ray) {
        float middle = -dot(from, ray), squared = middle * middle - dot(from, from) + 1.0;
        return squared < 0.0 ? -1.0 : middle - sqrt(squared);
    }

    vec3 trace(vec2 point) {
        vec3 eye = vec3(0.0, 0.7, 3.6), ray = normalize(vec3(point - vec2(0.0, 0.5), -2.4));
        float reach = hitBall(eye, ray);
        if (reach > 0.0) {
            vec3 n = eye + reach * ray;
            vec3 glaze = mosaic(vec2(atan(n.x, n.z), asin(n.y)) * 7.0, 4.8 + n.y);
            return glaze * (0.15 + max(dot(n, sun), 0.0)) + pow(max(dot(reflect(ray, n), sun), 0.0), 60.0);
        }
        if (ray.y > -0.01) return sky;
        vec3 ground = eye - ray * (eye.y + 1.0) / ray.y;
        float light = hitBall(ground, sun) > 0.0 ? 0.3 : 0.9;
        return mix(sky, mosaic(ground.xz * 3.0, 3.0) * light, exp(-0.05 * dot(ground.xz, ground.xz)));
    }

    void main() {
        const vec2 a = vec2(0.25, 0.75) / 540.0, b = vec2(0.75, -0.25) / 540.0;
        vec3 sum = trace(screen + a) + trace(screen - a) + trace(screen + b) + trace(screen - b);
        gl_FragColor = vec4(sum / 4.0, 1.0);
    })";

void require(bool succeeded, const char* failure) {
    if (!succeeded) throw std::runtime_error(failure);
}

EGLDisplay makeContext() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    require(eglInitialize(display, nullptr, nullptr), "no surfaceless display");

    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT,  //
                             EGL_RED_SIZE,
                             8,
                             EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    require(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1, "no ES 2.0 config");

    const EGLint size[] = {EGL_WIDTH, kWidth, EGL_HEIGHT, kHeight, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    require(surface && context && eglMakeCurrent(display, surface, surface, context), "no context");
    return display;
}

void addShader(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

void draw() {
    const GLuint program = glCreateProgram();
    addShader(program, GL_VERTEX_SHADER, kVertexShader);
    addShader(program, GL_FRAGMENT_SHADER, kFragmentShader);
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);

    const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    require(glGetError() == GL_NO_ERROR, "the shaders did not build");
}

void save(const char* path) {
    std::vector<GLubyte> pixels(size_t{4} * kWidth * kHeight);
    glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = kWidth, .height = kHeight, .format = PNG_FORMAT_RGBA};
    // The stride is negative because GL's first row is the bottom one.
    require(png_image_write_to_file(&image, path, 0, pixels.data(), -4 * kWidth, nullptr), image.message);
}

}  // namespace

int main(int argc, char** argv) {
    const char* path = argc > 1 ? argv[1] : "headless.png";
    try {
        EGLDisplay display = makeContext();
        draw();
        save(path);
        std::printf("Wrote %s, drawn by %s\n", path, reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(display);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cannot make %s: %s\n", path, error.what());
        return 1;
    }
}
