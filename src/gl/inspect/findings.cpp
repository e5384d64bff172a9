#include "gl/inspect/findings.h"

#include <cmath>

namespace tessera::gl::inspect {

std::string textOf(float value) {
    // Just beyond a plane must not read as on it.
    const int digits = std::abs(std::abs(value) - 1) < 0.001f ? 8 : 4;
    std::string text = formatted("%.*g", digits, value + 0.);
    std::replace(text.begin(), text.end(), ',', '.');
    return text;
}

std::string textOf(const raster::Interval& interval) {
    const std::string low = textOf(interval.low);
    const std::string high = textOf(interval.high);
    return low == high ? low : formatted("%s to %s", low.c_str(), high.c_str());
}

const char* nounOf(raster::Topology topology) {
    if (topology == raster::Topology::Points) return "point";
    return topology < raster::Topology::Triangles ? "line" : "triangle";
}

const char* nameOf(raster::Compare compare) {
    constexpr std::array kNames{"GL_NEVER",   "GL_LESS",     "GL_EQUAL",  "GL_LEQUAL",
                                "GL_GREATER", "GL_NOTEQUAL", "GL_GEQUAL", "GL_ALWAYS"};
    return kNames[tokenOf(kCompares, compare) - GL_NEVER];
}

const char* nameOfError(GLenum code) {
    constexpr std::array kNames{"GL_INVALID_ENUM",
                                "GL_INVALID_VALUE",
                                "GL_INVALID_OPERATION",
                                "GL_STACK_OVERFLOW",
                                "GL_STACK_UNDERFLOW",
                                "GL_OUT_OF_MEMORY",
                                "GL_INVALID_FRAMEBUFFER_OPERATION"};
    return code - GL_INVALID_ENUM < kNames.size() ? kNames[code - GL_INVALID_ENUM] : "GL error";
}

}  // namespace tessera::gl::inspect
