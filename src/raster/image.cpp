#include "raster/image.h"

#include "raster/state.h"
#include "raster/tile/layout.h"
#include "raster/tile/swizzle.h"

namespace tessera::raster {
namespace {

constexpr size_t kSampleBytes = size_t{kMultisampleCount} * kTileBytes;

Image::PlaneSet planesOf(Format format) { return (1 << infoOf(format).planes) - 1; }

template <typename Visit>
void forEachTile(const Rect& area, Visit visit) {
    const Rect tiles = tilesTouching(area);
    for (int row = tiles.bottom; row < tiles.top; row++)
        for (int column = tiles.left; column < tiles.right; column++) visit(column, row);
}

}  // namespace

int Image::storedPitch(int width) {
    const auto pitch = static_cast<int>(roundUp(width, vm::Grid::kMinWidth));
    // At such a pitch, a tile's rows would all compete for the same few cache sets.
    return pitch % 128 == 0 ? pitch + vm::Grid::kMinWidth : pitch;
}

int Image::storedRows(int height) { return static_cast<int>(roundUp(height, vm::Grid::kMinHeight)); }

Image::Image(Format format, int width, int height) : Image(format, width, height, nullptr) {}

Image::Image(Format format, int width, int height, std::shared_ptr<uint32_t> topDownWords)
    : format_(format),
      width_(width),
      height_(height),
      pitch_(storedPitch(width)),
      tileColumns_(tilesFor(width)),
      planeWords_(ptrdiff_t{pitch_} * storedRows(height)),
      sharedWords_(std::move(topDownWords)),
      tiles_(static_cast<size_t>(tileColumns_) * tilesFor(height)),
      weight_(sharedWords_ ? 0 : planeWords_ * infoOf(format).planes * sizeof(uint32_t)) {
    if (sharedWords_) {
        origin_ = sharedWords_.get() + planeWords_ - pitch_;
        pitch_ = -pitch_;
        return;
    }
    ownWords_ = Block(planeWords_ * infoOf(format).planes * sizeof(uint32_t));
    origin_ = ownWords_.as<uint32_t>();
    for (TileState& tile : tiles_) tile.cleared = planesOf(format);
    mayHaveClears_ = true;
}

Image::~Image() = default;

vm::Grid Image::grid(int plane) const {
    static_assert(kMaxImageSize + vm::Grid::kMinWidth <= INT16_MAX);
    return {row(plane, 0), pitch_, storedPitch(width_), storedRows(height_)};
}

void Image::fillRows(int column, int row, PlaneSet planes) {
    TileState& tile = tileState(column, row);
    if ((tile.cleared & planes) == 0) return;
    const Rect area = tileRect(column, row).intersect(bounds());
    for (int plane = 0; plane < kMaxPlanes; plane++)
        if (tile.cleared & planes & 1 << plane)
            fillTileRows(tileRows(*this, plane, area), tile.clearWords[plane]);
    tile.cleared &= ~planes;
}

bool Image::hasClears() const {
    return std::any_of(tiles_.begin(), tiles_.end(), [](const TileState& tile) { return tile.cleared != 0; });
}

void Image::prepareRead(const Rect& area) {
    forEachTile(area, [&](int column, int row) { fillRows(column, row, kAllPlanes); });
}

void Image::prepareWrite(const Rect& area, PlaneSet planes) {
    forEachTile(area, [&](int column, int row) {
        if (!area.contains(tileRect(column, row).intersect(bounds()))) fillRows(column, row, planes);
    });
}

void Image::finishWrite(const Rect& area, PlaneSet planes) {
    forEachTile(area, [&](int column, int row) {
        tileState(column, row).cleared &= ~planes;
        tileState(column, row).multisampled &= ~planes;
    });
}

void Image::allocateSamples() { samples_.reserve(tiles_.size() * infoOf(format_).planes * kSampleBytes); }

std::byte* Image::samples(int plane, int column, int row, int sample) const {
    const size_t tile = plane * tiles_.size() + static_cast<size_t>(row) * tileColumns_ + column;
    return samples_.data() + tile * kSampleBytes + static_cast<size_t>(sample) * kTileBytes;
}

}  // namespace tessera::raster
