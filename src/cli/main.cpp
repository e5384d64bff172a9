// The `tessera` command's options.
#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <span>

#include "environment.h"
#include "info.h"
#include "printable.h"
#include "run.h"
#include "shader.h"

namespace tessera::cli {
namespace {

// An option that is another way to set one of the driver's environment variables.
CLI::Option* addDriverOption(CLI::App& command, const char* name, const char* variable,
                             const std::string& help) {
    return command.add_option_function<std::string>(
        name, [=](const std::string& value) { setVariable(variable, value); }, help + " (" + variable + ")");
}

void addDriverOptions(CLI::App& command) {
    addDriverOption(command, "--threads", "TESSERA_THREADS",
                    "Threads that draw; one for each usable CPU by default")
        ->type_name("N")
        ->check(CLI::Range(1, 256).description(""));
    addDriverOption(command, "--backend", "TESSERA_BACKEND",
                    "jit, the default where the CPU has AVX2, or interpreter")
        ->type_name("NAME")
        ->check(CLI::IsMember({"jit", "interpreter"}).description(""));
    addDriverOption(command, "--isa", "TESSERA_ISA", "avx512, avx2 or portable; the CPU's best by default")
        ->type_name("NAME")
        ->check(CLI::IsMember({"avx512", "avx2", "portable"}).description(""));
}

report::Point parsePixel(const std::string& text) {
    report::Point pixel{-1, -1};
    const char* end = text.data() + text.size();
    const char* comma = std::from_chars(text.data(), end, pixel.x).ptr;
    if (*comma != ',' || std::from_chars(comma + 1, end, pixel.y).ptr != end || pixel.x < 0 || pixel.y < 0)
        throw CLI::ValidationError("--pixel", "expected X,Y such as 400,300, not " + printable(text));
    return pixel;
}

// The option parser would read 010 as octal.
int parseFrames(const std::string& text) {
    int count = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, count).ptr != end || count < 1)
        throw CLI::ValidationError("--frames", "expected a whole number from 1 up, not " + printable(text));
    return count;
}

std::string checkFolder(const std::string& folder) {
    if (folder.starts_with("--")) return "expected a folder, not " + printable(folder);
    return folder.empty() ? "the name is empty" : "";
}

void addReportOptions(CLI::App& run, ReportOptions& options) {
    run.add_flag("--explain", options.explain,
                 "Explain GL errors, silent mistakes, and draws that change no pixel");
    run.add_option_function<std::string>(
           "--pixel", [&](const std::string& text) { options.pixel = parsePixel(text); },
           "Show a pixel's history in frame N, or else the first; 0,0 is the bottom left")
        ->type_name("X,Y");
    run.add_option_function<std::string>(
           "--capture", [&](const std::string& folder) { options.capture = folder; },
           "Write each frame to DIR as a PNG")
        ->type_name("DIR")
        ->check(checkFolder);
    run.add_flag("--depth", options.depth, "Capture the depth buffer too")->needs("--capture");
    run.add_flag("--overdraw", options.overdraw, "Capture how many fragments each pixel had too")
        ->needs("--capture");
    run.add_option_function<std::string>(
           "--frames", [&](const std::string& text) { options.frames = parseFrames(text); },
           "End the program after N frames")
        ->type_name("N");
    run.add_flag("--stats", options.stats, "Show frame times, counts of work, and the dearest draws");
    run.add_flag("--json", options.json,
                 "Report as lines of JSON on standard output; the program's goes to standard error");
    run.final_callback([&] {
        if (options.json && !options.explain && !options.pixel && !options.stats)
            throw CLI::ValidationError("--json", "it needs --explain, --pixel or --stats");
    });
}

CLI::App& addShaderCommand(CLI::App& app, ShaderOptions& options) {
    CLI::App& shader = *app.add_subcommand("shader", "Compile and link shaders, and show their errors");
    shader
        .add_option("FILE", options.files,
                    "Named *.vert, *.vs or *.vsh, or *.frag, *.fs or *.fsh; .glsl may follow")
        ->type_name("");
    shader.add_option("--vertex", options.vertexFiles, "A vertex shader of any name")
        ->allow_extra_args(false)
        ->type_name("FILE");
    shader.add_option("--fragment", options.fragmentFiles, "A fragment shader of any name")
        ->allow_extra_args(false)
        ->type_name("FILE");
    shader.add_flag("--ir", options.printIr, "Print the optimized IR of each linked pair");
    shader.footer(
        "A stage's only file is linked with every file of the other; otherwise files pair up by name.\n"
        "Status 1 means that a shader was refused, 125 that a file could not be used.");
    return shader;
}

CLI::App& addRunCommand(CLI::App& app, RunOptions& options) {
    CLI::App& run = *app.add_subcommand("run", "Start a program on Tessera");
    run.add_option("PROGRAM", "The program, followed by its own arguments; `--` may come before it")
        ->required();
    addReportOptions(run, options.report);
    addDriverOptions(run);
    run.add_flag_callback(
        "--glvnd", [&] { options.route = Route::Glvnd; },
        "Go through libglvnd: the default where the system has it");
    run.add_flag_callback(
           "--direct", [&] { options.route = Route::Direct; },
           "Replace libEGL and libGLESv2 instead; not for programs that also load libGL")
        ->excludes("--glvnd");
    run.add_flag("-q,--quiet", options.quiet, "Say nothing if the program makes no Tessera context");
    run.footer(
        "SDL2, GTK, Qt, GStreamer and waffle are told to use EGL and OpenGL ES, unless you have set\n"
        "their variables yourself. Signals go on to the program, and its exit status comes back.\n"
        "Status 125 means that tessera failed, 126 that the program cannot run, 127 that it is missing.\n\n"
        "Examples:\n"
        "  tessera run es2gears_x11\n"
        "  tessera run --explain --pixel 400,300 --capture shots --frames 1 ./game\n"
        "  tessera run --threads 1 --backend interpreter -- glmark2-es2 --validate");
    return run;
}

// The index of PROGRAM in `tessera run [OPTIONS] [--] PROGRAM ARGS...`. The parser never sees what follows
// it, since it would take some arguments for options or for lists.
size_t findProgram(const CLI::App& run, std::span<char*> arguments) {
    size_t index = 2;
    while (index < arguments.size() && arguments[index][0] == '-') {
        const std::string argument = arguments[index++];
        if (argument == "--") break;
        const CLI::Option* option = run.get_option_no_throw(argument);
        if (option && option->get_expected_min() > 0) index++;
    }
    return index;
}

int runCommand(std::span<char*> arguments) {
    CLI::App app("Tessera: OpenGL ES 2.0 and EGL on the CPU", "tessera");
    app.set_version_flag("--version", "Tessera " TESSERA_VERSION);
    app.require_subcommand(0, 1);
    RunOptions options;
    const CLI::App& run = addRunCommand(app, options);
    CLI::App& info = *app.add_subcommand(
        "info", "Show the version, CPU features, back end, threads, limits and extensions");
    addDriverOptions(info);
    ShaderOptions shaderOptions;
    const CLI::App& shader = addShaderCommand(app, shaderOptions);

    const bool isRun = arguments.size() > 1 && arguments[1] == run.get_name();
    const size_t program = isRun ? findProgram(run, arguments) : arguments.size();
    try {
        app.parse(static_cast<int>(std::min(program + 1, arguments.size())), arguments.data());
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : kLauncherFailed;
    }

    if (program < arguments.size()) endAs(runOnTessera(&arguments[program], options));
    if (shader.parsed()) return checkShaders(shaderOptions) ? 0 : 1;
    if (!info.parsed()) {
        std::fputs(app.help().c_str(), stderr);
        return kLauncherFailed;
    }
    printInfo();
    return 0;
}

}  // namespace
}  // namespace tessera::cli

int main(int argc, char** argv) try {
    return tessera::cli::runCommand({argv, static_cast<size_t>(argc)});
} catch (const std::exception& error) {
    std::fprintf(stderr, "tessera: %s\n", tessera::cli::printable(error.what()).c_str());
    return tessera::cli::kLauncherFailed;
}
