#include "gl/embedding.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <new>

#include "gl/context.h"
#include "gl/inspect/inspector.h"
#include "gl/inspect/process_state.h"

namespace tessera::gl {
namespace {

// Leaving a context or a frame must not fail, so a lack of memory becomes the context's GL error.
void letGoOfTarget(Context& context, bool flush) {
    try {
        if (flush) context.renderer.queue().flush();
        context.renderer.dropTarget();
    } catch (const std::bad_alloc&) {
        if (context.error == GL_NO_ERROR) context.error = GL_OUT_OF_MEMORY;
    }
}

void fitViewportTo(Drawable& drawable, FixedState& state) {
    const raster::ImageRef color = drawable.acquireBuffers().color;
    if (!color) return;
    // A context that was first current without a surface keeps what the program has set since.
    for (Box* box : {&state.viewport, &state.scissor}) {
        if (box->width == 0 && box->height == 0) *box = {0, 0, color->width(), color->height()};
    }
}

TextureTarget targetOf(ImageSource source) {
    switch (source) {
        case ImageSource::CubeFace: return TextureTarget::Cube;
        case ImageSource::Texture3D: return TextureTarget::Volume;
        default: return TextureTarget::Flat;
    }
}

ImageError exportSlice(ImageOwner& owner, LevelIndex index, int slice, std::shared_ptr<SharedImage>& result) {
    if (static_cast<size_t>(slice) >= owner.level(index).slices.size()) return ImageError::BadObject;
    result = owner.exportSlice(index, slice);
    return result ? ImageError::None : ImageError::AlreadySibling;
}

ImageError exportTexture(Texture& texture, const ImageRequest& request,
                         std::shared_ptr<SharedImage>& result) {
    const int face = request.source == ImageSource::CubeFace ? request.layer : 0;
    const int slice = request.source == ImageSource::Texture3D ? request.layer : 0;
    if (face < 0 || face >= texture.faces() || !texture.isComplete(1)) return ImageError::BadObject;
    if (request.level < 0 || request.level >= texture.chainLength()) return ImageError::BadLevel;

    // EGL_KHR_gl_image lets an incomplete texture through only if it has nothing but level 0.
    const LevelIndex index{request.level, face};
    const bool onlyBase = request.level == 0 && !texture.hasLevelsAbove(0);
    if (!onlyBase && !texture.sampled()) return ImageError::BadObject;
    if (!texture.level(index).format) return ImageError::BadLevel;
    return exportSlice(texture, index, slice, result);
}

// Drawing to a bound pbuffer is undefined, so a copy serves as well as the image itself.
raster::ImageRef withoutAlpha(raster::Queue& queue, const raster::ImageRef& image) {
    const InternalFormat& format = formatOf(image->format());
    if (format.info().colorBits[3] == 0) return image;
    const raster::Format opaque = format.isSrgb() ? raster::Format::Srgb8 : raster::Format::Rgb8;
    auto copy = std::make_shared<raster::Image>(opaque, image->width(), image->height());
    queue.blit({image, image->bounds(), copy, copy->bounds()});
    return copy;
}

}  // namespace

class TexImageBinding {
public:
    TexImageBinding(const Context& context, const std::shared_ptr<Texture>& texture,
                    const raster::ImageRef& image)
        : group_(context.shared), texture_(texture), image_(image) {}
    TexImageBinding(const TexImageBinding&) = delete;
    TexImageBinding& operator=(const TexImageBinding&) = delete;

    ~TexImageBinding() {
        withBoundTexture([](Texture& texture) { texture.replaceLevels({}); });
    }

    // Runs `action` under the lock if the texture still has the image, and tells whether it did.
    template <typename Action>
    bool withBoundTexture(Action action) const {
        const std::shared_ptr<ShareGroup> group = group_.lock();
        if (!group) return false;
        const std::lock_guard lock(group->mutex);
        const std::shared_ptr<Texture> texture = texture_.lock();
        if (!texture || !texture->level().borrowed || texture->level().slices.front() != image_.lock())
            return false;
        action(*texture);
        return true;
    }

private:
    std::weak_ptr<ShareGroup> group_;
    std::weak_ptr<Texture> texture_;
    std::weak_ptr<raster::Image> image_;
};

std::shared_ptr<Context> createContext(const ContextOptions& options, Context* shareWith) {
    return std::make_shared<Context>(options, shareWith ? shareWith->shared : std::make_shared<ShareGroup>());
}

void makeCurrent(Context* context, Drawable* draw, Drawable* read) {
    if (context && draw && !context->hasHadDrawable) {
        fitViewportTo(*draw, context->fixed);
        context->renderer.fixedStateChanged();
        context->hasHadDrawable = true;
    }
    if (currentContext) {
        letGoOfTarget(*currentContext, true);
        currentContext->framebuffers.setDrawables(nullptr, nullptr);
    }
    currentContext = context;
    if (context) context->framebuffers.setDrawables(draw, read);
}

raster::Queue& queueOf(Context& context) { return context.renderer.queue(); }

void beforeSwap(Context& context, Drawable& drawable) {
    if (context.inspector) context.inspector->atSwap(drawable.acquireBuffers());
}

void expectSwaps() { inspect::processHasWindow = true; }

void drawableChanged(Context& context) {
    letGoOfTarget(context, false);
    context.framebuffers.releaseDrawableBuffers();
}

ImageError exportImage(Context& context, const ImageRequest& request, std::shared_ptr<SharedImage>& result) {
    const auto lock = context.lockShared();
    if (request.source == ImageSource::Renderbuffer) {
        Renderbuffer* renderbuffer = context.shared->renderbuffers.find(request.name).get();
        if (!renderbuffer || renderbuffer->samples != 0) return ImageError::BadObject;
        return exportSlice(*renderbuffer, {}, 0, result);
    }
    Texture* texture = context.shared->textures.find(request.name).get();
    if (!texture || texture->target() != targetOf(request.source)) return ImageError::BadObject;
    return exportTexture(*texture, request, result);
}

std::shared_ptr<TexImageBinding> bindTexImage(Context& context, const raster::ImageRef& image,
                                              bool withAlpha) {
    const raster::ImageRef bound = withAlpha ? image : withoutAlpha(queueOf(context), image);
    const std::shared_ptr<Texture>& texture = context.textures.bound(TextureTarget::Flat);
    std::vector<Level> levels{Level::borrow(bound)};
    auto binding = std::make_shared<TexImageBinding>(context, texture, bound);

    const auto lock = context.lockShared();
    if (texture->isImmutable()) return nullptr;
    texture->replaceLevels(std::move(levels));
    return binding;
}

bool isStillBound(const TexImageBinding& binding) {
    return binding.withBoundTexture([](const Texture&) {});
}

Function findFunction(const char* name) {
#define TESSERA_NAME(Result, name, ...) #name,
#define TESSERA_ADDRESS(Result, name, implementation, ...) reinterpret_cast<Function>(&api::implementation),
    static constexpr const char* kNames[] = {TESSERA_GL_FUNCTIONS(TESSERA_NAME, TESSERA_NAME, TESSERA_NAME)};
    static const Function kAddresses[] = {
        TESSERA_GL_FUNCTIONS(TESSERA_ADDRESS, TESSERA_ADDRESS, TESSERA_ADDRESS)};
#undef TESSERA_NAME
#undef TESSERA_ADDRESS

    const auto precedes = [](const char* a, const char* b) { return std::strcmp(a, b) < 0; };
    const auto* found = std::lower_bound(std::begin(kNames), std::end(kNames), name, precedes);
    if (found == std::end(kNames) || precedes(name, *found)) return nullptr;
    return kAddresses[found - std::begin(kNames)];
}

}  // namespace tessera::gl
