#pragma once

#include <filesystem>
#include <optional>

#include "base/report.h"

namespace tessera::cli {

// What `tessera run` is to say about the program.
struct ReportOptions {
    bool wantsPicture() const { return pixel || !capture.empty(); }
    bool wantsAnything() const { return explain || frames || stats || wantsPicture(); }

    bool explain = false;
    std::optional<report::Point> pixel;
    std::filesystem::path capture;
    bool depth = false;
    bool overdraw = false;
    std::optional<uint64_t> frames;
    bool stats = false;
    bool json = false;
};

}  // namespace tessera::cli
