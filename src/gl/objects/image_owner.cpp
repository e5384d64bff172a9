#include "gl/objects/image_owner.h"

#include <algorithm>
#include <bit>
#include <new>

namespace tessera::gl {
namespace {

// Slices are allocated one by one, so the system would not refuse a volume that is far beyond its memory.
constexpr int64_t kMaxLevelBytes = int64_t{1} << 31;

}  // namespace

Extent Extent::atLevel(int level) const {
    return {std::max(width >> level, 1), std::max(height >> level, 1), std::max(depth >> level, 1)};
}

int Extent::levelCount() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({width, height, depth}))));
}

Level Level::allocate(const InternalFormat& format, Extent extent) {
    Level level{&format, extent};
    if (extent.empty()) return level;

    const int64_t texels = int64_t{extent.width} * extent.height * extent.depth;
    if (texels * format.info().planes * int64_t{sizeof(uint32_t)} > kMaxLevelBytes) throw std::bad_alloc();
    level.slices.resize(extent.depth);
    for (raster::ImageRef& slice : level.slices) {
        slice = std::make_shared<raster::Image>(format.storage, extent.width, extent.height);
    }
    return level;
}

Level Level::borrow(const raster::ImageRef& image) {
    return {&formatOf(image->format()), {image->width(), image->height()}, {image}, true};
}

Level Level::copy(raster::Queue& queue) const {
    using Aspect = raster::Blit::Aspect;
    Level result = allocate(*format, extent);
    const auto copyAspect = [&](Aspect aspect) {
        for (size_t slice = 0; slice < slices.size(); ++slice) {
            const raster::Rect whole = slices[slice]->bounds();
            queue.blit(
                {slices[slice], whole, result.slices[slice], whole, whole, raster::Filter::Nearest, aspect});
        }
    };
    if (format->isColor()) copyAspect(Aspect::Colors);
    if (format->info().depthBits) copyAspect(Aspect::Depth);
    if (format->info().stencilBits) copyAspect(Aspect::Stencil);
    return result;
}

bool Level::matches(const InternalFormat& otherFormat, Extent otherExtent) const {
    return format && format->storage == otherFormat.storage &&
           format->compression == otherFormat.compression && extent == otherExtent;
}

const Level& ImageOwner::level(LevelIndex index) const {
    return positionOf(index) < levels_.size() ? levels_[positionOf(index)] : unspecified_;
}

bool ImageOwner::hasLevelsAbove(int level) const { return levels_.size() > positionOf({level + 1, 0}); }

void ImageOwner::setLevel(LevelIndex index, Level level) {
    if (positionOf(index) >= levels_.size()) levels_.resize(positionOf(index) + 1);
    levels_[positionOf(index)] = std::move(level);
    ++revision_;
}

void ImageOwner::replaceLevels(std::vector<Level> levels) {
    levels_ = std::move(levels);
    ++revision_;
}

std::shared_ptr<SharedImage> ImageOwner::exportSlice(LevelIndex index, int slice) {
    Level& source = levels_[positionOf(index)];
    source.exported.resize(source.slices.size());
    if (source.borrowed || !source.exported[slice].expired()) return nullptr;

    auto shared = std::make_shared<SharedImage>(SharedImage{source.slices[slice]});
    source.exported[slice] = shared;
    return shared;
}

}  // namespace tessera::gl
