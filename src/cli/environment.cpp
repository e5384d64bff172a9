#include "environment.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace tessera::cli {
namespace {

const char* wafflePlatform() {
    if (!getVariable("DISPLAY").empty()) return "x11_egl";
    return getVariable("WAYLAND_DISPLAY").empty() ? "surfaceless_egl" : "wayland";
}

}  // namespace

std::string getVariable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

void setVariable(const char* name, const std::string& value) {
    if (setenv(name, value.c_str(), 1) != 0) throw std::system_error(errno, std::generic_category(), name);
}

std::vector<std::string> steerToolkits() {
    const std::pair<const char*, const char*> wanted[] = {
        {"SDL_VIDEO_X11_FORCE_EGL", "1"},
        {"SDL_OPENGL_ES_DRIVER", "1"},
        {"SDL_RENDER_DRIVER", "opengles2"},
        {"LOVE_GRAPHICS_USE_OPENGLES", "1"},
        {"GDK_GL", "gles"},               // GTK 3
        {"GDK_DEBUG", "gl-gles,gl-egl"},  // GTK 4
        {"QT_XCB_GL_INTEGRATION", "xcb_egl"},
        {"GST_GL_API", "gles2"},
        {"GST_GL_PLATFORM", "egl"},
        {"WAFFLE_PLATFORM", wafflePlatform()},
        {"ELM_ACCEL", "gl"},
    };
    std::vector<std::string> overridden;
    for (const auto& [name, value] : wanted) {
        if (!std::getenv(name)) setVariable(name, value);
        if (getVariable(name) != value) overridden.push_back(name + ("=" + getVariable(name)));
    }
    return overridden;
}

}  // namespace tessera::cli
