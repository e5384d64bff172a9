#include "toolkit/picture.h"

#include <GLES2/gl2.h>
#include <png.h>

#include <span>
#include <stdexcept>

namespace toolkit {

Picture::Picture(ivec2 size) : size_(size), pixels_(static_cast<size_t>(size.x) * size.y) {
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels_.data());
}

uint64_t Picture::hash() const {
    uint64_t hash = 0xcbf29ce484222325;
    for (const std::byte byte : std::as_bytes(std::span(pixels_)))
        hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001b3;
    return hash;
}

void Picture::writePng(const std::string& path) const {
    const std::vector<glm::vec<3, uint8_t>> rgb(pixels_.begin(), pixels_.end());
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(size_.x),
                    .height = static_cast<png_uint_32>(size_.y),
                    .format = PNG_FORMAT_RGB,
                    .flags = PNG_IMAGE_FLAG_FAST};
    const int bottomUpStride = -3 * size_.x;
    if (!png_image_write_to_file(&image, path.c_str(), 0, rgb.data(), bottomUpStride, nullptr))
        throw std::runtime_error("cannot write " + path + ": " + image.message);
}

}  // namespace toolkit
