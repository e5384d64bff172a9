// --capture. Both functions throw std::runtime_error.
#pragma once

#include <filesystem>

#include "base/report.h"

namespace tessera::cli {

// Makes the folder if need be, and sees that it can be written to.
void prepareCapture(const std::filesystem::path& folder);

// Writes the images that the frame holds.
void capture(const std::filesystem::path& folder, uint64_t number, const report::Frame& frame);

}  // namespace tessera::cli
