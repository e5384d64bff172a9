// `tessera info`: what the driver says of itself on this machine.
#pragma once

namespace tessera::cli {

// Throws std::runtime_error if the driver does not load or makes no context.
void printInfo();

}  // namespace tessera::cli
