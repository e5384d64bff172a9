#pragma once

#include <span>

#include "raster/record/recorder.h"

namespace tessera::raster {

// Copies between images. What is more than moving words is a draw, through the same pipeline as any other.
class Blitter {
public:
    explicit Blitter(Timeline& timeline) : timeline_(timeline), recorder_(timeline) {}

    // See Queue for these. Both submit their work.
    void blit(const Blit& blit);
    void downsample(std::span<const ImageRef> larger, std::span<const ImageRef> smaller);

private:
    // The maps give normalized coordinates, and `depth` is the third.
    void drawTextured(const TextureRef& texture, shader::TextureShape shape, const ImageRef& destination,
                      const Rect& area, const AxisMap& x, const AxisMap& y, double depth);

    Timeline& timeline_;
    Recorder recorder_;
};

}  // namespace tessera::raster
