#include "gl/inspect/pixel_tracer.h"

#include "gl/context.h"
#include "raster/geometry/assembly.h"
#include "raster/pipeline/shader.h"

namespace tessera::gl::inspect {
namespace {

using raster::Trial;
using report::Fate;
using Type = report::PixelEvent::Type;

constexpr size_t kMaxEvents = 10000;

double depthFraction(const raster::Image& image, uint32_t word) {
    const uint32_t largest = (1U << raster::infoOf(image.format()).depthBits) - 1;
    return static_cast<double>(word & largest) / largest;
}

std::vector<report::Varying> nameVaryings(const Executable& executable, std::span<const float> words) {
    std::vector<report::Varying> varyings;
    for (size_t word = 0; word < words.size(); word++) {
        const glsl::VaryingComponent& part = executable.varyings()[word];
        auto found = std::find_if(varyings.begin(), varyings.end(),
                                  [&](const report::Varying& varying) { return varying.name == part.name; });
        if (found == varyings.end()) found = varyings.insert(found, {part.name});
        found->components.resize(part.components);
        found->components[part.component] = words[word];
    }
    return varyings;
}

}  // namespace

void PixelTracer::draw(const ObservedDraw& draw) {
    const raster::DrawCommand& command = draw.command;
    const uint64_t total = command.primitives();
    std::vector<uint64_t> covering;
    queue_.flush();
    if (total != 0 && isInside(command.target)) findCovering(command, {0, total}, covering);
    if (covering.empty()) return queue_.draw(command.call);

    uint64_t next = 0;
    const auto drawUpTo = [&](uint64_t end) {
        const raster::PrimitiveRange part{next, end - next};
        raster::DrawCall call = command.call;
        call.part = &part;
        if (part.count != 0) queue_.draw(call);
        next = end;
    };
    for (const uint64_t primitive : covering) {
        drawUpTo(primitive);
        const report::PixelValue before = readBefore(command.target);
        report::Fragment fragment = examine(draw, primitive, before);
        drawUpTo(primitive + 1);
        add({Type::Fragment, draw.origin, before, read(command.target), std::move(fragment)});
    }
    drawUpTo(total);
}

void PixelTracer::clear(const raster::Target& target, const raster::Clear& clear,
                        const report::Origin& origin) {
    if (!isInside(target) || !clear.area.contains(area_)) return queue_.clear(clear);
    const report::PixelValue before = readBefore(target);
    queue_.clear(clear);
    add({Type::Clear, origin, before, read(target)});
}

report::PixelHistory PixelTracer::finish(const raster::Target& target) {
    if (!isInside(target)) return {};
    const report::PixelValue last = readBefore(target);
    return {omitted_, {events_.begin(), events_.end()}, last};
}

// Lets through all of `part` that lies over the pixel, even what is culled or outside the scissor box.
Trial PixelTracer::trialOf(const raster::DrawCommand& draw, raster::PrimitiveRange part) const {
    Trial trial{.state = draw.untested(), .part = part};
    trial.state.scissor = area_;
    trial.state.cullFront = trial.state.cullBack = false;
    return trial;
}

void PixelTracer::findCovering(const raster::DrawCommand& draw, raster::PrimitiveRange part,
                               std::vector<uint64_t>& found) {
    if (!probe_.passes(draw, trialOf(draw, part))) return;
    if (part.count == 1) return found.push_back(part.first);
    const uint64_t half = part.count / 2;
    findCovering(draw, {part.first, half}, found);
    findCovering(draw, {part.first + half, part.count - half}, found);
}

report::Fragment PixelTracer::examine(const ObservedDraw& draw, uint64_t primitive,
                                      const report::PixelValue& before) {
    const raster::DrawCommand& command = draw.command;
    const Trial untested = trialOf(command, {primitive, 1});
    Trial culling = untested;
    culling.state.cullFront = command.state.cullFront;
    culling.state.cullBack = command.state.cullBack;
    const raster::TrialResult geometry = probe_.survey(command, culling);
    const raster::ShadedFragment shaded = probe_.shade(command, untested);

    report::Fragment fragment{
        .primitive = primitive % (command.primitives() / command.call.instances),
        .instance = geometry.census.corners[0].instance,
        .front = shaded.front,
        .varyings = nameVaryings(draw.executable(), shaded.varyings),
        .blends = draw.context.fixed.blending,
        .colorMask = command.state.blend.writeMask,
    };
    for (int corner = 0; corner < static_cast<int>(kindOf(command.call.topology)); corner++) {
        const raster::ShadedVertex& vertex = geometry.census.corners[corner];
        fragment.vertices.push_back({vertex.number, vertex.position});
    }
    if ((command.program->fragment().colorOutputs & 1) != 0) fragment.output = shaded.color;
    examineTests(command, untested, shaded.depth, before, fragment);

    Trial whole{command.state, std::nullopt, untested.part};
    whole.state.scissor = area_;
    fragment.fate = [&] {
        if (!geometry.passed) return Fate::Culled;
        if (!command.state.scissor.contains(area_)) return Fate::Scissored;
        if (probe_.passes(command, whole)) return Fate::Passed;
        if (shaded.discarded) return Fate::Discarded;
        if (!fragment.stencil.passes) return Fate::FailedStencil;
        return fragment.depth.passes ? Fate::Uncovered : Fate::FailedDepth;
    }();
    return fragment;
}

// Each verdict is that of a run with the one test on.
void PixelTracer::examineTests(const raster::DrawCommand& draw, const Trial& untested, float depth,
                               const report::PixelValue& before, report::Fragment& fragment) {
    const raster::RenderState& state = draw.state;
    const raster::StencilFace& face = fragment.front ? state.frontStencil : state.backStencil;
    if (before.stencil && face != raster::StencilFace{}) {
        Trial trial = untested;
        trial.state.frontStencil = state.frontStencil;
        trial.state.backStencil = state.backStencil;
        fragment.stencil = {nameOf(face.compare), static_cast<double>(face.reference & face.compareMask),
                            static_cast<double>(*before.stencil & face.compareMask),
                            probe_.passes(draw, trial)};
    }
    if (before.depth && (state.depthWrite || state.depthCompare != raster::Compare::Always)) {
        Trial trial = untested;
        trial.state.depthCompare = state.depthCompare;
        const raster::Image& image = *draw.target.depth;
        fragment.depth = {nameOf(state.depthCompare),
                          depthFraction(image, raster::encode(image.format(), {depth})[0]), *before.depth,
                          probe_.passes(draw, trial)};
    }
}

report::PixelValue PixelTracer::read(const raster::Target& target) {
    queue_.flush();
    report::PixelValue value;
    const raster::ImageRef& color = target.colors[0];
    const auto readAs = [&](raster::PixelType type, void* data) {
        probe_.readPixels(color, area_, {{raster::Channels::Rgba, type}, static_cast<std::byte*>(data)});
    };
    if (raster::infoOf(color->format()).isFloatingPoint()) {
        readAs(raster::PixelType::Float, value.color.data());
    } else {
        std::array<uint8_t, 4> bytes{};
        readAs(raster::PixelType::Uint8, bytes.data());
        std::copy(bytes.begin(), bytes.end(), value.color.begin());
    }
    if (target.depth)
        value.depth = depthFraction(*target.depth, probe_.readWords(target.depth, area_).front());
    if (target.stencil) value.stencil = probe_.readWords(target.stencil, area_).back() & 0xff;
    return value;
}

// Also accounts for what blits, uploads and other contexts have done since the last event.
report::PixelValue PixelTracer::readBefore(const raster::Target& target) {
    const report::PixelValue value = read(target);
    using Bits = std::array<uint32_t, 4>;
    if (!events_.empty() &&
        std::bit_cast<Bits>(events_.back().after.color) != std::bit_cast<Bits>(value.color))
        add({Type::Copy, {}, events_.back().after, value});
    return value;
}

void PixelTracer::add(report::PixelEvent event) {
    events_.push_back(std::move(event));
    if (events_.size() <= kMaxEvents) return;
    events_.pop_front();
    omitted_++;
}

}  // namespace tessera::gl::inspect
