// The command steers the driver, and the programs that it starts, through its own environment.
#pragma once

#include <string>
#include <vector>

namespace tessera::cli {

// Empty if the variable is not set.
std::string getVariable(const char* name);
void setVariable(const char* name, const std::string& value);

// Tells the common toolkits to use EGL and OpenGL ES rather than GLX. Variables that the user has set stay
// as they are; those among them that ask for something else are returned, as "NAME=value".
std::vector<std::string> steerToolkits();

}  // namespace tessera::cli
