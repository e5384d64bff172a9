#include <climits>

#include "egl/api/entry_points.h"
#include "egl/binding.h"
#include "egl/display.h"

namespace tessera::egl::api {
namespace {

using gl::ImageSource;

gl::ImageRequest requestFor(EGLenum target) {
    if (target == EGL_GL_TEXTURE_2D) return {.source = ImageSource::Texture2D};
    if (target == EGL_GL_TEXTURE_3D) return {.source = ImageSource::Texture3D};
    if (target == EGL_GL_RENDERBUFFER) return {.source = ImageSource::Renderbuffer};
    const EGLenum face = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    require(face < 6, EGL_BAD_PARAMETER);
    return {.source = ImageSource::CubeFace, .layer = static_cast<int>(face)};
}

int checkedIndex(EGLAttrib value, EGLint error) {
    require(value >= 0 && value <= INT_MAX, error);
    return static_cast<int>(value);
}

// An attribute that does not apply to the target is ignored.
void applyAttribute(const Attribute& attribute, gl::ImageRequest& request) {
    switch (attribute.name) {
        case EGL_IMAGE_PRESERVED: attribute.asBoolean(EGL_BAD_PARAMETER); break;  // Pixels always are.
        case EGL_GL_TEXTURE_LEVEL:
            if (request.source == ImageSource::Renderbuffer) break;
            request.level = checkedIndex(attribute.value, EGL_BAD_MATCH);
            break;
        case EGL_GL_TEXTURE_ZOFFSET:
            if (request.source != ImageSource::Texture3D) break;
            request.layer = checkedIndex(attribute.value, EGL_BAD_PARAMETER);
            break;
        default: fail(EGL_BAD_PARAMETER);
    }
}

EGLImage createImage(EGLDisplay display, EGLContext handle, EGLenum target, EGLClientBuffer buffer,
                     AttributeList attributes) {
    const auto session = sessionOf(display);
    const auto context = handle == EGL_NO_CONTEXT ? nullptr : session->contexts.get(handle);
    gl::ImageRequest request = requestFor(target);
    require(context != nullptr, EGL_BAD_CONTEXT);
    request.name = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(buffer));
    require(request.name == reinterpret_cast<uintptr_t>(buffer), EGL_BAD_PARAMETER);
    for (const Attribute attribute : attributes) applyAttribute(attribute, request);

    std::shared_ptr<gl::SharedImage> image;
    const gl::ImageError error = gl::exportImage(*context->gl, request, image);
    require(error != gl::ImageError::BadObject, EGL_BAD_PARAMETER);
    require(error != gl::ImageError::BadLevel, EGL_BAD_MATCH);
    require(error != gl::ImageError::AlreadySibling, EGL_BAD_ACCESS);
    // Other contexts then see all that was put into the source before it became an image.
    if (currentGlContext() == context->gl.get()) gl::queueOf(*context->gl).flush();
    return session->images.add(image);
}

}  // namespace

EGLImage eglCreateImage(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                        const EGLAttrib* attributes) {
    return createImage(display, context, target, buffer, attributes);
}

EGLImage eglCreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                           const EGLint* attributes) {
    return createImage(display, context, target, buffer, attributes);
}

EGLBoolean eglDestroyImage(EGLDisplay display, EGLImage image) {
    sessionOf(display)->images.remove(image);
    return EGL_TRUE;
}

}  // namespace tessera::egl::api
