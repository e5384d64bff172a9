#include "installation.h"

#include <stdexcept>

namespace tessera::cli {

Installation Installation::find() {
    const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const auto fromBin = [&](const char* path) { return (bin / path).lexically_normal(); };
    const char* vendorFile = "glvnd/egl_vendor.d/99_tessera.json";

    const Installation installed{fromBin(TESSERA_BIN_TO_DRIVER), fromBin(TESSERA_BIN_TO_DATA) / vendorFile};
    const Installation built{fromBin("../lib"), fromBin("../share") / vendorFile};
    for (const Installation& candidate : {installed, built})
        if (exists(candidate.egl()) && exists(candidate.vendorLibrary())) return candidate;
    throw std::runtime_error("the driver's libraries are in neither " + installed.libraries.string() +
                             " nor " + built.libraries.string());
}

}  // namespace tessera::cli
