#include "raster/queue.h"

#include <cstring>

#include "raster/record/blitter.h"
#include "raster/record/recorder.h"

namespace tessera::raster {

namespace {

void writeNow(Image& image, const Rect& area, const SourcePixels& pixels) {
    // In this order, a failure to convert leaves no unwritten rows exposed.
    image.prepareWrite(area);
    unpackPixels(pixels, image, area);
    image.finishWrite(area);
}

}  // namespace

struct Queue::Parts {
    // A command that is not part of the pass can go before it, unless that would change what either sees.
    void beforeReading(const Image& image) {
        if (recorder.pass() && recorder.pass()->drawsTo(image)) recorder.submitPass();
    }
    void beforeWriting(const Image& image) {
        if (recorder.pass() && recorder.pass()->samples(image)) recorder.submitPass();
        beforeReading(image);
    }

    Timeline timeline;
    Recorder recorder{timeline};
    Blitter blitter{timeline};
};

Queue::Queue() : parts_(std::make_unique<Parts>()) {}

Queue::~Queue() {
    parts_->timeline.faults().attempt([this] { flush(); });
}

void Queue::setTarget(const Target& target) { parts_->recorder.setTarget(target); }
void Queue::setState(const RenderState& state) { parts_->recorder.setState(state); }
void Queue::setProgram(const ShaderProgramRef& program) { parts_->recorder.setProgram(program); }
void Queue::setUniforms(std::span<const uint32_t> words) { parts_->recorder.setUniforms(words); }
void Queue::setTexture(int sampler, const TextureRef& texture) {
    parts_->recorder.setTexture(sampler, texture);
}
void Queue::setVertexInput(int location, const VertexInput& input) {
    parts_->recorder.setVertexInput(location, input);
}
void Queue::setQuery(const SamplesPassed& query) { parts_->recorder.setQuery(query); }
void Queue::setMeter(const DrawMeterRef& meter) { parts_->recorder.setMeter(meter); }
void Queue::draw(const DrawCall& call) { parts_->recorder.draw(call); }
void Queue::clear(const Clear& clear) { parts_->recorder.clear(clear); }

void Queue::discard(bool color, bool depth, bool stencil) {
    Pass* pass = parts_->recorder.pass();
    if (!pass) return;
    if (color) std::fill_n(pass->keep().begin(), kDepthAttachment, Keep::Nothing);
    if (depth) pass->keep()[kDepthAttachment] = Keep::Nothing;
    if (stencil) pass->keep()[kStencilAttachment] = Keep::Nothing;
}

void Queue::blit(const Blit& blit) {
    parts_->beforeReading(*blit.source);
    parts_->beforeWriting(*blit.destination);
    parts_->blitter.blit(blit);
}

void Queue::downsample(std::span<const ImageRef> larger, std::span<const ImageRef> smaller) {
    for (const ImageRef& image : larger) parts_->beforeReading(*image);
    for (const ImageRef& image : smaller) parts_->beforeWriting(*image);
    parts_->blitter.downsample(larger, smaller);
}

void Queue::writePixels(const ImageRef& image, const Rect& area, const SourcePixels& pixels) {
    if (area.empty()) return;
    if (!image->uses().any()) return writeNow(*image, area, pixels);
    const int planes = infoOf(image->format()).planes;
    // The pixels wait their turn in an image of their own, so the caller need not.
    const auto staged = std::make_shared<Image>(image->format(), area.width(), area.height());
    writeNow(*staged, staged->bounds(), pixels);
    parts_->beforeWriting(*image);
    parts_->timeline.submit(
        makeCopyJob({staged, image, area, {1, -1. * area.left}, {1, -1. * area.bottom}, 0, 0, planes}),
        staged->takeWeight());
}

void Queue::readPixels(const ImageRef& image, const Rect& area, const DestinationPixels& pixels) {
    if (area.empty()) return;
    parts_->beforeReading(*image);
    parts_->timeline.run(makeReadJob(image, area, pixels, parts_->timeline.faults()));
}

std::byte* Queue::prepareWrite(BufferRef& buffer, size_t offset, size_t size) {
    const auto inFlight = [&] { return buffer->isBeingRead(offset, offset + size); };
    // Only geometry reads buffers, and it has to be done anyway: doing it now wastes less than a copy would.
    if (Pass* pass = parts_->recorder.pass(); pass && inFlight()) pass->finishGeometry();
    if (inFlight()) Timeline::finishGeometry();
    if (inFlight()) buffer = std::make_shared<Buffer>(buffer->size(), buffer->data());
    buffer->writtenEnd() = std::max(buffer->writtenEnd(), offset + size);
    return buffer->data() + offset;
}

void Queue::replace(BufferRef& buffer, size_t size, const void* contents) {
    // To reuse a buffer, this thread has to finish the geometry that reads it. For about this many bytes of
    // vertices, that takes as long as to allocate and to zero another.
    const size_t worthFinishing = 1024 + (contents ? 0 : size / 16);
    if (buffer->size() != size || (buffer->uses().any() && buffer->writtenEnd() > worthFinishing)) {
        buffer = std::make_shared<Buffer>(size, contents);
    } else if (contents) {
        // The contents may come from this very buffer.
        std::memmove(prepareWrite(buffer, 0, size), contents, size);
    } else {
        const size_t written = buffer->writtenEnd();
        std::memset(prepareWrite(buffer, 0, written), 0, written);
        buffer->writtenEnd() = 0;
    }
}

Fence Queue::present(const ImageRef& image, std::function<void()> read) {
    if (Pass* pass = parts_->recorder.pass(); pass && pass->drawsTo(*image))
        for (Keep& keep : pass->keep()) keep = std::min(keep, Keep::Pixels);
    flush();
    const auto images = std::make_shared<ImageUses>();
    images->emplace_back(image);
    parts_->timeline.submit(makeSettleJob(images));
    if (read) parts_->timeline.submit(makeCallJob(images, std::move(read)));
    return parts_->timeline.last();
}

Fence Queue::flush() {
    parts_->recorder.submitPass();
    return parts_->timeline.last();
}

Faults Queue::takeFaults() {
    const auto take = [](std::atomic<bool>& flag) {
        return flag.load(std::memory_order_relaxed) && flag.exchange(false);
    };
    FaultLog& log = parts_->timeline.faults();
    return {take(log.drawAbandoned), take(log.outOfMemory)};
}

}  // namespace tessera::raster
