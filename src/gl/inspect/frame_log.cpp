#include "gl/inspect/frame_log.h"

#include "gl/inspect/process_state.h"

namespace tessera::gl::inspect {
namespace {

// A frame that never ends must not fill memory.
constexpr size_t kMaxUnreadMeters = 1 << 16;

}  // namespace

void FrameLog::draw(const ObservedDraw& draw) {
    const raster::Target& target = draw.command.target;
    Canvas* canvas = target.colors[0] ? &canvasOf(target) : nullptr;
    if (canvas && canvas->overdraw) {
        queue_.flush();
        probe_.countFragments(draw.command, canvas->overdraw);
    }
    if (unread_.size() == kMaxUnreadMeters) readMeters();
    if (request_.stats) {
        unread_.push_back({draw.origin, std::make_shared<raster::DrawMeter>()});
        queue_.setMeter(unread_.back().meter);
    }
    canvas && canvas->tracer ? canvas->tracer->draw(draw) : queue_.draw(draw.command.call);
    if (request_.stats) queue_.setMeter(nullptr);
}

void FrameLog::clear(const raster::Target& target, const raster::Clear& clear) {
    Canvas* canvas = target.colors[0] ? &canvasOf(target) : nullptr;
    clears_++;
    canvas && canvas->tracer ? canvas->tracer->clear(target, clear, {clears_}) : queue_.clear(clear);
}

raster::Target FrameLog::lastTarget() const {
    return {.colors = {lastColor_.lock()}, .depth = lastDepth_.lock(), .stencil = lastStencil_.lock()};
}

report::Frame FrameLog::finish(const raster::Target& images) {
    const raster::ImageRef& color = images.colors[0];
    raster::Target target = images;
    target.width = color->width();
    target.height = color->height();
    report::Frame frame{.width = target.width, .height = target.height};

    readMeters();
    frame.stats = stats_;
    frame.stats.nanoseconds = std::chrono::nanoseconds(Clock::now() - start_).count();
    frame.stats.glslNanoseconds = glslNanoseconds.exchange(0);
    frame.stats.kernelNanoseconds = raster::kernelNanoseconds.exchange(0);

    capture(target, frame);
    if (Canvas& canvas = canvasOf(target); canvas.tracer) frame.history = canvas.tracer->finish(target);
    return frame;
}

FrameLog::Canvas& FrameLog::canvasOf(const raster::Target& target) {
    const raster::ImageRef& color = target.colors[0];
    lastColor_ = color;
    lastDepth_ = target.depth;
    lastStencil_ = target.stencil;
    if (const auto found = canvases_.find(color); found != canvases_.end()) return found->second;

    std::erase_if(canvases_, [](const auto& entry) { return entry.first.expired(); });
    Canvas& canvas = canvases_[color];
    if (request_.pixel) canvas.tracer.emplace(*request_.pixel, queue_, probe_);
    if (request_.overdraw)
        canvas.overdraw =
            std::make_shared<raster::Image>(raster::Format::R8, color->width(), color->height());
    return canvas;
}

void FrameLog::readMeters() {
    queue_.flush().wait();
    std::vector<report::DrawWork>& dearest = stats_.dearest;
    for (const auto& [origin, meter] : unread_) {
        const report::Work work{
            1, meter->primitives, meter->culled, meter->clipped, meter->fragmentsShaded, meter->nanoseconds};
        stats_.work.add(work);
        const auto cheaper = [&](const report::DrawWork& other) {
            return other.work.nanoseconds < work.nanoseconds;
        };
        dearest.insert(std::find_if(dearest.begin(), dearest.end(), cheaper), {origin, work});
        if (dearest.size() > report::kDearestDraws) dearest.pop_back();
    }
    unread_.clear();
}

void FrameLog::capture(const raster::Target& target, report::Frame& frame) {
    const raster::ImageRef& color = target.colors[0];
    const raster::Rect area = color->bounds();
    const auto readBytes = [&](const raster::ImageRef& image, raster::Channels channels) {
        const raster::PixelLayout layout{channels, raster::PixelType::Uint8};
        const ptrdiff_t stride = ptrdiff_t{area.width()} * bytesPerPixel(layout);
        std::vector<uint8_t> bytes(stride * area.height());
        probe_.readPixels(image, area, {layout, reinterpret_cast<std::byte*>(bytes.data()), stride});
        return bytes;
    };
    // A screen does not show a window's alpha.
    const bool hasAlpha = !processHasWindow && raster::infoOf(color->format()).colorBits[3] != 0;
    frame.channels = hasAlpha ? 4 : 3;
    if (request_.color)
        frame.color = readBytes(color, hasAlpha ? raster::Channels::Rgba : raster::Channels::Rgb);
    if (request_.overdraw) frame.overdraw = readBytes(canvasOf(target).overdraw, raster::Channels::Red);
    if (!request_.depth || !target.depth || !target.depth->bounds().contains(area)) return;

    const std::vector<uint32_t> words = probe_.readWords(target.depth, area);
    const int extraBits = raster::infoOf(target.depth->format()).depthBits - 16;
    frame.depth.resize(size_t{1} * area.width() * area.height());
    for (size_t i = 0; i < frame.depth.size(); i++)
        frame.depth[i] = static_cast<uint16_t>(words[i] >> extraBits);
}

}  // namespace tessera::gl::inspect
