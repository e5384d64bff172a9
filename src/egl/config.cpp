#include "egl/config.h"

#include "raster/image.h"
#include "raster/state.h"

namespace tessera::egl {
namespace {

using raster::Format;

constexpr ColorLayout kColors[] = {ColorLayout::Rgba8, ColorLayout::Rgb8, ColorLayout::Rgb565};
constexpr std::optional<Format> kDepthStencils[] = {std::nullopt, Format::Depth16, Format::Depth24,
                                                    Format::Depth24Stencil8};

void addConfigs(std::vector<Config>& configs, const std::optional<Visual>& visual, int samples) {
    for (const ColorLayout color : kColors) {
        for (const auto& depthStencil : kDepthStencils) {
            const BufferLayout buffers{color, depthStencil, samples};
            if (visual && visual->translucent && !buffers.hasAlpha()) continue;
            configs.push_back({static_cast<EGLint>(configs.size()) + 1, buffers, visual});
        }
    }
}

EGLint surfaceTypes(const Config& config) {
    return EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT | EGL_MULTISAMPLE_RESOLVE_BOX_BIT |
           (config.lockable() ? EGL_LOCK_SURFACE_BIT_KHR : EGL_WINDOW_BIT);
}

// RGB565 in a deeper window saves no memory and costs a rounding of each pixel. The caveat sorts it last;
// otherwise its size would make it the first choice of every program that names no colour sizes.
EGLint caveat(const Config& config) {
    const bool emulated = config.visual && !config.visual->sixteenBits;
    return emulated && config.buffers.color == ColorLayout::Rgb565 ? EGL_SLOW_CONFIG : EGL_NONE;
}

EGLint lockedFormat(const Config& config) {
    if (!config.lockable()) return EGL_NONE;
    switch (config.buffers.color) {
        case ColorLayout::Rgba8: return EGL_FORMAT_RGBA_8888_EXACT_KHR;
        case ColorLayout::Rgb565: return EGL_FORMAT_RGB_565_EXACT_KHR;
        default: return EGL_RGB_BUFFER;  // The extension leaves the value for other formats open.
    }
}

}  // namespace

Format BufferLayout::pbufferFormat(bool srgb) const {
    if (color == ColorLayout::Rgb565) return Format::Rgb565;
    if (hasAlpha()) return srgb ? Format::Srgb8Alpha8 : Format::Rgba8;
    return srgb ? Format::Srgb8 : Format::Rgb8;
}

Format BufferLayout::windowFormat(bool srgb) const {
    if (color == ColorLayout::Rgb565) return Format::Bgr565;
    if (hasAlpha()) return srgb ? Format::Sbgr8Alpha8 : Format::Bgra8;
    return srgb ? Format::Sbgr8 : Format::Bgr8;
}

std::optional<EGLint> Config::attribute(EGLAttrib name) const {
    const auto& bits = raster::infoOf(buffers.pbufferFormat(false)).colorBits;
    const bool multisampled = buffers.samples > 1;
    switch (name) {
        case EGL_CONFIG_ID: return id;
        case EGL_RED_SIZE: return bits[0];
        case EGL_GREEN_SIZE: return bits[1];
        case EGL_BLUE_SIZE: return bits[2];
        case EGL_ALPHA_SIZE: return bits[3];
        case EGL_BUFFER_SIZE: return bits[0] + bits[1] + bits[2] + bits[3];
        case EGL_DEPTH_SIZE:
            return buffers.depthStencil ? raster::infoOf(*buffers.depthStencil).depthBits : 0;
        case EGL_STENCIL_SIZE:
            return buffers.depthStencil ? raster::infoOf(*buffers.depthStencil).stencilBits : 0;
        case EGL_SAMPLE_BUFFERS: return multisampled ? 1 : 0;
        case EGL_SAMPLES: return multisampled ? buffers.samples : 0;
        case EGL_COLOR_BUFFER_TYPE: return EGL_RGB_BUFFER;
        case EGL_SURFACE_TYPE: return surfaceTypes(*this);
        case EGL_MATCH_FORMAT_KHR: return lockedFormat(*this);
        case EGL_NATIVE_VISUAL_ID: return visual.value_or(Visual{}).id;
        case EGL_NATIVE_VISUAL_TYPE: return visual.value_or(Visual{}).type;
        case EGL_BIND_TO_TEXTURE_RGB: return EGL_TRUE;
        case EGL_BIND_TO_TEXTURE_RGBA: return buffers.hasAlpha() ? EGL_TRUE : EGL_FALSE;
        case EGL_MAX_PBUFFER_WIDTH:
        case EGL_MAX_PBUFFER_HEIGHT: return raster::kMaxImageSize;
        case EGL_MAX_PBUFFER_PIXELS: return raster::kMaxImageSize * raster::kMaxImageSize;
        case EGL_MAX_SWAP_INTERVAL: return kMaxSwapInterval;
        case EGL_CONFORMANT:
        case EGL_RENDERABLE_TYPE: return EGL_OPENGL_ES2_BIT;
        case EGL_CONFIG_CAVEAT: return caveat(*this);
        case EGL_TRANSPARENT_TYPE: return EGL_NONE;
        case EGL_NATIVE_RENDERABLE:
        case EGL_MIN_SWAP_INTERVAL:
        case EGL_LEVEL:
        case EGL_LUMINANCE_SIZE:
        case EGL_ALPHA_MASK_SIZE:
        case EGL_TRANSPARENT_RED_VALUE:
        case EGL_TRANSPARENT_GREEN_VALUE:
        case EGL_TRANSPARENT_BLUE_VALUE: return 0;
        default: return std::nullopt;
    }
}

std::vector<Config> makeConfigs(std::span<const Visual> visuals) {
    std::vector<Config> configs;
    for (const Visual& visual : visuals) {
        addConfigs(configs, visual, 1);
        addConfigs(configs, visual, raster::kMultisampleCount);
    }
    addConfigs(configs, std::nullopt, 1);
    if (visuals.empty()) addConfigs(configs, std::nullopt, raster::kMultisampleCount);
    return configs;
}

}  // namespace tessera::egl
