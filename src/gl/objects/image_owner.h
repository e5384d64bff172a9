// What textures and renderbuffers have in common: images that a framebuffer or an EGLImage can refer to.
#pragma once

#include <vector>

#include "gl/embedding.h"
#include "gl/formats.h"
#include "gl/objects/name_table.h"
#include "raster/image.h"

namespace tessera::gl {

struct Extent {
    int width = 0;
    int height = 0;
    int depth = 1;

    bool empty() const { return width == 0 || height == 0 || depth == 0; }
    Extent atLevel(int level) const;
    // How many mip levels there are down to one texel.
    int levelCount() const;

    bool operator==(const Extent&) const = default;
};

// One mip level of one face. Specifying it again replaces its images, which leaves the old ones to the
// draws and the EGLImage siblings that still use them.
struct Level {
    const InternalFormat* format = nullptr;  // Null until it is specified.
    Extent extent;
    std::vector<raster::ImageRef> slices;  // One for each unit of depth; none if the extent is empty.

    bool borrowed = false;                             // From an EGLImage or a pbuffer.
    std::vector<std::weak_ptr<SharedImage>> exported;  // Empty, or for each slice its EGLImage.

    static Level allocate(const InternalFormat& format, Extent extent);
    static Level borrow(const raster::ImageRef& image);

    // With images of its own, which hold the same pixels.
    Level copy(raster::Queue& queue) const;

    bool matches(const InternalFormat& otherFormat, Extent otherExtent) const;
};

struct LevelIndex {
    int level = 0;
    int face = 0;

    bool operator==(const LevelIndex&) const = default;
};

class ImageOwner : public Object {
public:
    ImageOwner(GLuint objectName, int faces) : Object(objectName), faces_(faces) {}

    int faces() const { return faces_; }
    // Changes whenever a level is specified, so that whatever was derived from the levels can tell.
    uint64_t revision() const { return revision_; }

    // Any level may be asked for.
    const Level& level(LevelIndex index = {}) const;
    bool hasLevelsAbove(int level) const;

    void setLevel(LevelIndex index, Level level);
    // `levels` goes face by face within each mip level.
    void replaceLevels(std::vector<Level> levels);

    // Null if that slice is already a sibling of an EGLImage, or belongs to a pbuffer.
    std::shared_ptr<SharedImage> exportSlice(LevelIndex index, int slice);

private:
    size_t positionOf(LevelIndex index) const {
        return static_cast<size_t>(index.level) * faces_ + index.face;
    }

    int faces_;
    uint64_t revision_ = 1;
    std::vector<Level> levels_;
    const Level unspecified_{};
};

struct Renderbuffer : ImageOwner {
    explicit Renderbuffer(GLuint renderbufferName) : ImageOwner(renderbufferName, 1) {}

    int samples = 0;
};

}  // namespace tessera::gl
