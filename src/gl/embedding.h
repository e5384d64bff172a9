// All that the window-system layer needs from GL.
#pragma once

#include <cstdint>
#include <memory>

#include "raster/queue.h"

namespace tessera::gl {

// The buffers of a window or a pbuffer.
struct DrawableBuffers {
    raster::ImageRef color;         // Null if the drawable has no pixels.
    raster::ImageRef depthStencil;  // Null, or a format with depth, stencil or both.
    int samples = 1;
};

// What framebuffer 0 draws to or reads from.
class Drawable {
public:
    virtual ~Drawable() = default;

    // Called on the context's thread before the first use after makeCurrent() or drawableChanged().
    // This is the moment to follow a resize or to wait for a free buffer. May throw std::bad_alloc.
    virtual DrawableBuffers acquireBuffers() = 0;
};

// What an EGLImage holds: the pixels that its siblings share.
struct SharedImage {
    raster::ImageRef image;
};

enum class ImageSource : uint8_t { Texture2D, CubeFace, Texture3D, Renderbuffer };

struct ImageRequest {
    ImageSource source = ImageSource::Texture2D;
    uint32_t name = 0;
    int level = 0;
    int layer = 0;  // The cube face or the slice.
};

enum class ImageError : uint8_t { None, BadObject, BadLevel, AlreadySibling };

// How GL resolves the EGL handles that a program passes to it.
class ImageDirectory {
public:
    virtual ~ImageDirectory() = default;
    // Null for a handle that is not a live EGLImage.
    virtual std::shared_ptr<SharedImage> findImage(void* handle) = 0;
};

struct ContextOptions {
    bool debug = false;
    bool robustAccess = false;
    bool loseContextOnReset = false;
    ImageDirectory* images = nullptr;  // Outlives the context.
};

class Context;

// `shareWith` may be null, and may be current on another thread. Throws std::bad_alloc.
std::shared_ptr<Context> createContext(const ContextOptions& options, Context* shareWith);

// Flushes this thread's context, then replaces it. Any argument may be null. The caller keeps all three
// alive while they are current, and sees to it that a context is current on one thread only.
// A context's first drawable has its buffers acquired here, to size the viewport; if that throws, nothing
// changes.
void makeCurrent(Context* context, Drawable* draw, Drawable* read);

// The rest is for the thread on which the context is current, unless it says otherwise.

raster::Queue& queueOf(Context& context);

// For `tessera run`, which counts frames: the context is about to show `drawable`. It may end the process.
void beforeSwap(Context& context, Drawable& drawable);
// For any thread. A program that makes a window will probably swap.
void expectSwaps();

// The context lets go of its drawables' buffers and acquires them again when it next needs them.
void drawableChanged(Context& context);

// For any thread. Makes a texture level or a renderbuffer the source of a new EGLImage.
ImageError exportImage(Context& context, const ImageRequest& request, std::shared_ptr<SharedImage>& result);

// Keeps a pbuffer's image in a texture. Any thread may drop it, or ask about it.
class TexImageBinding;

// Makes `image` level 0 of the bound 2D texture, without its alpha unless `withAlpha`. Null if that texture
// is immutable.
std::shared_ptr<TexImageBinding> bindTexImage(Context& context, const raster::ImageRef& image,
                                              bool withAlpha);

// False once the texture has been deleted or respecified.
bool isStillBound(const TexImageBinding& binding);

using Function = void (*)();
// Any core or extension function by name, or null. For any thread.
Function findFunction(const char* name);

}  // namespace tessera::gl
