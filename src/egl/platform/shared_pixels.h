#pragma once

#include <cstddef>
#include <cstdint>

#include "raster/image.h"

namespace tessera::egl {

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size&) const = default;
};

// An image in memory that another process can map, so that tiles are stored where the window system reads.
class SharedPixels {
public:
    // Throws std::bad_alloc.
    SharedPixels(raster::Format format, Size size);
    ~SharedPixels();
    SharedPixels(const SharedPixels&) = delete;
    SharedPixels& operator=(const SharedPixels&) = delete;

    const raster::ImageRef& image() const { return image_; }
    Size size() const { return {image_->width(), image_->height()}; }

    // The file behind the memory, or -1 if the system gave none and the memory is private.
    int file() const { return file_; }
    size_t fileBytes() const { return fileBytes_; }
    size_t topRowOffset() const { return topRowOffset_; }
    int pitch() const { return pitch_; }  // In words.
    const uint32_t* rowFromTop(int y) const { return image_->row(0, image_->height() - 1 - y); }

private:
    int pitch_;
    size_t fileBytes_;
    size_t topRowOffset_;
    int file_;
    raster::ImageRef image_;
};

}  // namespace tessera::egl
