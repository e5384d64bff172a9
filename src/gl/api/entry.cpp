#include "gl/api/entry.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tessera::gl::api {

void recordException(Context& context, const char* call) noexcept {
    try {
        throw;
    } catch (const ApiError& error) {
        context.recordError(error.code, call, error.cause.data());
    } catch (...) {
        // The layers below throw only when they cannot get memory or some other resource.
        context.recordError(GL_OUT_OF_MEMORY, call, "there is not enough memory");
    }
}

void returnString(std::string_view text, GLsizei capacity, GLsizei* length, GLchar* characters) {
    requireNotNegative("bufSize", capacity);
    size_t copied = 0;
    if (capacity > 0 && characters) {
        copied = text.copy(characters, capacity - 1);
        characters[copied] = '\0';
    }
    storeResult(length, copied);
}

GLint roundToInt(double value) {
    using Limits = std::numeric_limits<GLint>;
    if (std::isnan(value)) return 0;
    return static_cast<GLint>(
        std::clamp<double>(value + (value < 0 ? -0.5 : 0.5), Limits::min(), Limits::max()));
}

raster::ImageRef resolveEglImage(const Context& context, GLeglImageOES handle) {
    ImageDirectory* directory = context.options.images;
    const std::shared_ptr<SharedImage> shared = directory ? directory->findImage(handle) : nullptr;
    if (!shared) fail(GL_INVALID_VALUE, "image is not an EGLImage of this display");
    return shared->image;
}

}  // namespace tessera::gl::api
