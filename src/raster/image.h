#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "raster/format.h"
#include "raster/memory/block.h"
#include "raster/memory/charge.h"
#include "raster/memory/use.h"
#include "raster/rect.h"
#include "shader_vm/program.h"

namespace tessera::raster {

constexpr int kMaxImageSize = 8192;

// A rectangle of pixels: a mip level, a cube face, a slice of a volume, a renderbuffer or a window's buffer.
// Its size and format never change, and its pixels start as zero words. Reach the pixels through a Queue.
class Image {
public:
    // Sizes are from 1 to kMaxImageSize. Throws std::bad_alloc.
    Image(Format format, int width, int height);

    // A one-plane image in memory that a window system shares: storedRows(height) rows of storedPitch(width)
    // words, 64-byte aligned, with the top row first and the padding rows before it.
    Image(Format format, int width, int height, std::shared_ptr<uint32_t> topDownWords);
    ~Image();

    static int storedPitch(int width);
    static int storedRows(int height);

    Format format() const { return format_; }
    int width() const { return width_; }
    int height() const { return height_; }
    Rect bounds() const { return {0, 0, width_, height_}; }

    // The words themselves, which are current only inside work that a Queue runs.
    uint32_t* row(int plane, int y) const { return origin_ + plane * planeWords_ + ptrdiff_t{y} * pitch_; }
    int pitch() const { return pitch_; }
    vm::Grid grid(int plane) const;

    // The rest is for the Queue's jobs. Threads may work on different tiles together.

    // Bit n stands for plane n.
    using PlaneSet = uint8_t;
    static constexpr PlaneSet kAllPlanes = 0xff;

    // Where a tile's pixels are, plane by plane. A clear only sets a flag; the rows are filled when someone
    // needs them. A plane that is in neither set is in the rows, with all of a pixel's samples alike.
    struct TileState {
        PlaneSet cleared = 0;       // Every pixel is clearWords[plane], whatever the rows hold.
        PlaneSet multisampled = 0;  // The rows hold the resolve of samples().
        std::array<uint32_t, kMaxPlanes> clearWords{};
    };

    TileState& tileState(int column, int row) { return tiles_[row * tileColumns_ + column]; }
    // False only if no tile is flagged as cleared.
    std::atomic<bool>& mayHaveClears() { return mayHaveClears_; }
    bool hasClears() const;

    // Makes the rows current in `area`.
    void prepareRead(const Rect& area);
    // To be called before and after the rows of `planes` are overwritten in all of `area`.
    void prepareWrite(const Rect& area, PlaneSet planes = kAllPlanes);
    void finishWrite(const Rect& area, PlaneSet planes = kAllPlanes);

    // Throws std::bad_alloc.
    void allocateSamples();
    // One sample of one plane of a tile, in the tile's own order.
    std::byte* samples(int plane, int column, int row, int sample) const;

    UseCount& uses() { return uses_; }
    size_t takeWeight() const { return weight_.take(); }

private:
    void fillRows(int column, int row, PlaneSet planes);

    Format format_;
    int width_;
    int height_;
    int pitch_;
    int tileColumns_;
    ptrdiff_t planeWords_;
    Block ownWords_;
    std::shared_ptr<uint32_t> sharedWords_;
    uint32_t* origin_;
    std::vector<TileState> tiles_;
    std::atomic<bool> mayHaveClears_ = false;
    Block samples_;
    UseCount uses_;
    Charge weight_;
};

using ImageRef = std::shared_ptr<Image>;

}  // namespace tessera::raster
