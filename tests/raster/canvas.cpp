#include "canvas.h"

#include "shader_vm/values.h"

namespace tessera::raster::test {
namespace {

using shader::Input;
using shader::Output;
using vm::F32;

F32 input(Input kind, int index) {
    return vm::emitWithImmediate<F32>(vm::Op::Import, shader::InputSlot{kind, index}.id());
}

void output(Output kind, int index, vm::Id value) {
    vm::Builder::current().emit(vm::Op::Export, vm::Type::None, {value},
                                shader::OutputSlot{kind, index}.id());
}

vm::Program vertexShader() {
    vm::Builder builder;
    for (int i = 0; i < 4; i++) {
        output(Output::Position, i, input(Input::Attribute, i).id);
        output(Output::Varying, i, input(Input::Attribute, 4 + i).id);
    }
    output(Output::PointSize, 0, input(Input::Attribute, 8).id);
    return builder.finish();
}

vm::Program fragmentShader(const ShaderOptions& options) {
    vm::Builder builder;
    F32 alpha = input(Input::Varying, 3);
    for (int i = 0; i < options.extraWork; i++)
        alpha = min(alpha, input(Input::FragCoord, 0) + static_cast<float>(2 + i));
    for (int i = 0; i < 3; i++) output(Output::Broadcast, i, input(Input::Varying, i).id);
    output(Output::Broadcast, 3, alpha.id);
    if (options.discardsWhereAlphaIsZero) output(Output::Discarded, 0, (alpha == 0.f).id);
    return builder.finish();
}

}  // namespace

ShaderProgramRef makeProgram(const ShaderOptions& options) {
    return std::make_shared<ShaderProgram>(vertexShader(), fragmentShader(options));
}

Canvas::Canvas(int width, int height, int samples) {
    const auto depthStencil = std::make_shared<Image>(Format::Depth24Stencil8, width, height);
    target = {{std::make_shared<Image>(Format::Rgba8, width, height)},
              depthStencil,
              depthStencil,
              width,
              height,
              samples};
    state.viewport = {0, 0, width, height};
    queue.setTarget(target);
    queue.setProgram(makeProgram());
    clear();
}

Vertex Canvas::at(int x, int y, float z, const std::array<float, 4>& color) const {
    const auto normalized = [](int position, int size) {
        return static_cast<float>(position / (size * 128.) - 1);
    };
    return {{normalized(x, target.width), normalized(y, target.height), z, 1}, color};
}

void Canvas::clear() { queue.clear({.color = std::array<float, 4>{}, .depth = 1.f, .stencil = 0}); }

void Canvas::countFragments() {
    counting_ = true;
    state.blend.color = state.blend.alpha = {BlendOp::Add, BlendFactor::ConstantColor, BlendFactor::One};
    state.blendConstant = {(target.samples == 1 ? 1.f : 4.f) / 255, 0, 0, 0};
}

void Canvas::useVertices(const DataSource& source) {
    queue.setState(state);
    queue.setVertexInput(0, {.isArray = true, .source = source, .stride = sizeof(Vertex)});
    queue.setVertexInput(1, {.isArray = !counting_,
                             .constant = {1, 1, 1, 1},
                             .source = {source.buffer, source.address + offsetof(Vertex, color)},
                             .stride = sizeof(Vertex)});
}

void Canvas::draw(Topology topology, const std::vector<Vertex>& vertices, float pointSize) {
    useVertices({.address = reinterpret_cast<uintptr_t>(vertices.data())});
    queue.setVertexInput(2, {.constant = {pointSize}});
    queue.draw({.topology = topology, .count = static_cast<uint32_t>(vertices.size())});
}

void Canvas::drawWhole(float z, const std::array<float, 4>& color) {
    draw(Topology::TriangleStrip,
         {{{-1, -1, z, 1}, color}, {{1, -1, z, 1}, color}, {{-1, 1, z, 1}, color}, {{1, 1, z, 1}, color}});
}

Pixels Canvas::read() {
    Pixels pixels(static_cast<size_t>(target.width) * target.height);
    queue.readPixels(target.colors[0], target.colors[0]->bounds(),
                     {{}, reinterpret_cast<std::byte*>(pixels.data()), ptrdiff_t{target.width} * 4});
    return pixels;
}

}  // namespace tessera::raster::test
