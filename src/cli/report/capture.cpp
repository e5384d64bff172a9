#include "report/capture.h"

#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>

#include "report/output.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;
using Rgb = std::array<uint8_t, 3>;

// A pixel's index is its count, so the file serves both eyes and scripts.
std::array<Rgb, 256> overdrawPalette() {
    std::array<Rgb, 256> palette{{{0, 0, 0},
                                  {32, 64, 160},
                                  {32, 160, 192},
                                  {48, 176, 64},
                                  {232, 216, 48},
                                  {240, 144, 32},
                                  {224, 48, 32},
                                  {224, 96, 208}}};
    std::fill(palette.begin() + 8, palette.end(), Rgb{255, 255, 255});
    return palette;
}

void writePng(const fs::path& file, const report::Frame& frame, png_uint_32 format, const void* pixels,
              const void* palette = nullptr) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(frame.width),
                    .height = static_cast<png_uint_32>(frame.height),
                    .format = format,
                    .flags = PNG_IMAGE_FLAG_FAST,
                    .colormap_entries = palette ? 256U : 0U};
    const auto bottomUpStride = -static_cast<png_int_32>(PNG_IMAGE_ROW_STRIDE(image));
    if (!png_image_write_to_file(&image, file.c_str(), 0, pixels, bottomUpStride, palette))
        throw std::runtime_error("cannot write " + file.string() + ": " + image.message);
}

}  // namespace

void prepareCapture(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
    if (error) throw std::runtime_error("cannot capture into " + folder.string() + ": " + error.message());
}

void capture(const fs::path& folder, uint64_t number, const report::Frame& frame) {
    const auto file = [&](const char* kind) {
        return folder / formatted("%s-%04" PRIu64 ".png", kind, number);
    };
    if (!frame.color.empty())
        writePng(file("frame"), frame, frame.channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                 frame.color.data());
    if (!frame.depth.empty()) writePng(file("depth"), frame, PNG_FORMAT_LINEAR_Y, frame.depth.data());
    if (!frame.overdraw.empty())
        writePng(file("overdraw"), frame, PNG_FORMAT_RGB_COLORMAP, frame.overdraw.data(),
                 overdrawPalette().data());
}

}  // namespace tessera::cli
