// libEGL.
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "core.h"
#include "egl/generated/api_list.h"

TESSERA_EGL_FUNCTIONS(TESSERA_FORWARD, TESSERA_FORWARD, TESSERA_FORWARD)
