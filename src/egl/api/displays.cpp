// Displays, the device and configs.
#include <climits>
#include <cstdlib>
#include <string_view>

#include "egl/api/entry_points.h"
#include "egl/display.h"
#include "egl/wayland/wayland_platform.h"
#include "egl/x11/x11_platform.h"

namespace tessera::egl::api {
namespace {

// The last is not in the Khronos registry, from which the list is generated.
constexpr const char* kDisplayExtensions = TESSERA_EGL_DISPLAY_EXTENSIONS " EGL_MESA_configless_context";

// The attribute that picks a screen, or EGL_NONE on a platform that has no attributes.
EGLint checkPlatform(EGLenum platform, void* native) {
    switch (platform) {
        case EGL_PLATFORM_X11_KHR: return EGL_PLATFORM_X11_SCREEN_KHR;
        case EGL_PLATFORM_XCB_EXT: return EGL_PLATFORM_XCB_SCREEN_EXT;
        case EGL_PLATFORM_WAYLAND_KHR: return EGL_NONE;
        case EGL_PLATFORM_SURFACELESS_MESA: require(!native, EGL_BAD_PARAMETER); return EGL_NONE;
        case EGL_PLATFORM_DEVICE_EXT: require(native == theDevice(), EGL_BAD_PARAMETER); return EGL_NONE;
        default: fail(EGL_BAD_PARAMETER);
    }
}

EGLDisplay getPlatformDisplay(EGLenum platform, void* native, AttributeList attributes) {
    const EGLint screenAttribute = checkPlatform(platform, native);
    DisplayRequest request{platform, native};
    for (const auto [name, value] : attributes) {
        require(name == screenAttribute && value >= 0 && value <= INT_MAX, EGL_BAD_ATTRIBUTE);
        request.screen = static_cast<int>(value);
    }
    return &Display::obtain(request);
}

// EGL_PLATFORM is the variable that Mesa and libglvnd obey.
EGLenum defaultPlatform() {
    const char* variable = std::getenv("EGL_PLATFORM");
    const std::string_view name = variable ? variable : "";
    if (name == "x11") return EGL_PLATFORM_X11_KHR;
    if (name == "wayland") return EGL_PLATFORM_WAYLAND_KHR;
    if (name == "surfaceless" || name == "device") return EGL_PLATFORM_SURFACELESS_MESA;
    return EGL_NONE;
}

void requireDevice(EGLDeviceEXT device) { require(device == theDevice(), EGL_BAD_DEVICE_EXT); }

EGLBoolean listConfigs(std::span<const Config* const> found, EGLConfig* configs, EGLint room, EGLint* count) {
    give(count, configs ? std::clamp<ptrdiff_t>(room, 0, std::ssize(found)) : std::ssize(found));
    for (int i = 0; configs && i < *count; ++i) configs[i] = const_cast<Config*>(found[i]);
    return EGL_TRUE;
}

}  // namespace

EGLDisplay eglGetDisplay(EGLNativeDisplayType native) {
    if (native == EGL_DEFAULT_DISPLAY) return &Display::obtain({defaultPlatform()});
    if (native == theDevice()) return &Display::obtain({EGL_PLATFORM_DEVICE_EXT, native});
    if (isWaylandDisplay(native)) return &Display::obtain({EGL_PLATFORM_WAYLAND_KHR, native});
    if (isXlibDisplay(native)) return &Display::obtain({EGL_PLATFORM_X11_KHR, native});
    return EGL_NO_DISPLAY;
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void* native, const EGLAttrib* attributes) {
    return getPlatformDisplay(platform, native, attributes);
}

EGLDisplay eglGetPlatformDisplayEXT(EGLenum platform, void* native, const EGLint* attributes) {
    return getPlatformDisplay(platform, native, attributes);
}

EGLBoolean eglInitialize(EGLDisplay display, EGLint* major, EGLint* minor) {
    Display::fromHandle(display).initialize();
    if (major) *major = 1;
    if (minor) *minor = 5;
    return EGL_TRUE;
}

EGLBoolean eglTerminate(EGLDisplay display) {
    Display::fromHandle(display).terminate();
    return EGL_TRUE;
}

const char* eglQueryString(EGLDisplay display, EGLint name) {
    const bool aboutClient = display == EGL_NO_DISPLAY && (name == EGL_EXTENSIONS || name == EGL_VERSION);
    if (!aboutClient) sessionOf(display);
    switch (name) {
        case EGL_CLIENT_APIS: return "OpenGL_ES";
        case EGL_EXTENSIONS: return aboutClient ? TESSERA_EGL_CLIENT_EXTENSIONS : kDisplayExtensions;
        case EGL_VENDOR: return "Tessera";
        case EGL_VERSION: return "1.5 Tessera " TESSERA_VERSION;
        default: fail(EGL_BAD_PARAMETER);
    }
}

EGLBoolean eglQueryDevicesEXT(EGLint room, EGLDeviceEXT* devices, EGLint* count) {
    require(!devices || room > 0, EGL_BAD_PARAMETER);
    give(count, 1);
    if (devices) devices[0] = theDevice();
    return EGL_TRUE;
}

EGLBoolean eglQueryDeviceAttribEXT(EGLDeviceEXT device, EGLint /*attribute*/, EGLAttrib* /*value*/) {
    requireDevice(device);
    fail(EGL_BAD_ATTRIBUTE);  // Only other extensions define attributes.
}

const char* eglQueryDeviceStringEXT(EGLDeviceEXT device, EGLint name) {
    requireDevice(device);
    require(name == EGL_EXTENSIONS, EGL_BAD_PARAMETER);
    return "EGL_MESA_device_software";
}

EGLBoolean eglQueryDisplayAttribEXT(EGLDisplay display, EGLint attribute, EGLAttrib* value) {
    sessionOf(display);
    require(attribute == EGL_DEVICE_EXT, EGL_BAD_ATTRIBUTE);
    return give(value, reinterpret_cast<EGLAttrib>(theDevice()));
}

EGLBoolean eglGetConfigs(EGLDisplay display, EGLConfig* configs, EGLint room, EGLint* count) {
    const auto session = sessionOf(display);
    std::vector<const Config*> all;
    for (const Config& config : session->configs) all.push_back(&config);
    return listConfigs(all, configs, room, count);
}

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint* wanted, EGLConfig* configs, EGLint room,
                           EGLint* count) {
    const auto session = sessionOf(display);
    return listConfigs(chooseConfigs(session->configs, wanted), configs, room, count);
}

EGLBoolean eglGetConfigAttrib(EGLDisplay display, EGLConfig config, EGLint attribute, EGLint* value) {
    const std::optional<EGLint> found = sessionOf(display)->config(config).attribute(attribute);
    if (!found) fail(EGL_BAD_ATTRIBUTE);
    return give(value, *found);
}

}  // namespace tessera::egl::api
