#pragma once

#include <mutex>
#include <vector>

#include "egl/surface.h"

namespace tessera::egl {

class Pbuffer final : public Surface {
public:
    Pbuffer(const Config& config, const SurfaceOptions& options);

    gl::DrawableBuffers acquireBuffers() override { return buffers_; }
    Size size() override { return size_; }
    std::optional<EGLAttrib> query(EGLint attribute) override;

    // With no context, these only check for errors.
    void bindToTexture(gl::Context* context);
    void releaseFromTexture();

    // While the pbuffer is locked, the program reads and writes a copy of its pixels: the bitmap.
    void lock(bool preservePixels);
    void unlock();

private:
    raster::PixelLayout bitmapLayout() const;
    ptrdiff_t bitmapPitch() const;
    template <typename Byte>
    raster::PixelRows<Byte> bitmapRows();
    void mapBitmap();

    const Size size_;
    const gl::DrawableBuffers buffers_;

    std::mutex mutex_;  // Guards the rest.
    std::shared_ptr<gl::TexImageBinding> textureBinding_;
    bool lockPreservesPixels_ = false;
    std::vector<std::byte> bitmap_;  // Empty until it is asked for.
};

}  // namespace tessera::egl
