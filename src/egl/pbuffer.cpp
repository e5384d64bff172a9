#include "egl/pbuffer.h"

#include <utility>

#include "egl/state_lock.h"

namespace tessera::egl {
namespace {

Size grantedSize(const SurfaceOptions& options) {
    const Size granted{std::min(options.size.width, raster::kMaxImageSize),
                       std::min(options.size.height, raster::kMaxImageSize)};
    require(options.largest || granted == options.size, EGL_BAD_ALLOC);
    return granted;
}

raster::ImageRef makeColorBuffer(raster::Format format, Size size) {
    if (size.width == 0 || size.height == 0) return nullptr;
    return std::make_shared<raster::Image>(format, size.width, size.height);
}

}  // namespace

Pbuffer::Pbuffer(const Config& config, const SurfaceOptions& options)
    : Surface(config, options, EGL_BUFFER_PRESERVED),
      size_(grantedSize(options)),
      buffers_(buffersAround(makeColorBuffer(config.buffers.pbufferFormat(options.srgb()), size_))) {}

std::optional<EGLAttrib> Pbuffer::query(EGLint attribute) {
    const bool packed = bitmapLayout().type == raster::PixelType::Packed565;
    switch (attribute) {
        case EGL_LARGEST_PBUFFER: return options().largest;
        case EGL_TEXTURE_FORMAT: return options().textureFormat;
        case EGL_TEXTURE_TARGET: return options().textureTarget;
        case EGL_MIPMAP_TEXTURE: return options().mipmapTexture;
        case EGL_MIPMAP_LEVEL: return mipmapLevel();
        case EGL_BITMAP_POINTER_KHR:
        case EGL_BITMAP_PITCH_KHR: {
            const std::lock_guard guard(mutex_);
            mapBitmap();
            return attribute == EGL_BITMAP_PITCH_KHR ? bitmapPitch()
                                                     : reinterpret_cast<EGLAttrib>(bitmap_.data());
        }
        case EGL_BITMAP_ORIGIN_KHR: return EGL_UPPER_LEFT_KHR;
        case EGL_BITMAP_PIXEL_SIZE_KHR: return packed ? 16 : 32;
        case EGL_BITMAP_PIXEL_RED_OFFSET_KHR: return packed ? 11 : 16;
        case EGL_BITMAP_PIXEL_GREEN_OFFSET_KHR: return packed ? 5 : 8;
        case EGL_BITMAP_PIXEL_ALPHA_OFFSET_KHR: return config().buffers.hasAlpha() ? 24 : 0;
        case EGL_BITMAP_PIXEL_BLUE_OFFSET_KHR:
        case EGL_BITMAP_PIXEL_LUMINANCE_OFFSET_KHR: return 0;
        default: return Surface::query(attribute);
    }
}

void Pbuffer::bindToTexture(gl::Context* context) {
    require(options().textureFormat != EGL_NO_TEXTURE, EGL_BAD_MATCH);
    const std::lock_guard guard(mutex_);
    require(!textureBinding_ || !gl::isStillBound(*textureBinding_), EGL_BAD_ACCESS);
    if (!context || !buffers_.color) return;
    textureBinding_.reset();
    gl::queueOf(*context).flush();
    textureBinding_ = gl::bindTexImage(*context, buffers_.color, options().textureFormat == EGL_TEXTURE_RGBA);
    require(textureBinding_ != nullptr, EGL_BAD_MATCH);
}

void Pbuffer::releaseFromTexture() {
    require(options().textureFormat != EGL_NO_TEXTURE, EGL_BAD_MATCH);
    const std::lock_guard guard(mutex_);
    textureBinding_.reset();
}

void Pbuffer::lock(bool preservePixels) {
    const std::lock_guard guard(mutex_);
    const StateLock state;
    require(config().lockable() && !claim().locked && !claim().thread, EGL_BAD_ACCESS);
    claim().locked = true;
    lockPreservesPixels_ = preservePixels;
}

void Pbuffer::unlock() {
    const std::lock_guard guard(mutex_);
    if (!bitmap_.empty()) {
        raster::Queue queue;
        queue.writePixels(buffers_.color, buffers_.color->bounds(), bitmapRows<const std::byte>());
        queue.flush().wait();
        bitmap_ = std::vector<std::byte>();
    }
    const StateLock state;
    require(std::exchange(claim().locked, false), EGL_BAD_ACCESS);
}

raster::PixelLayout Pbuffer::bitmapLayout() const {
    if (config().buffers.color == ColorLayout::Rgb565)
        return {raster::Channels::Rgb, raster::PixelType::Packed565};
    return {raster::Channels::Bgra, raster::PixelType::Uint8};
}

ptrdiff_t Pbuffer::bitmapPitch() const {
    return ptrdiff_t{size_.width} * raster::bytesPerPixel(bitmapLayout());
}

// The top row comes first in memory, as in a framebuffer device or an image file.
template <typename Byte>
raster::PixelRows<Byte> Pbuffer::bitmapRows() {
    return {bitmapLayout(), bitmap_.data() + bitmapPitch() * (size_.height - 1), -bitmapPitch()};
}

void Pbuffer::mapBitmap() {
    {
        const StateLock state;
        require(claim().locked, EGL_BAD_ACCESS);
    }
    if (!bitmap_.empty() || !buffers_.color) return;
    try {
        bitmap_.resize(bitmapPitch() * size_.height);
        if (lockPreservesPixels_) {
            raster::Queue().readPixels(buffers_.color, buffers_.color->bounds(), bitmapRows<std::byte>());
        }
    } catch (const std::bad_alloc&) {
        bitmap_.clear();
        fail(EGL_BAD_ACCESS);
    }
}

}  // namespace tessera::egl
