// `tessera run`: starts a program on Tessera.
#pragma once

#include <cstdint>

#include "process.h"
#include "report/options.h"

namespace tessera::cli {

// How the program's GL calls reach Tessera.
enum class Route : uint8_t {
    Automatic,  // Through libglvnd if the system has it.
    Glvnd,      // As libglvnd's only EGL vendor, which also suits programs that load libGL.
    Direct,     // With Tessera's libEGL and libGLESv2 in place of the system's.
};

struct RunOptions {
    Route route = Route::Automatic;
    bool quiet = false;
    ReportOptions report;
};

// `command` ends with a null pointer. Throws std::exception if the program cannot be set up.
Ending runOnTessera(char* const* command, const RunOptions& options);

}  // namespace tessera::cli
