#include "diagnosis.h"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "environment.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

fs::path findOnPath(const std::string& program) {
    if (program.find('/') != std::string::npos) return program;
    std::istringstream folders(getVariable("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');)
        if (fs::path file = fs::path(folder) / program; access(file.c_str(), X_OK) == 0) return file;
    return {};
}

// Other signals are the usual way to end a program that shows a window.
bool isCrash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT;
}

bool isPrivileged(const fs::path& file) {
    std::error_code error;
    const fs::perms permissions = fs::status(file, error).permissions();
    return !error && (permissions & (fs::perms::set_uid | fs::perms::set_gid)) != fs::perms::none;
}

// The names of the libraries that a program links are near the start of its file.
bool linksDesktopGlOnly(const fs::path& file) {
    std::string start(size_t{4} << 20, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    const auto names = [&](const char* library) { return start.find(library) != std::string::npos; };
    return (names("libGL.so.1") || names("libOpenGL.so.0")) && !names("libGLESv2.so");
}

}  // namespace

std::string whyNoContext(const std::string& program, const Ending& ending,
                         const std::vector<std::string>& overridden) {
    if (isCrash(ending.signal)) return std::string("It crashed first: ") + strsignal(ending.signal) + ".";
    const fs::path file = findOnPath(program);
    if (isPrivileged(file))
        return "It is set-user-ID or set-group-ID, so it ignores the variables that select a driver.";
    if (linksDesktopGlOnly(file))
        return "It links desktop OpenGL, and Tessera is OpenGL ES 2.0; look for an ES build of it or an ES "
               "option.";
    if (!overridden.empty())
        return "You set " + overridden.front() + ", which may have steered it away from EGL and OpenGL ES.";
    if (ending.status != 0 && getVariable("DISPLAY").empty() && getVariable("WAYLAND_DISPLAY").empty())
        return "There is no display; if it needs one, start it with `xvfb-run tessera run`.";
    return "If it drew anything, it probably used GLX, desktop OpenGL, OpenGL ES 3 or its own copy of "
           "libEGL; look for an option that selects EGL and OpenGL ES 2.0. If it could not open its window, "
           "try TESSERA_LENIENT_CONFIGS=1.";
}

}  // namespace tessera::cli
