// soak SECONDS: threads make and destroy shared contexts, draw in them, and use and replace one another's
// objects. It fails on a wrong picture, on a GL error, and if memory is not flat.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <random>
#include <stdexcept>
#include <thread>

#include "robustness/scene/scene.h"

namespace tessera::test {
namespace {

constexpr int kThreads = 4;
constexpr int kPeriods = 10;
// For the C library's caches, and for kernels that a short run is still meeting for the first time.
constexpr size_t kAllowedGrowth = size_t{1} << 20;

// A texture of one shade that one thread has made for the next to draw with and delete.
struct Parcel {
    GLuint texture = 0;
    uint8_t shade = 0;
};

class Soak {
public:
    Soak() : usual_(drawScene()) {
        program_ = useProgram(
            "attribute vec4 position; void main() { gl_Position = position; }",
            "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }");
        parcel_ = makeParcel(1, 0);
    }

    // Returns the number of frames.
    int runUntil(std::chrono::steady_clock::time_point end, unsigned seed) {
        std::minstd_rand random(seed);
        int frames = 0;
        do {
            const TestContext context(
                {.width = kSceneSize, .height = kSceneSize, .shareWith = root_.context()});
            if (drawScene() != usual_) throw std::runtime_error("the scene has changed");
            for (const GLenum capability : {GL_DEPTH_TEST, GL_BLEND}) glDisable(capability);
            glUseProgram(program_);
            for (int i = 0; i < 8; ++i, ++frames) passParcel(1 + static_cast<int>(random() % 200), random());
        } while (std::chrono::steady_clock::now() < end);
        return frames;
    }

    // The driver keeps up to 64 MiB of freed blocks, and for a long time rare peaks add to them. They would
    // hide a small leak, so this pushes them out with a block of that size, and that one with a small one.
    static void emptyPool() {
        GLuint buffer = 0;
        glGenBuffers(1, &buffer);
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        for (const GLsizeiptr size : {63 << 20, 4096})
            glBufferData(GL_ARRAY_BUFFER, size, nullptr, GL_STATIC_DRAW);
        glDeleteBuffers(1, &buffer);
    }

private:
    static Parcel makeParcel(int size, uint8_t shade) {
        Parcel parcel{0, shade};
        const std::vector<uint8_t> texels(static_cast<size_t>(size) * size * 4, shade);
        glGenTextures(1, &parcel.texture);
        glBindTexture(GL_TEXTURE_2D, parcel.texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        glGenerateMipmap(GL_TEXTURE_2D);
        glFinish();
        return parcel;
    }

    void passParcel(int size, uint8_t shade) {
        Parcel parcel = makeParcel(size, shade);
        {
            const std::lock_guard lock(mutex_);
            std::swap(parcel, parcel_);
        }
        glBindTexture(GL_TEXTURE_2D, parcel.texture);
        drawQuad();
        glDeleteTextures(1, &parcel.texture);
        if (readPixel(70, 70).g != parcel.shade) throw std::runtime_error("a shared texture is wrong");
        if (glGetError() != GL_NO_ERROR) throw std::runtime_error("a call raised a GL error");
    }

    TestContext root_{{.width = kSceneSize, .height = kSceneSize}};
    std::vector<Pixel> usual_;
    GLuint program_ = 0;
    std::mutex mutex_;
    Parcel parcel_;
};

double mebibytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

bool staysFlat(std::chrono::milliseconds duration) {
    Soak soak;
    std::atomic<long> frames = 0;
    std::array<size_t, kPeriods> memory{};
    for (int period = 0; period < kPeriods; ++period) {
        const auto end = std::chrono::steady_clock::now() + duration / kPeriods;
        std::array<std::thread, kThreads> threads;
        for (int i = 0; i < kThreads; ++i)
            threads[i] = std::thread([&, i] { frames += soak.runUntil(end, 1 + period * kThreads + i); });
        for (std::thread& thread : threads) thread.join();

        const size_t withPool = heapBytes();
        Soak::emptyPool();
        const size_t pool = withPool - std::min(withPool, heapBytes());
        memory[period] = heapBytes() + statusBytes("VmLib:");
        std::printf("%8ld frames: heap and code %.3f MiB, pool %.2f MiB, resident %.2f MiB\n", frames.load(),
                    mebibytes(memory[period]), mebibytes(pool), mebibytes(statusBytes("VmRSS:")));
        std::fflush(stdout);
    }
    return memory.back() <= memory[1] + kAllowedGrowth;
}

}  // namespace
}  // namespace tessera::test

int main(int argc, char** argv) {
    const long seconds = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
    if (seconds <= 0) {
        std::fputs("usage: soak SECONDS\n", stderr);
        return 2;
    }
    // Each worker takes memory when it first gets work, which among many may be late.
    setenv("TESSERA_THREADS", "3", 0);
    if (tessera::test::staysFlat(std::chrono::seconds(seconds))) return 0;
    std::fputs("soak: memory grew\n", stderr);
    return 1;
}
