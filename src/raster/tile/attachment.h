#pragma once

#include <span>

#include "raster/pipeline/draw.h"
#include "raster/tile/tile_memory.h"

namespace tessera::raster {

// What a pass keeps of an attachment's new contents.
enum class Keep : uint8_t { Nothing, Pixels, Samples };

// The image that a target has as `attachment`, or null.
const ImageRef& imageOf(const Target& target, int attachment);

// One attachment's part of the tile being rendered. Pixels move between the image and the worker's cache only
// when they have to: a tile that is cleared and never drawn to is never touched at all.
class TileAttachment {
public:
    TileAttachment(const Target& target, int attachment, TileMemory& memory);

    // Where its planes end, in bytes after the TileMemory.
    static int planesEnd(const Target& target, int attachment);

    void begin(int column, int row);
    // Puts the pixels in the cache.
    void load() {
        if (place_ != Place::Cache) bringIn();
    }
    // Instead of load(), when every sample is about to be replaced.
    void skipLoad() { place_ = Place::Cache; }
    void markChanged() { changed_ = true; }

    // Whether nothing drawn so far will show after this clear.
    bool isErasedBy(const Rect& area, const ClearOp::Fill& fill) const;
    // Uses the memory's list of fragments, which must be empty, unless isErasedBy().
    void clear(const Rect& area, const ClearOp::Fill& fill);
    // The pixels must be in the cache.
    void fill(std::span<const Fragments> fragments, const ClearOp::Fill& fill);
    void end(Keep keep);

private:
    enum class Place : uint8_t { Image, ClearWords, Cache };

    void bringIn();
    void resolve();
    std::byte* cached(int plane, int sample) const {
        return memory_.plane(slotOffset(slot_ + plane, samples_, sample));
    }
    Image::PlaneSet planeSet() const { return ((1 << planes_) - 1) << firstPlane_; }

    Image& image_;
    TileMemory& memory_;
    bool isColor_;
    int firstPlane_;
    int planes_;
    int slot_;
    int samples_;

    int column_ = 0;
    int row_ = 0;
    Rect area_;
    Place place_ = Place::Image;
    bool changed_ = false;
    TexelWords clearWords_{};
};

}  // namespace tessera::raster
