#include "gl/inspect/inspector.h"

#include "base/float_mode.h"
#include "gl/context.h"
#include "gl/inspect/empty_fragments.h"
#include "gl/inspect/empty_geometry.h"
#include "gl/inspect/launcher.h"
#include "gl/inspect/pitfalls.h"
#include "gl/inspect/process_state.h"

namespace tessera::gl::inspect {
namespace {

// Some toolkits make every context a debug context and never listen, and must not be slowed for it.
constexpr int kDrawsExplainedWithoutCallback = 64;

MessageKind kindOf(report::Level level) {
    const bool isNote = level == report::Level::Note;
    const GLenum severity = isNote ? GL_DEBUG_SEVERITY_NOTIFICATION_KHR : GL_DEBUG_SEVERITY_MEDIUM_KHR;
    return {GL_DEBUG_SOURCE_API_KHR, GL_DEBUG_TYPE_OTHER_KHR, isNote ? 2U : 1U, severity};
}

raster::DrawCommand commandOf(Context& context, const raster::DrawCall& call) {
    const Executable& executable = *context.program->executable;
    raster::DrawCommand command{context.framebuffers.images(Access::Draw).target,
                                context.fixed.toRenderState(), executable.code(), executable.words()};
    size_t number = 0;
    for (const Executable::Sampler& sampler : executable.samplers())
        command.textures[number++] = context.textures.at(sampler.unit, sampler.target).sampled();
    for (int location = 0; location < kMaxAttributes; location++)
        if ((executable.attributeMask() >> location & 1) != 0)
            command.inputs[location] =
                inputOf(context.vertices.bound->arrays[location], context.vertices.constants[location]);
    command.call = call;
    return command;
}

}  // namespace

std::unique_ptr<Inspector> Inspector::create(Context& context) {
    report::NewContext record;
    const report::Request request = hasLauncher() ? tellLauncher(record) : report::Request{};
    if (!request.findings && !request.frames && !context.options.debug) return nullptr;
    return std::make_unique<Inspector>(context, request);
}

Inspector::Inspector(Context& context, const report::Request& request)
    : context_(context), request_(request) {}

void Inspector::draw(const raster::DrawCall& call) {
    const Program& program = *context_.program;
    const uint32_t number = frame().nextDrawNumber();
    const bool explained = explains(program.name);
    if (!explained && !request_.frames) return context_.renderer.queue().draw(call);

    const ScopedFloatMode floatMode;
    const ObservedDraw draw{
        context_, program, {number, program.name, program.label}, commandOf(context_, call)};
    explained ? drawAndExplain(draw) : frame().draw(draw);
}

void Inspector::clear(const raster::Clear& clear, GLbitfield mask) {
    const ScopedFloatMode floatMode;
    const raster::Target& target = context_.framebuffers.images(Access::Draw).target;
    depthClears_.add(target, clear, (mask & GL_DEPTH_BUFFER_BIT) != 0);
    frame().clear(target, clear);
}

void Inspector::drawWithoutProgram() {
    const uint32_t number = frame().nextDrawNumber();
    if (explains(0))
        add({number},
            {warning("no-program", "no program is in use; call glUseProgram with one that has linked")});
}

FrameLog& Inspector::frame() {
    if (!frame_ || std::exchange(frameEnded_, false))
        frame_.emplace(request_, context_.renderer.queue(), probe_, lastFrameEnd_);
    return *frame_;
}

bool Inspector::explains(GLuint program) {
    if (request_.findings) return true;
    const DebugOutput& debug = context_.debug;
    if (!context_.options.debug || !debug.enabled) return false;
    if (!debug.wants(kindOf(report::Level::Warning)) && !debug.wants(kindOf(report::Level::Note)))
        return false;
    if (debug.callback) return true;
    int& draws = drawsByProgram_[program];
    if (draws == kDrawsExplainedWithoutCallback) return false;
    draws++;
    return true;
}

void Inspector::drawAndExplain(const ObservedDraw& draw) {
    raster::Queue& queue = context_.renderer.queue();
    queue.flush();
    const raster::TrialResult untested = probe_.survey(draw.command, {draw.command.untested()});
    Findings findings;
    findPitfalls(draw, untested.census, findings);

    // A draw under an occlusion query is a question, to which "nothing" is a good answer.
    if (context_.activeQuery) {
        frame().draw(draw);
        return add(draw.origin, std::move(findings));
    }
    const auto readColors = [&] {
        std::vector<std::vector<uint32_t>> colors;
        for (const raster::ImageRef& image : writtenColors(draw.command))
            if (untested.passed) colors.push_back(probe_.readWords(image, untested.census.area));
        return colors;
    };
    const auto before = readColors();
    const auto passed = std::make_shared<std::atomic<bool>>(false);
    queue.setQuery(passed);
    frame().draw(draw);
    queue.setQuery(nullptr);
    queue.flush().wait();
    faults_ = queue.takeFaults();

    std::optional<report::Finding> why;
    if (!untested.passed)
        why = explainNoFragments(draw, untested.census, probe_);
    else if (!*passed)
        why = explainFailedTests(draw, depthClears_, probe_);
    else if (readColors() == before)
        why = explainSameColors(draw, probe_);
    if (!probe_.takeFailure() && why && !faults_.drawAbandoned && !faults_.outOfMemory) {
        why->text.insert(0, "changed no pixel: ");
        findings.push_back(std::move(*why));
    }
    add(draw.origin, std::move(findings));
}

void Inspector::add(const report::Origin& origin, Findings findings) {
    for (report::Finding& finding : findings) {
        finding.draw = origin;
        undelivered_.push_back(std::move(finding));
    }
}

void Inspector::deliver() {
    // The callback may draw, and so come back here.
    for (report::Finding& finding : std::exchange(undelivered_, {})) {
        const std::string key = finding.key();
        const MessageKind kind = kindOf(finding.level);
        const std::string text = formatted("Draw %u: %s.", finding.draw.number, finding.text.c_str());
        send(std::move(finding));
        DebugOutput& debug = context_.debug;
        if (context_.options.debug && debug.enabled && debug.wants(kind) &&
            debugMessagesSent_.insert(key).second)
            debug.send(kind, text);
    }
    context_.reportFaults(std::exchange(faults_, {}));
}

void Inspector::send(report::Finding finding) {
    if (request_.findings) request_.findings = tellLauncher(finding).findings;
}

void Inspector::reportError(GLenum code, const char* call, const char* cause) noexcept {
    try {
        send({report::Level::Error, nameOfError(code), call, {}, formatted("%s: %s", call, cause)});
    } catch (const std::bad_alloc&) {
        return;
    }
}

void Inspector::reportCompilerLog(const char* what, GLuint name, bool succeeded, std::string_view log) {
    if (log.empty()) return;
    if (log.ends_with('\n')) log.remove_suffix(1);
    const std::string subject = formatted("%s %u", what, name);
    send({succeeded ? report::Level::Note : report::Level::Error,
          succeeded ? "shader-warning" : "shader-error",
          subject,
          {},
          subject + (succeeded ? " has warnings:\n" : " was refused:\n") + std::string(log)});
}

void Inspector::reportAbandonedDraw() {
    send(warning("abandoned",
                 "a draw was abandoned: a shader overran its budget of work, probably in an endless loop"));
}

void Inspector::atSwap(const DrawableBuffers& shown) {
    const raster::Target target = imagesOf(shown).target;
    // Where the frame was sent as it stands, and for good, the swap only shows it.
    const bool sent = !processHasSwapped.exchange(true) && frameEnded_ && !processHasWindow;
    if (!sent) endFrame({{shown.color}, target.depth, target.stencil}, true);
    frame_.reset();
    frameEnded_ = false;
    depthClears_.endFrame(true);
}

void Inspector::atFinish() {
    if (frame_) endFrameWithoutSwap(frame_->lastTarget());
}

void Inspector::atRead(const raster::ImageRef& color) {
    raster::Target target = [&] {
        const auto lock = context_.lockShared();
        return context_.framebuffers.images(Access::Read).target;
    }();
    target.colors[0] = color;
    endFrameWithoutSwap(target);
}

void Inspector::endFrameWithoutSwap(const raster::Target& target) {
    if (processHasSwapped || !frame_ || frameEnded_ || !target.colors[0]) return;
    endFrame(target, false);
    frameEnded_ = true;
    depthClears_.endFrame(false);
}

void Inspector::endFrame(const raster::Target& target, bool swapped) {
    if (!request_.frames || !target.colors[0]) return;
    const ScopedFloatMode floatMode;
    report::Frame record = (frame_ ? *frame_ : frame()).finish(target);
    record.provisional = !swapped && processHasWindow;
    request_ = tellLauncher(record);
    if (request_.exit) endProcess();
    lastFrameEnd_ = FrameLog::Clock::now();
}

}  // namespace tessera::gl::inspect
