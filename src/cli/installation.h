#pragma once

#include <filesystem>

namespace tessera::cli {

// The driver that belongs to this command, in a build tree or in an installation that may have been moved.
struct Installation {
    // Throws std::runtime_error if the driver is not where it should be.
    static Installation find();

    std::filesystem::path egl() const { return libraries / "libEGL.so.1"; }
    std::filesystem::path vendorLibrary() const { return libraries / "libEGL_tessera.so.0"; }

    std::filesystem::path libraries;
    std::filesystem::path vendorFile;
};

}  // namespace tessera::cli
