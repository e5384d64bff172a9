// The rasterizer's front door.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "raster/draw_call.h"
#include "raster/fence.h"
#include "raster/pixels/transfer.h"
#include "raster/probe/meter.h"
#include "raster/shader_program.h"
#include "raster/state.h"
#include "raster/texture/texture.h"

namespace tessera::raster {

struct Clear {
    Rect area = Rect::everything();
    std::optional<std::array<float, 4>> color;  // For each of the target's colour images.
    std::optional<float> depth;
    std::optional<uint8_t> stencil;
    ChannelMask colorMask = kAllChannels;
    uint8_t stencilMask = 0xff;
};

// Copies pixels between images of any formats of the same kind, scaling if the rectangles differ.
// A rectangle with swapped edges mirrors. Pixels whose source lies outside its image are left alone.
struct Blit {
    enum class Aspect : uint8_t { Colors, Depth, Stencil };

    ImageRef source;
    Rect from;
    ImageRef destination;
    Rect to;
    Rect scissor = Rect::everything();
    Filter filter = Filter::Nearest;
    Aspect aspect = Aspect::Colors;
};

// Set once a draw that counts into it has run and a sample has passed its tests.
using SamplesPassed = std::shared_ptr<std::atomic<bool>>;

// What went wrong in work that had already been accepted.
struct Faults {
    bool drawAbandoned = false;  // A shader overran its budget of work.
    bool outOfMemory = false;
};

// Records one context's rendering and runs it on the workers. Commands take effect in order and keep
// alive what they use; work flushed by any queue takes effect before work flushed later by any other.
// One thread uses a queue at a time, in any floating-point mode. Any call may throw std::bad_alloc,
// which leaves the queue usable.
class Queue {
public:
    Queue();
    ~Queue();

    // State for the draws that follow. It stays until it is set again, so set only what has changed.
    void setTarget(const Target& target);
    void setState(const RenderState& state);
    void setProgram(const ShaderProgramRef& program);
    void setUniforms(std::span<const uint32_t> words);
    // `sampler` is in the program's numbering. A null texture reads as (0, 0, 0, 1).
    void setTexture(int sampler, const TextureRef& texture);
    void setVertexInput(int location, const VertexInput& input);
    void setQuery(const SamplesPassed& query);
    void setMeter(const DrawMeterRef& meter);

    void draw(const DrawCall& call);
    void clear(const Clear& clear);
    // The target's images need not keep what has been drawn so far, which saves writing it to memory.
    void discard(bool color, bool depth, bool stencil);

    // These leave the state above as it is. An `area` lies inside its image.
    void blit(const Blit& blit);
    // Fills each of `smaller`, one mip level's slices, by filtering the slices of the level above.
    void downsample(std::span<const ImageRef> larger, std::span<const ImageRef> smaller);
    void writePixels(const ImageRef& image, const Rect& area, const SourcePixels& pixels);
    void readPixels(const ImageRef& image, const Rect& area, const DestinationPixels& pixels);

    // Makes `size` bytes at `offset` safe to write, with their contents intact, and returns them.
    // It may point `buffer` at a copy, leaving the old one to the draws that still need it.
    std::byte* prepareWrite(BufferRef& buffer, size_t offset, size_t size);
    // Makes `buffer` hold `size` bytes: a copy of `contents` or, with none, zeros.
    void replace(BufferRef& buffer, size_t size, const void* contents);

    // Flushes, and makes the image's memory hold all that was drawn. Then some thread calls `read`, if given.
    // Nothing else renders until that returns, and it must not throw or use a queue.
    Fence present(const ImageRef& image, std::function<void()> read = {});

    // Hands all recorded work to the workers.
    Fence flush();
    Faults takeFaults();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tessera::raster
