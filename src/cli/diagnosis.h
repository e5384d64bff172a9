#pragma once

#include <string>
#include <vector>

#include "process.h"

namespace tessera::cli {

// The likeliest reason why a program made no Tessera context, as a sentence.
// `overridden` holds the toolkit variables with which the user asked for something else.
std::string whyNoContext(const std::string& program, const Ending& ending,
                         const std::vector<std::string>& overridden);

}  // namespace tessera::cli
