#include "raster/tile/attachment.h"

#include <cstring>

#include "base/process_cache.h"
#include "raster/pipeline/lazy_kernel.h"
#include "raster/pipeline/variant_cache.h"
#include "raster/tile/coverage.h"
#include "raster/tile/swizzle.h"

namespace tessera::raster {
namespace {

using vm::I32;

// Arguments: Fragments, the plane, the word to write, the bits of it to write, the first coverage of the
// sample.
struct MaskedFill {
    LazyKernel kernel{[] {
        const vm::Address item = vm::argument(0, sizeof(Fragments));
        const vm::Address block =
            vm::argument(1) + loadScalar(item + offsetof(Fragments, offset), sizeof(uint32_t));
        const I32 bits = vm::splat<I32>(vm::argument(3));
        store(block, (vm::splat<I32>(vm::argument(2)) & bits) | andNot(vm::reload<I32>(block), bits),
              loadMask(vm::argument(4, sizeof(Fragments))));
    }};
};

// Argument: the attachment's first plane. Leaves the average in the first sample.
struct Resolve {
    explicit Resolve(Format format) : key(format), kernel([format] { emit(format); }) {}

    static void emit(Format format) {
        const auto at = [](int plane, int sample) {
            return vm::argument(0, kBlockBytes) + slotOffset(plane, kMultisampleCount, sample);
        };
        std::array<Texel, kMultisampleCount> samples;
        for (int sample = 0; sample < kMultisampleCount; sample++)
            for (int plane = 0; plane < infoOf(format).planes; plane++)
                samples[sample][plane] = vm::reload<I32>(at(plane, sample));
        const Texel average = emitResolve(format, samples);
        for (int plane = 0; plane < infoOf(format).planes; plane++) store(at(plane, 0), average[plane]);
    }

    Format key;
    LazyKernel kernel;
};

int slotOf(int attachment) {
    if (attachment < kDepthAttachment) return colorSlot(attachment);
    return attachment == kDepthAttachment ? kDepthSlot : kStencilSlot;
}

int planesOf(const Target& target, int attachment) {
    return attachment < kDepthAttachment ? infoOf(target.colors[attachment]->format()).planes : 1;
}

}  // namespace

const ImageRef& imageOf(const Target& target, int attachment) {
    if (attachment < kDepthAttachment) return target.colors[attachment];
    return attachment == kDepthAttachment ? target.depth : target.stencil;
}

TileAttachment::TileAttachment(const Target& target, int attachment, TileMemory& memory)
    : image_(*imageOf(target, attachment)),
      memory_(memory),
      isColor_(attachment < kDepthAttachment),
      firstPlane_(attachment == kStencilAttachment ? infoOf(image_.format()).planes - 1 : 0),
      planes_(planesOf(target, attachment)),
      slot_(slotOf(attachment)),
      samples_(target.samples) {}

int TileAttachment::planesEnd(const Target& target, int attachment) {
    return slotOffset(slotOf(attachment) + planesOf(target, attachment), target.samples);
}

void TileAttachment::begin(int column, int row) {
    column_ = column;
    row_ = row;
    area_ = tileRect(column, row).intersect(image_.bounds());
    place_ = Place::Image;
    changed_ = false;
}

void TileAttachment::bringIn() {
    const Image::TileState& tile = image_.tileState(column_, row_);
    for (int plane = 0; plane < planes_; plane++) {
        const int source = firstPlane_ + plane;
        for (int sample = 0; sample < samples_; sample++) {
            std::byte* to = cached(plane, sample);
            if (place_ == Place::ClearWords)
                fillTile(to, clearWords_[plane]);
            else if ((tile.cleared >> source & 1) != 0)
                fillTile(to, tile.clearWords[source]);
            else if (samples_ > 1 && (tile.multisampled >> source & 1) != 0)
                std::memcpy(to, image_.samples(source, column_, row_, sample), kTileBytes);
            else
                loadTile(tileRows(image_, source, area_), to);
        }
    }
    place_ = Place::Cache;
}

bool TileAttachment::isErasedBy(const Rect& area, const ClearOp::Fill& fill) const {
    return area.contains(area_) && std::all_of(fill.bits.begin(), fill.bits.begin() + planes_,
                                               [](uint32_t bits) { return bits == ~0U; });
}

void TileAttachment::clear(const Rect& area, const ClearOp::Fill& fill) {
    changed_ = true;
    if (isErasedBy(area, fill)) {
        place_ = Place::ClearWords;
        clearWords_ = fill.words;
        return;
    }
    load();
    const Rect box = area.intersect(area_).moved(-area_.left, -area_.bottom);
    const auto narrow = [](int side) { return static_cast<uint8_t>(side); };
    const int count = coverBox({narrow(box.left), narrow(box.bottom), narrow(box.right), narrow(box.top)},
                               memory_.fragments.data());
    this->fill({memory_.fragments.data(), static_cast<size_t>(count)}, fill);
}

void TileAttachment::fill(std::span<const Fragments> fragments, const ClearOp::Fill& fill) {
    for (int plane = 0; plane < planes_; plane++) {
        for (int sample = 0; sample < samples_; sample++) {
            const auto* coverage = reinterpret_cast<const uint16_t*>(fragments.data()) + sample;
            processCache<MaskedFill>().kernel->run(
                {fragments.data(), cached(plane, sample), &fill.words[plane], &fill.bits[plane], coverage},
                fragments.size());
        }
    }
}

void TileAttachment::end(Keep keep) {
    if (!changed_ || keep == Keep::Nothing) return;
    Image::TileState& tile = image_.tileState(column_, row_);
    tile.multisampled &= ~planeSet();
    if (place_ == Place::ClearWords) {
        tile.cleared |= planeSet();
        std::copy_n(clearWords_.begin(), planes_, tile.clearWords.begin() + firstPlane_);
        if (!image_.mayHaveClears()) image_.mayHaveClears() = true;
        return;
    }
    if (samples_ > 1 && keep == Keep::Samples) {
        tile.multisampled |= planeSet();
        for (int plane = 0; plane < planes_; plane++)
            for (int sample = 0; sample < samples_; sample++)
                std::memcpy(image_.samples(firstPlane_ + plane, column_, row_, sample), cached(plane, sample),
                            kTileBytes);
    }
    // Depth and stencil resolve to their first sample.
    if (samples_ > 1 && isColor_) resolve();
    for (int plane = 0; plane < planes_; plane++)
        storeTile(cached(plane, 0), tileRows(image_, firstPlane_ + plane, area_));
    tile.cleared &= ~planeSet();
}

void TileAttachment::resolve() {
    processCache<VariantCache<Format, Resolve>>()
        .get(image_.format())
        ->kernel->run({cached(0, 0)}, kBlocksPerTile);
}

}  // namespace tessera::raster
