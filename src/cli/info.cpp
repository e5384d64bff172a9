#include "info.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <stdexcept>

#include "installation.h"

namespace tessera::cli {
namespace {

// Tessera's own libEGL, whatever the system's is, with a context current.
class Driver {
public:
    explicit Driver(const Installation& installation);

    std::string glString(GLenum name) const;
    std::string eglString(EGLint name) const;
    std::string eglClientExtensions() const;
    // One value, or two with `separator` between them.
    std::string limit(GLenum name, const char* separator) const;

private:
    PFNEGLGETPROCADDRESSPROC findFunction_ = nullptr;
    EGLDisplay display_ = EGL_NO_DISPLAY;
};

#define CALL(function) reinterpret_cast<decltype(&(function))>(findFunction_(#function))

Driver::Driver(const Installation& installation) {
    void* library = dlopen(installation.egl().c_str(), RTLD_NOW);
    if (library)
        findFunction_ = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
    if (!findFunction_) throw std::runtime_error(dlerror());

    display_ = CALL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    CALL(eglInitialize)(display_, nullptr, nullptr);
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLContext context = CALL(eglCreateContext)(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !CALL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        throw std::runtime_error("the driver cannot make a context");
}

std::string Driver::glString(GLenum name) const {
    return reinterpret_cast<const char*>(CALL(glGetString)(name));
}
std::string Driver::eglString(EGLint name) const { return CALL(eglQueryString)(display_, name); }
std::string Driver::eglClientExtensions() const {
    return CALL(eglQueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS);
}

std::string Driver::limit(GLenum name, const char* separator) const {
    std::array<GLint, 2> values{};
    CALL(glGetIntegerv)(name, values.data());
    return std::to_string(values[0]) + (separator ? separator + std::to_string(values[1]) : "");
}

struct Limit {
    const char* title;
    GLenum name;
    const char* separator = nullptr;
};

constexpr Limit kLimits[] = {
    {"Texture size", GL_MAX_TEXTURE_SIZE},
    {"Cube map size", GL_MAX_CUBE_MAP_TEXTURE_SIZE},
    {"3D texture size", GL_MAX_3D_TEXTURE_SIZE_OES},
    {"Renderbuffer size", GL_MAX_RENDERBUFFER_SIZE},
    {"Viewport", GL_MAX_VIEWPORT_DIMS, " x "},
    {"Point size", GL_ALIASED_POINT_SIZE_RANGE, " to "},
    {"Line width", GL_ALIASED_LINE_WIDTH_RANGE, " to "},
    {"Subpixel bits", GL_SUBPIXEL_BITS},
    {"Samples", GL_MAX_SAMPLES_EXT},
    {"Anisotropy", GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT},
    {"Draw buffers", GL_MAX_DRAW_BUFFERS_EXT},
    {"Vertex attributes", GL_MAX_VERTEX_ATTRIBS},
    {"Varying vectors", GL_MAX_VARYING_VECTORS},
    {"Vertex uniform vectors", GL_MAX_VERTEX_UNIFORM_VECTORS},
    {"Fragment uniform vectors", GL_MAX_FRAGMENT_UNIFORM_VECTORS},
    {"Vertex texture units", GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS},
    {"Fragment texture units", GL_MAX_TEXTURE_IMAGE_UNITS},
};

std::set<std::string> words(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), std::istream_iterator<std::string>()};
}

std::string cpuInfo(const std::string& field) {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);)
        if (const size_t colon = line.find(": "); line.starts_with(field) && colon != std::string::npos)
            return line.substr(colon + 2);
    return "";
}

// Those that decide which instruction set the driver can use, on x86-64 and on AArch64.
std::string cpuFeatures() {
    const std::set<std::string> present = words(cpuInfo("flags") + " " + cpuInfo("Features"));
    std::string list;
    for (const char* feature :
         {"sse2", "avx2", "fma", "bmi2", "avx512f", "avx512bw", "avx512dq", "avx512vl", "asimd"})
        if (present.contains(feature)) list += (list.empty() ? "" : " ") + std::string(feature);
    return list;
}

void printRow(const char* title, const std::string& value) {
    if (!value.empty()) std::printf("  %-26s%s\n", title, value.c_str());
}

void printExtensions(const char* api, const std::string& list) {
    const std::set<std::string> names = words(list);
    std::printf("\n%s extensions (%zu)\n", api, names.size());
    for (const std::string& name : names) std::printf("  %s\n", name.c_str());
}

}  // namespace

void printInfo() {
    const Installation installation = Installation::find();
    const Driver driver(installation);

    std::puts("Tessera " TESSERA_VERSION);
    printRow("Renderer", driver.glString(GL_RENDERER));
    printRow("GL version", driver.glString(GL_VERSION));
    printRow("Shading language", driver.glString(GL_SHADING_LANGUAGE_VERSION));
    printRow("EGL version", driver.eglString(EGL_VERSION));
    printRow("CPU", cpuInfo("model name"));
    printRow("CPU features", cpuFeatures());
    printRow("Libraries", installation.libraries);

    std::puts("\nLimits");
    for (const Limit& limit : kLimits) printRow(limit.title, driver.limit(limit.name, limit.separator));

    printExtensions("GL", driver.glString(GL_EXTENSIONS));
    printExtensions("EGL", driver.eglClientExtensions() + " " + driver.eglString(EGL_EXTENSIONS));
}

}  // namespace tessera::cli
