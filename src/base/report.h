// What the driver reports to `tessera run`. For each record it connects to the Unix socket that
// kSocketVariable names, sends the record's Kind and the record (see wire.h), ends its side, and waits for a
// Request. So no descriptor stays open for a program to close or to pass on, and any process or thread may
// report.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tessera::report {

constexpr const char* kSocketVariable = "TESSERA_REPORT_SOCKET";

// GL's window coordinates: from the bottom left.
struct Point {
    int x = 0;
    int y = 0;
};

// What the launcher wants from now on.
struct Request {
    bool findings = false;
    bool frames = false;  // The next five are parts of a Frame.
    bool color = false;
    bool depth = false;
    bool overdraw = false;
    bool stats = false;
    std::optional<Point> pixel;
    bool exit = false;
};

enum class Kind : uint8_t { NewContext, Finding, Frame };

struct NewContext {
    static constexpr Kind kKind = Kind::NewContext;
};

// Which draw or clear of its context's frame, from 1, and with which program. All zero for neither.
struct Origin {
    uint32_t number = 0;
    uint32_t program = 0;
    std::string label;  // The program's.

    auto fields() { return std::tie(number, program, label); }
};

enum class Level : uint8_t {
    Error,    // GL refused a call or a shader.
    Warning,  // Legal, but seldom what was meant.
    Note,     // Also happens in correct programs.
};

struct Finding {
    static constexpr Kind kKind = Kind::Finding;

    Level level = Level::Note;
    std::string cause;    // A name such as "beyond-far-plane", or that of a GL error.
    std::string subject;  // Tells apart findings of one cause and program that are not repeats.
    Origin draw;
    std::string text;
    bool anyProgram = false;  // The cause has nothing to do with the draw's program.

    // What a finding has in common with its repeats. A note must not swallow a later warning.
    std::string key() const {
        return std::to_string(static_cast<int>(level)) + cause + " " +
               std::to_string(anyProgram ? 0 : draw.program) + " " + subject;
    }
    auto fields() { return std::tie(level, cause, subject, draw, text, anyProgram); }
};

using Vector = std::array<float, 4>;

struct PixelValue {
    Vector color{};  // From 0 to 255, unless the buffer is floating-point.
    std::optional<double> depth;
    std::optional<int> stencil;

    bool operator==(const PixelValue&) const = default;
};

struct Vertex {
    uint32_t number = 0;
    Vector position{};
};

struct Varying {
    std::string name;
    std::vector<std::optional<float>> components;  // Those that the shader does not read have no value.

    auto fields() { return std::tie(name, components); }
};

// Whether `value` stands to `stored` as `function` asks.
struct Comparison {
    std::string function;  // Empty if the test is off.
    double value = 0;
    double stored = 0;
    bool passes = true;

    auto fields() { return std::tie(function, value, stored, passes); }
};

// In the order of the pipeline.
enum class Fate : uint8_t { Culled, Scissored, Discarded, FailedStencil, FailedDepth, Uncovered, Passed };

struct Fragment {
    uint64_t primitive = 0;  // Within its instance.
    uint32_t instance = 0;
    std::vector<Vertex> vertices;
    bool front = true;
    std::vector<Varying> varyings;
    std::optional<Vector> output;  // None if the shader writes no colour.
    Comparison stencil;            // Both sides are masked.
    Comparison depth;
    bool blends = false;
    uint8_t colorMask = 0;
    Fate fate = Fate::Passed;

    auto fields() {
        return std::tie(primitive, instance, vertices, front, varyings, output, stencil, depth, blends,
                        colorMask, fate);
    }
};

struct PixelEvent {
    enum class Type : uint8_t { Clear, Fragment, Copy };

    Type type = Type::Copy;
    Origin origin;
    PixelValue before;
    PixelValue after;
    Fragment fragment;

    auto fields() { return std::tie(type, origin, before, after, fragment); }
};

struct PixelHistory {
    uint64_t omitted = 0;  // Events before the first of those here.
    std::vector<PixelEvent> events;
    std::optional<PixelValue> last;  // None if the pixel is outside the frame.

    auto fields() { return std::tie(omitted, events, last); }
};

struct Work {
    uint64_t draws = 0;
    uint64_t primitives = 0;
    uint64_t culled = 0;
    uint64_t clipped = 0;
    uint64_t fragmentsShaded = 0;
    uint64_t nanoseconds = 0;

    void add(const Work& more) {
        *this = {
            draws + more.draws,     primitives + more.primitives,           culled + more.culled,
            clipped + more.clipped, fragmentsShaded + more.fragmentsShaded, nanoseconds + more.nanoseconds};
    }
};

struct DrawWork {
    Origin draw;
    Work work;

    auto fields() { return std::tie(draw, work); }
};

constexpr size_t kDearestDraws = 5;

struct FrameStats {
    uint64_t nanoseconds = 0;
    Work work;
    std::vector<DrawWork> dearest;
    // In the whole process, since its last Frame.
    uint64_t glslNanoseconds = 0;
    uint64_t kernelNanoseconds = 0;

    auto fields() { return std::tie(nanoseconds, work, dearest, glslNanoseconds, kernelNanoseconds); }
};

struct Frame {
    static constexpr Kind kKind = Kind::Frame;

    // It ended at glFinish or glReadPixels in a process that has a window, which may yet turn out to swap.
    bool provisional = false;
    int width = 0;
    int height = 0;
    int channels = 3;
    // These have the bottom row first, and are empty unless they were asked for and exist.
    std::vector<uint8_t> color;
    std::vector<uint16_t> depth;
    std::vector<uint8_t> overdraw;
    PixelHistory history;
    FrameStats stats;

    auto fields() {
        return std::tie(provisional, width, height, channels, color, depth, overdraw, history, stats);
    }
};

}  // namespace tessera::report
