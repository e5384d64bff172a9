#include "glsl/extensions.h"

namespace tessera::glsl {
namespace {

// In the order of Extension, after Core.
constexpr std::string_view kNames[] = {
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_frag_depth",
    "GL_EXT_shadow_samplers",
    "GL_EXT_shader_framebuffer_fetch",
    "GL_OES_texture_3D",
    "GL_OES_EGL_image_external",
    "GL_EXT_draw_buffers",
    "GL_NV_draw_buffers",
};
static_assert(std::size(kNames) + 1 == static_cast<size_t>(Extension::Count));

}  // namespace

std::span<const std::string_view> extensionNames() { return kNames; }

std::optional<Extension> findExtension(std::string_view name) {
    for (size_t i = 0; i < std::size(kNames); ++i) {
        if (kNames[i] == name) return static_cast<Extension>(i + 1);
    }
    return std::nullopt;
}

bool ExtensionState::isOn(Extension extension) const {
    return extension == Extension::Core || behaviors_[static_cast<int>(extension)] != Behavior::Disable;
}

void ExtensionState::use(Extension extension, Location location, std::string_view feature) const {
    if (extension == Extension::Core) return;
    const int index = static_cast<int>(extension);
    const std::string_view name = kNames[index - 1];
    if (!isOn(extension)) fail(location, "'", feature, "' needs '#extension ", name, " : enable'");
    if (behaviors_[index] == Behavior::Warn)
        warnings_.add(location, concatenate("'", feature, "' uses ", name));
}

}  // namespace tessera::glsl
