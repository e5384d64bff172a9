// The EGL functions, which report failure by throwing. Programs reach them through findFunction().
#pragma once

#include "egl/error.h"
#include "egl/generated/api_list.h"

namespace tessera::egl::api {

#define TESSERA_DECLARE(Result, name, implementation, parameters, arguments) Result name parameters;
#define TESSERA_SKIP_ALIAS(...)
TESSERA_EGL_FUNCTIONS(TESSERA_DECLARE, TESSERA_DECLARE, TESSERA_SKIP_ALIAS)
#undef TESSERA_DECLARE
#undef TESSERA_SKIP_ALIAS

}  // namespace tessera::egl::api
