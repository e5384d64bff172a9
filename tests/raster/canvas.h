// A target and a queue, with a program that passes on a position and a colour.
#pragma once

#include <array>
#include <random>
#include <vector>

#include "raster/queue.h"

namespace tessera::raster::test {

struct Vertex {
    std::array<float, 4> position;
    std::array<float, 4> color{1, 1, 1, 1};
};

// Bytes of red, green, blue and alpha, lowest first.
using Pixels = std::vector<uint32_t>;

struct ShaderOptions {
    bool discardsWhereAlphaIsZero = false;
    int extraWork = 0;  // Instructions that change nothing but the cost.
};

ShaderProgramRef makeProgram(const ShaderOptions& options = {});

class Canvas {
public:
    // With sides that are powers of two, at() is exact.
    Canvas(int width, int height, int samples = 1);

    // The vertex at a window position in subpixels. Its depth is (z + 1) / 2.
    Vertex at(int x, int y, float z = 0, const std::array<float, 4>& color = {1, 1, 1, 1}) const;

    void clear();
    // From now on, each fragment adds 1 to its pixel's red.
    void countFragments();
    void draw(Topology topology, const std::vector<Vertex>& vertices, float pointSize = 1);
    void drawWhole(float z, const std::array<float, 4>& color);
    void useVertices(const DataSource& source);
    Pixels read();
    uint32_t read(int x, int y) { return read()[y * target.width + x]; }

    Queue queue;
    Target target;
    RenderState state;

private:
    bool counting_ = false;
};

inline int randomInt(std::mt19937& random, int low, int high) {
    return low + static_cast<int>(random() % static_cast<uint32_t>(high - low + 1));
}

}  // namespace tessera::raster::test
