#pragma once

#include <cstddef>
#include <memory>

#include "raster/format.h"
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

private:
    Format format_;
    int width_;
    int height_;
    int pitch_;
    ptrdiff_t planeWords_;
    uint32_t* origin_;
};

using ImageRef = std::shared_ptr<Image>;

}  // namespace tessera::raster
