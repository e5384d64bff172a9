#include "gl/error.h"

#include <cstdarg>
#include <cstdio>

namespace tessera::gl {

void fail(GLenum code, const char* format, ...) {
    std::array<char, sizeof(ApiError::cause)> cause;
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(cause.data(), cause.size(), format, arguments);
    va_end(arguments);
    throw ApiError{code, cause};
}

void failEnum(const char* argument, GLenum value) {
    fail(GL_INVALID_ENUM, "%s is 0x%04X, which is not one of its accepted values", argument, value);
}

}  // namespace tessera::gl
