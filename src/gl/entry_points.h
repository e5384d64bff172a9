// Declares every GL function as tessera::gl::api::glName, and the GL types and tokens.
#pragma once

#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include "gl/generated/api_list.h"

namespace tessera::gl::api {

#define TESSERA_DECLARE(Result, name, implementation, parameters, arguments) Result name parameters noexcept;
#define TESSERA_OMIT(...)
TESSERA_GL_FUNCTIONS(TESSERA_DECLARE, TESSERA_DECLARE, TESSERA_OMIT)
#undef TESSERA_DECLARE
#undef TESSERA_OMIT

}  // namespace tessera::gl::api
