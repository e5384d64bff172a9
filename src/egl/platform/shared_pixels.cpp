#include "egl/platform/shared_pixels.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace tessera::egl {
namespace {

// A file with no name leaves nothing behind, however the process ends.
int createFile(size_t bytes) {
    const int file = memfd_create("tessera-window", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, static_cast<off_t>(bytes)) == 0) return file;
    close(file);
    return -1;
}

std::shared_ptr<uint32_t> mapWords(int file, size_t bytes) {
    const int flags = file >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, file, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<uint32_t*>(memory), [bytes](uint32_t* words) { munmap(words, bytes); }};
}

}  // namespace

SharedPixels::SharedPixels(raster::Format format, Size size)
    : pitch_(raster::Image::storedPitch(size.width)),
      fileBytes_(sizeof(uint32_t) * pitch_ * raster::Image::storedRows(size.height)),
      topRowOffset_(fileBytes_ - sizeof(uint32_t) * pitch_ * size.height),
      file_(createFile(fileBytes_)) {
    try {
        image_ =
            std::make_shared<raster::Image>(format, size.width, size.height, mapWords(file_, fileBytes_));
    } catch (const std::bad_alloc&) {
        if (file_ >= 0) close(file_);
        throw;
    }
}

SharedPixels::~SharedPixels() {
    if (file_ >= 0) close(file_);
}

}  // namespace tessera::egl
