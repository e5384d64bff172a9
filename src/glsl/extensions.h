// The language extensions, and which of them a shader has switched on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "glsl/compiler.h"
#include "glsl/diagnostics.h"

namespace tessera::glsl {

enum class Extension : uint8_t {
    Core,  // Not an extension: always on.
    StandardDerivatives,
    ShaderTextureLod,
    FragDepth,
    ShadowSamplers,
    FramebufferFetch,
    Texture3D,
    ImageExternal,
    DrawBuffers,
    DrawBuffersNv,
    Count
};

enum class Behavior : uint8_t { Disable, Warn, Enable };

// The name of each extension, which is also a macro.
std::span<const std::string_view> extensionNames();
std::optional<Extension> findExtension(std::string_view name);

// Where a built-in function or variable exists.
struct Availability {
    std::optional<Stage> onlyIn;
    Extension extension = Extension::Core;

    bool includes(Stage stage) const { return !onlyIn || *onlyIn == stage; }
};

class ExtensionState {
public:
    explicit ExtensionState(Warnings& warnings) : warnings_(warnings) {}

    void set(Extension extension, Behavior behavior) { behaviors_[static_cast<int>(extension)] = behavior; }
    void setAll(Behavior behavior) { behaviors_.fill(behavior); }
    bool isOn(Extension extension) const;

    // Fails or warns, as the shader's #extension directives ask, for a use of `feature`.
    void use(Extension extension, Location location, std::string_view feature) const;

private:
    Warnings& warnings_;
    std::array<Behavior, static_cast<int>(Extension::Count)> behaviors_{};
};

}  // namespace tessera::glsl
