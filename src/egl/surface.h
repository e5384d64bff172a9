#pragma once

#include <atomic>
#include <optional>

#include "egl/config.h"
#include "egl/platform/shared_pixels.h"
#include "gl/embedding.h"

namespace tessera::egl {

// What a surface was created with.
struct SurfaceOptions {
    EGLint colorspace = EGL_GL_COLORSPACE_LINEAR;
    EGLint renderBuffer = EGL_BACK_BUFFER;
    // The rest is for pbuffers.
    Size size;
    bool largest = false;
    EGLint textureFormat = EGL_NO_TEXTURE;
    EGLint textureTarget = EGL_NO_TEXTURE;
    bool mipmapTexture = false;

    bool srgb() const { return colorspace == EGL_GL_COLORSPACE_SRGB; }
};

// `type` is EGL_WINDOW_BIT or EGL_PBUFFER_BIT.
SurfaceOptions parseSurfaceOptions(EGLint type, const Config& config, AttributeList attributes);

// What windows and pbuffers have in common. Any thread may query one or set its attributes.
class Surface : public gl::Drawable {
public:
    // Who may use the surface. Guarded by the StateLock.
    struct Claim {
        const void* thread = nullptr;  // The one on which it is current.
        bool locked = false;           // By eglLockSurfaceKHR.
    };

    Surface(const Config& config, const SurfaceOptions& options, EGLint swapBehavior)
        : config_(config), options_(options), swapBehavior_(swapBehavior) {}

    const Config& config() const { return config_; }
    Claim& claim() { return claim_; }
    void requireUnlocked() const;

    // Empty for an attribute that means nothing to this kind of surface.
    virtual std::optional<EGLAttrib> query(EGLint attribute);
    void setAttribute(const Attribute& attribute);

    virtual Size size() = 0;

protected:
    const SurfaceOptions& options() const { return options_; }
    bool preservesColor() const { return swapBehavior_ == EGL_BUFFER_PRESERVED; }
    EGLint mipmapLevel() const { return mipmapLevel_; }
    // The colour buffer together with a depth and stencil buffer of its size.
    gl::DrawableBuffers buffersAround(const raster::ImageRef& color);

private:
    const Config config_;
    const SurfaceOptions options_;
    std::atomic<EGLint> swapBehavior_;
    std::atomic<EGLint> multisampleResolve_ = EGL_MULTISAMPLE_RESOLVE_DEFAULT;
    std::atomic<EGLint> mipmapLevel_ = 0;
    Claim claim_;
    raster::ImageRef depthStencil_;
};

}  // namespace tessera::egl
