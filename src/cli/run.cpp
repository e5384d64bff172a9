#include "run.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "diagnosis.h"
#include "environment.h"
#include "installation.h"
#include "report/listener.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

// A private folder for the files that the launcher shares with the program.
class Scratch {
public:
    Scratch() {
        const std::string temporary = getVariable("TMPDIR");
        std::string pattern = fs::absolute(temporary.empty() ? "/tmp" : temporary) / "tessera-XXXXXX";
        if (!mkdtemp(pattern.data()))
            throw std::system_error(errno, std::generic_category(), "cannot make a folder like " + pattern);
        folder_ = pattern;
    }
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    fs::path pathOf(const char* name) const { return folder_ / name; }

    fs::path write(const char* name, const std::string& text) const {
        fs::path file = pathOf(name);
        if (!(std::ofstream(file) << text << std::flush))
            throw std::runtime_error("cannot write " + file.string());
        return file;
    }

private:
    fs::path folder_;
};

bool comesFromGlvnd(const char* library) {
    void* handle = dlopen(library, RTLD_LAZY);
    return handle && dlsym(handle, "__glDispatchInit");
}

bool systemHasGlvnd() { return comesFromGlvnd("libEGL.so.1") && comesFromGlvnd("libGLESv2.so.2"); }

// A path as one entry of a list in a variable.
std::string listEntry(const fs::path& path) {
    if (path.string().find_first_of(":;") == std::string::npos) return path;
    throw std::runtime_error("the loader cannot use a path with a colon or a semicolon: " + path.string());
}

// libglvnd does not look for a library beside its vendor file, so an installation that can be moved needs one
// with today's absolute path. The lasting file comes second, for processes that outlive the launcher.
void selectAsVendor(const Installation& driver, const Scratch& scratch) {
    if (!systemHasGlvnd()) throw std::runtime_error("the system's libEGL and libGLESv2 are not libglvnd's");
    std::ostringstream json;
    json << R"({"file_format_version": "1.0.0", "ICD": {"library_path": )"
         << std::quoted(driver.vendorLibrary().string()) << "}}\n";
    setVariable("__EGL_VENDOR_LIBRARY_FILENAMES",
                listEntry(scratch.write("vendor.json", json.str())) + ":" + listEntry(driver.vendorFile));
}

void selectDirectly(const Installation& driver) {
    const std::string others = getVariable("LD_LIBRARY_PATH");
    setVariable("LD_LIBRARY_PATH", listEntry(driver.libraries) + (others.empty() ? "" : ":" + others));
}

bool isEmptyFile(const fs::path& file) {
    std::error_code ignored;
    return fs::file_size(file, ignored) == 0;
}

Ending runAndReport(char* const* command, const ReportOptions& options, const Scratch& scratch) {
    if (!options.wantsAnything()) return runChild(command, [](pid_t) {});
    Session session(options);
    const Ending ending = [&] {
        const fs::path socket = scratch.pathOf("report");
        Listener listener(socket, session);
        setVariable(report::kSocketVariable, socket);
        return runChild(command, [&](pid_t child) { listener.start(child); });
    }();
    const bool cutShort = session.hasAllFrames();
    session.finish();
    // Success would let a screenshot test go on to compare the files of an earlier run.
    const bool succeeded = ending.status == 0 && ending.signal == 0;
    if (session.hasFailed() || (succeeded && session.lacksPicture())) return {kLauncherFailed};
    return cutShort ? Ending{} : ending;
}

}  // namespace

Ending runOnTessera(char* const* command, const RunOptions& options) {
    const Installation driver = Installation::find();
    const Scratch scratch;
    if (options.route == Route::Glvnd || (options.route == Route::Automatic && systemHasGlvnd()))
        selectAsVendor(driver, scratch);
    else
        selectDirectly(driver);
    const std::vector<std::string> overridden = steerToolkits();

    // The driver appends a byte to this file at the first context of each process.
    const fs::path mark = scratch.write("contexts", "");
    setVariable("TESSERA_CONTEXT_MARK", mark);

    const Ending ending = runAndReport(command, options.report, scratch);
    const bool started = ending.status != kNotFound && ending.status != kCannotExecute;
    if (started && !options.quiet && isEmptyFile(mark))
        std::fprintf(stderr, "tessera: %s ended without making a Tessera context.\ntessera: %s\n", command[0],
                     whyNoContext(command[0], ending, overridden).c_str());
    return ending;
}

}  // namespace tessera::cli
