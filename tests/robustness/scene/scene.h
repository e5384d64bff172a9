// One picture that takes most of the driver to draw, and measures of the process that draws it.
#pragma once

#include <cstddef>

#include "support/test_context.h"

namespace tessera::test {

constexpr int kSceneSize = 136;

// Compiles, uploads, makes mipmaps, clips, tests depth, blends and blits in the current context, which has
// kSceneSize pixels each way, and deletes what it made. It does no floating-point arithmetic itself.
std::vector<Pixel> drawScene();

// The same, in a context of its own.
std::vector<Pixel> drawSceneInNewContext();

// What malloc has handed out and not got back. Zero under a sanitizer.
size_t heapBytes();

// A figure of /proc/self/status, such as "VmRSS:", in bytes.
size_t statusBytes(const std::string& field);

}  // namespace tessera::test
