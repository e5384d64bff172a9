#include "raster/probe/probe.h"

#include "raster/pipeline/shader.h"
#include "raster/record/vertex_capture.h"

namespace tessera::raster {
namespace {

Trial withoutWrites(Trial trial) {
    RenderState& state = trial.state;
    state.blend = {.writeMask = 0};
    state.depthWrite = false;
    state.frontStencil.writeMask = state.backStencil.writeMask = 0;
    return trial;
}

}  // namespace

uint64_t DrawCommand::primitives() const {
    return uint64_t{primitiveCount(call.topology, elementsOf(call).count)} * call.instances;
}

RenderState DrawCommand::untested() const {
    RenderState result = state;
    result.alphaToCoverage = result.invertCoverage = result.depthWrite = false;
    result.coverage = 1;
    result.frontStencil = result.backStencil = {};
    result.depthCompare = Compare::Always;
    return result;
}

bool Probe::passes(const DrawCommand& draw, const Trial& trial) {
    return run(draw, draw.target, withoutWrites(trial), nullptr);
}

TrialResult Probe::survey(const DrawCommand& draw, const Trial& trial) {
    const auto meter = std::make_shared<DrawMeter>();
    meter->census = std::make_unique<CensusTaker>();
    const bool passed = run(draw, draw.target, withoutWrites(trial), meter);
    return {passed, meter->census->result()};
}

ShadedFragment Probe::shade(const DrawCommand& draw, Trial trial) {
    if (!notes_) notes_ = std::make_unique<SpyNotes>();
    trial.standIn = StandIn::Spy;
    passes(draw, trial);

    const SpyNotes& notes = *notes_;
    const Rect& pixel = trial.state.scissor;
    int lane = 0;
    while (lane + 1 < vm::kLanes && (static_cast<int>(notes.fragCoord[0][lane]) != pixel.left ||
                                     static_cast<int>(notes.fragCoord[1][lane]) != pixel.bottom))
        lane++;
    ShadedFragment fragment{notes.front[lane] != 0, notes.discarded[lane] != 0, notes.depth[lane]};
    for (int i = 0; i < 4; i++) fragment.color[i] = notes.color[i][lane];
    for (int word = 0; word < draw.program->fragment().varyingWords; word++)
        fragment.varyings.push_back(notes.varyings[word][lane]);
    return fragment;
}

void Probe::countFragments(const DrawCommand& draw, const ImageRef& counts) {
    Trial trial{draw.untested(), StandIn::Tally};
    const BlendEquation sum{.destination = BlendFactor::One};
    trial.state.blend = {sum, sum};
    run(draw, {.colors = {counts}, .width = draw.target.width, .height = draw.target.height}, trial, nullptr);
}

std::vector<uint32_t> Probe::readWords(const ImageRef& image, const Rect& area) {
    const int planes = infoOf(image->format()).planes;
    std::vector<uint32_t> words(size_t{1} * planes * area.width() * area.height());
    const auto copy = [&] {
        uint32_t* out = words.data();
        for (int plane = 0; plane < planes; plane++)
            for (int y = area.bottom; y < area.top; y++)
                out = std::copy_n(image->row(plane, y) + area.left, area.width(), out);
    };
    queue_.present(image, copy).wait();
    return words;
}

bool Probe::takeFailure() {
    const Faults faults = queue_.takeFaults();
    return faults.drawAbandoned || faults.outOfMemory;
}

bool Probe::run(const DrawCommand& draw, const Target& target, const Trial& trial,
                const DrawMeterRef& meter) {
    std::vector<uint32_t> uniforms(draw.uniforms.begin(), draw.uniforms.end());
    for (const uint32_t half : std::bit_cast<std::array<uint32_t, 2>>(notes_.get())) uniforms.push_back(half);
    DrawCall call = draw.call;
    call.part = trial.part ? &*trial.part : nullptr;
    const auto passed = std::make_shared<std::atomic<bool>>(false);

    queue_.setTarget(target);
    queue_.setState(trial.state);
    queue_.setProgram(trial.standIn ? standInFor(draw, *trial.standIn) : draw.program);
    queue_.setUniforms(uniforms);
    queue_.setQuery(passed);
    queue_.setMeter(meter);
    bind(draw, *draw.program);
    queue_.draw(call);
    queue_.flush().wait();

    bind({}, *draw.program);
    queue_.setTarget({});
    queue_.setProgram(nullptr);
    return *passed;
}

// Binds those of the draw's inputs and textures that `program` reads.
void Probe::bind(const DrawCommand& draw, const ShaderProgram& program) {
    for (const int location : program.vertex().attributes)
        queue_.setVertexInput(location, draw.inputs[location]);
    for (const Shader* shader : {&program.vertex(), &program.fragment()})
        for (const int sampler : shader->samplers) queue_.setTexture(sampler, draw.textures[sampler]);
}

const ShaderProgramRef& Probe::standInFor(const DrawCommand& draw, StandIn kind) {
    if (!standIns_.contains(draw.program))
        std::erase_if(standIns_, [](const auto& entry) { return entry.first.expired(); });
    ShaderProgramRef& standIn = standIns_[draw.program][static_cast<size_t>(kind)];
    if (!standIn) standIn = makeStandIn(kind, *draw.program, draw.uniforms.size());
    return standIn;
}

}  // namespace tessera::raster
