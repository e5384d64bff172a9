#pragma once

#include <optional>
#include <span>
#include <vector>

#include "egl/attribute_list.h"
#include "raster/format.h"

namespace tessera::egl {

constexpr int kMaxSwapInterval = 4;

// A kind of window that a platform offers.
struct Visual {
    EGLint id = 0;
    EGLint type = EGL_NONE;
    bool translucent = false;  // The window system blends by the window's alpha.
    bool sixteenBits = false;
};

enum class ColorLayout : uint8_t { Rgba8, Rgb8, Rgb565 };

// The buffers of a surface. A context is compatible with the surfaces that have the same.
struct BufferLayout {
    ColorLayout color = ColorLayout::Rgba8;
    std::optional<raster::Format> depthStencil;
    int samples = 1;

    bool hasAlpha() const { return color == ColorLayout::Rgba8; }
    bool supportsSrgb() const { return color != ColorLayout::Rgb565; }
    raster::Format pbufferFormat(bool srgb) const;
    raster::Format windowFormat(bool srgb) const;

    bool operator==(const BufferLayout&) const = default;
};

// Every config makes pbuffers. Those with a visual make windows too, and the others are lockable:
// a lockable window would have to preserve its colour buffer by default, at the cost of a copy a frame.
struct Config {
    EGLint id = 0;
    BufferLayout buffers;
    std::optional<Visual> visual;

    bool lockable() const { return !visual; }
    // Empty if `name` is not an attribute of configs.
    std::optional<EGLint> attribute(EGLAttrib name) const;
};

// All the configs of a display whose windows have these visuals.
std::vector<Config> makeConfigs(std::span<const Visual> visuals);

// The configs that satisfy `wanted`, best first.
std::vector<const Config*> chooseConfigs(std::span<const Config> configs, AttributeList wanted);

}  // namespace tessera::egl
