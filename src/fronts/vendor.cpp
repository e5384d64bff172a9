// The libglvnd vendor library. libglvnd calls the core's functions directly; this file holds the handshake,
// and the stubs that route extension functions which libglvnd does not know to the vendor of their handle.
#define EGL_EGLEXT_PROTOTYPES
#pragma GCC visibility push(default)
#include <glvnd/libeglabi.h>
#pragma GCC visibility pop

#include <string_view>

#include "core.h"
#include "egl/generated/api_list.h"

namespace {

const __EGLapiExports* glvnd = nullptr;

template <typename Function>
Function inCore(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddressTESSERA(name));
}

// What a function's first parameter is, which decides the vendor that gets the call.
enum class Owner : uint8_t { Display, Device, None };

constexpr Owner ownerFor(std::string_view parameters) {
    if (parameters.starts_with("(EGLDisplay")) return Owner::Display;
    return parameters.starts_with("(EGLDeviceEXT") ? Owner::Device : Owner::None;
}

// The stub for one function, which `Tag` tells apart from others of the same type.
template <typename Tag, Owner kOwner, typename Signature>
struct Stub {
    static constexpr void (*call)() = nullptr;  // With no handle to go by, it is libglvnd's own business.
    static inline int index = -1;
};

template <typename Tag, Owner kOwner, typename Result, typename... Rest>
struct Stub<Tag, kOwner, Result(void*, Rest...)> {
    static inline int index = -1;

    static Result call(void* handle, Rest... rest) {
        constexpr bool kByDevice = kOwner == Owner::Device;
        glvnd->threadInit();
        __EGLvendorInfo* vendor =
            (kByDevice ? glvnd->getVendorFromDevice : glvnd->getVendorFromDisplay)(handle);
        const auto function = vendor ? glvnd->fetchDispatchEntry(vendor, index) : nullptr;
        if (!function) {
            glvnd->setEGLError(kByDevice ? EGL_BAD_DEVICE_EXT : EGL_BAD_DISPLAY);
            return {};
        }
        glvnd->setLastVendor(vendor);
        return reinterpret_cast<decltype(&call)>(function)(handle, rest...);
    }
};

struct Route {
    std::string_view name;
    void* stub;
    int* index;
};

template <typename ThisStub>
Route routeOf(std::string_view name) {
    return {name, reinterpret_cast<void*>(ThisStub::call), &ThisStub::index};
}

#define TESSERA_SKIP(...)
#define TESSERA_ROUTE(Result, name, implementation, parameters, arguments) \
    routeOf<Stub<struct name##Tag, ownerFor(#parameters), decltype(name)>>(#name),
const Route kRoutes[] = {TESSERA_EGL_FUNCTIONS(TESSERA_SKIP, TESSERA_ROUTE, TESSERA_ROUTE)};

const Route* findRoute(std::string_view name) {
    for (const Route& route : kRoutes) {
        if (route.name == name) return &route;
    }
    return nullptr;
}

void* getDispatchAddress(const char* name) {
    const Route* route = findRoute(name);
    return route ? route->stub : nullptr;
}

void setDispatchIndex(const char* name, int index) {
    if (const Route* route = findRoute(name)) *route->index = index;
}

EGLDisplay getPlatformDisplay(EGLenum platform, void* nativeDisplay, const EGLAttrib* attributes) {
    if (platform == EGL_NONE) return inCore<PFNEGLGETDISPLAYPROC>("eglGetDisplay")(nativeDisplay);
    return inCore<PFNEGLGETPLATFORMDISPLAYPROC>("eglGetPlatformDisplay")(platform, nativeDisplay, attributes);
}

// Another vendor may have let the program bind desktop GL, which the core never hears of.
EGLContext createContext(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint* attributes) {
    if (glvnd->getCurrentApi() != EGL_OPENGL_ES_API) {
        glvnd->setEGLError(EGL_BAD_MATCH);
        return EGL_NO_CONTEXT;
    }
    return inCore<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display, config, share, attributes);
}

void* getProcAddress(const char* name) {
    if (std::string_view(name) == "eglCreateContext") return reinterpret_cast<void*>(createContext);
    return inCore<void*>(name);
}

// libglvnd lists only the platforms that it knows, unless they come from here.
const char* getVendorString(int name) {
    return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? TESSERA_EGL_CLIENT_EXTENSIONS : nullptr;
}

}  // namespace

TESSERA_EXPORT EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports* exports,
                                     __EGLvendorInfo* /*vendor*/, __EGLapiImports* imports) {
    if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION) return EGL_FALSE;
    glvnd = exports;
    imports->getPlatformDisplay = getPlatformDisplay;
    imports->getSupportsAPI = [](EGLenum api) -> EGLBoolean { return api == EGL_OPENGL_ES_API; };
    imports->getVendorString = getVendorString;
    imports->getProcAddress = getProcAddress;
    imports->getDispatchAddress = getDispatchAddress;
    imports->setDispatchIndex = setDispatchIndex;
    return EGL_TRUE;
}
