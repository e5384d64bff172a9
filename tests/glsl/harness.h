// Compiles and links shaders, and runs their IR on 16 lanes with no pipeline around it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "base/settings.h"
#include "base/shader_interface.h"
#include "glsl/compiler.h"

namespace tessera::glsl::test {

using Lanes = std::array<float, vm::kLanes>;
using Vec4 = std::array<float, 4>;

inline constexpr const char* kEmptyMain = "void main() {}";

// The log of whichever step fails, in place of a program.
LinkResult build(const std::string& vertex, const std::string& fragment,
                 const std::map<std::string, int>& bindings = {});

// A fragment shader that runs `body` with the lane's number in `int x`, and writes `vec4 color`.
std::string fragmentShader(const std::string& body, const std::string& globals = "");

int countOps(const vm::Program& program, vm::Op op);

// What one run of a stage exported. A Mask is 0 or 1.
struct Outputs {
    std::map<int32_t, Lanes> bySlot;
    bool finished = false;

    bool has(shader::Output kind, int index = 0) const;
    float at(shader::Output kind, int index, int lane) const;
    Vec4 color(int lane = 0) const;
};

// Inputs are made up so that tests can tell them apart:
// - gl_FragCoord.x is the lane's number, and .y is ten times its row in its quad plus its column.
// - Any other input is its slot's index plus 100 times the lane's number.
// - A texture lookup gives its first coordinate, its last argument, its sampler and its argument count.
class Runner {
public:
    explicit Runner(Program program);
    Runner(const std::string& vertex, const std::string& fragment);
    explicit Runner(const std::string& fragment) : Runner(kEmptyMain, fragment) {}

    const Program& program() const { return program_; }
    // Converts the values to the uniform's type.
    void setUniform(const std::string& name, const std::vector<float>& values);

    Outputs runVertex() const { return run(program_.vertex, vm::kLanes); }
    Outputs runFragment(int activeLanes = vm::kLanes) const { return run(program_.fragment, activeLanes); }
    Outputs runFragmentOn(const Settings& machine) const {
        return run(program_.fragment, vm::kLanes, machine);
    }

private:
    Outputs run(const vm::Program& stage, int activeLanes, const Settings& machine = settings()) const;

    Program program_;
    std::vector<int32_t> uniforms_;
};

}  // namespace tessera::glsl::test
