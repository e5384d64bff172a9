// libGLESv2.
#define GL_GLEXT_PROTOTYPES
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include "core.h"
#include "gl/generated/api_list.h"

TESSERA_GL_FUNCTIONS(TESSERA_FORWARD, TESSERA_FORWARD, TESSERA_FORWARD)
