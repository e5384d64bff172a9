#include "egl/surface.h"

#include "egl/state_lock.h"

namespace tessera::egl {
namespace {

int checkedExtent(const Attribute& attribute) {
    require(attribute.value >= 0, EGL_BAD_PARAMETER);
    return static_cast<int>(attribute.value);
}

void parsePbufferOption(const Attribute& attribute, SurfaceOptions& options) {
    switch (attribute.name) {
        case EGL_WIDTH: options.size.width = checkedExtent(attribute); break;
        case EGL_HEIGHT: options.size.height = checkedExtent(attribute); break;
        case EGL_LARGEST_PBUFFER: options.largest = attribute.asBoolean(); break;
        case EGL_MIPMAP_TEXTURE: options.mipmapTexture = attribute.asBoolean(); break;
        case EGL_TEXTURE_TARGET:
            options.textureTarget = attribute.oneOf({EGL_NO_TEXTURE, EGL_TEXTURE_2D});
            break;
        case EGL_TEXTURE_FORMAT:
            options.textureFormat = attribute.oneOf({EGL_NO_TEXTURE, EGL_TEXTURE_RGB, EGL_TEXTURE_RGBA});
            break;
        default: fail(EGL_BAD_ATTRIBUTE);
    }
}

// No config supports the other choice that OpenVG has.
void requireDefault(const Attribute& attribute, EGLint byDefault, EGLint other) {
    require(attribute.oneOf({byDefault, other}) == byDefault, EGL_BAD_MATCH);
}

}  // namespace

SurfaceOptions parseSurfaceOptions(EGLint type, const Config& config, AttributeList attributes) {
    SurfaceOptions options;
    for (const Attribute attribute : attributes) {
        if (attribute.name == EGL_GL_COLORSPACE) {
            options.colorspace = attribute.oneOf({EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB});
        } else if (attribute.name == EGL_VG_COLORSPACE) {
            requireDefault(attribute, EGL_VG_COLORSPACE_sRGB, EGL_VG_COLORSPACE_LINEAR);
        } else if (attribute.name == EGL_VG_ALPHA_FORMAT) {
            requireDefault(attribute, EGL_VG_ALPHA_FORMAT_NONPRE, EGL_VG_ALPHA_FORMAT_PRE);
        } else if (type == EGL_PBUFFER_BIT) {
            parsePbufferOption(attribute, options);
        } else {
            require(attribute.name == EGL_RENDER_BUFFER, EGL_BAD_ATTRIBUTE);
            options.renderBuffer = attribute.oneOf({EGL_BACK_BUFFER, EGL_SINGLE_BUFFER});
        }
    }
    require(!options.srgb() || config.buffers.supportsSrgb(), EGL_BAD_MATCH);
    require((options.textureFormat == EGL_NO_TEXTURE) == (options.textureTarget == EGL_NO_TEXTURE),
            EGL_BAD_MATCH);
    require(options.textureFormat != EGL_TEXTURE_RGBA || config.buffers.hasAlpha(), EGL_BAD_ATTRIBUTE);
    return options;
}

void Surface::requireUnlocked() const {
    const StateLock lock;
    require(!claim_.locked, EGL_BAD_ACCESS);
}

std::optional<EGLAttrib> Surface::query(EGLint attribute) {
    switch (attribute) {
        case EGL_CONFIG_ID: return config_.id;
        case EGL_WIDTH: return size().width;
        case EGL_HEIGHT: return size().height;
        case EGL_GL_COLORSPACE: return options_.colorspace;
        case EGL_VG_COLORSPACE: return EGL_VG_COLORSPACE_sRGB;
        case EGL_VG_ALPHA_FORMAT: return EGL_VG_ALPHA_FORMAT_NONPRE;
        case EGL_RENDER_BUFFER: return options_.renderBuffer;
        case EGL_SWAP_BEHAVIOR: return swapBehavior_.load();
        case EGL_MULTISAMPLE_RESOLVE: return multisampleResolve_.load();
        case EGL_BUFFER_AGE_EXT: return 0;
        case EGL_HORIZONTAL_RESOLUTION:
        case EGL_VERTICAL_RESOLUTION:
        case EGL_PIXEL_ASPECT_RATIO: return EGL_UNKNOWN;
        case EGL_BITMAP_POINTER_KHR:
        case EGL_BITMAP_PITCH_KHR: fail(EGL_BAD_ACCESS);
        case EGL_LARGEST_PBUFFER:
        case EGL_TEXTURE_FORMAT:
        case EGL_TEXTURE_TARGET:
        case EGL_MIPMAP_TEXTURE:
        case EGL_MIPMAP_LEVEL:
        case EGL_BITMAP_ORIGIN_KHR:
        case EGL_BITMAP_PIXEL_SIZE_KHR:
        case EGL_BITMAP_PIXEL_RED_OFFSET_KHR:
        case EGL_BITMAP_PIXEL_GREEN_OFFSET_KHR:
        case EGL_BITMAP_PIXEL_BLUE_OFFSET_KHR:
        case EGL_BITMAP_PIXEL_ALPHA_OFFSET_KHR:
        case EGL_BITMAP_PIXEL_LUMINANCE_OFFSET_KHR: return std::nullopt;
        default: fail(EGL_BAD_ATTRIBUTE);
    }
}

void Surface::setAttribute(const Attribute& attribute) {
    switch (attribute.name) {
        case EGL_MIPMAP_LEVEL: mipmapLevel_ = static_cast<EGLint>(attribute.value); break;
        case EGL_SWAP_BEHAVIOR:
            swapBehavior_ = attribute.oneOf({EGL_BUFFER_DESTROYED, EGL_BUFFER_PRESERVED}, EGL_BAD_PARAMETER);
            break;
        case EGL_MULTISAMPLE_RESOLVE:  // The default filter is the box.
            multisampleResolve_ = attribute.oneOf(
                {EGL_MULTISAMPLE_RESOLVE_DEFAULT, EGL_MULTISAMPLE_RESOLVE_BOX}, EGL_BAD_PARAMETER);
            break;
        default: fail(EGL_BAD_ATTRIBUTE);
    }
}

gl::DrawableBuffers Surface::buffersAround(const raster::ImageRef& color) {
    const std::optional<raster::Format>& format = config_.buffers.depthStencil;
    if (color && format && (!depthStencil_ || depthStencil_->bounds() != color->bounds())) {
        depthStencil_.reset();
        depthStencil_ = std::make_shared<raster::Image>(*format, color->width(), color->height());
    }
    return {color, depthStencil_, config_.buffers.samples};
}

}  // namespace tessera::egl
