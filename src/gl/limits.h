// The implementation-dependent values that no lower layer fixes.
#pragma once

#include "base/shader_interface.h"

namespace tessera::gl {

constexpr int kMaxAttributes = shader::kMaxAttributes;
constexpr int kMaxColorAttachments = shader::kMaxColorOutputs;
constexpr int kTextureUnits = shader::kMaxSamplers;

constexpr int kMaxDebugMessageLength = 4096;  // With the final NUL, like the next.
constexpr int kMaxLabelLength = 256;
constexpr int kMaxLoggedMessages = 64;
constexpr int kMaxDebugGroupDepth = 64;

}  // namespace tessera::gl
