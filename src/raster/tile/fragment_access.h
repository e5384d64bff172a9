// How a kernel reaches the fragments of one item: their coverage, position, primitive and pixels.
#pragma once

#include "raster/pipeline/draw.h"
#include "raster/tile/flatness.h"
#include "raster/tile/tile_memory.h"
#include "shader_vm/kernel.h"

namespace tessera::raster {

// The same fragment code is emitted in two forms, which give the same bits.
enum class Form : uint8_t {
    Blocks,  // An item is one Fragments. Cheapest where primitives fill most of their blocks.
    Quads,   // An item is four Quads of any primitives, so that small ones share a vector. One sample only.
};

class FragmentAccess {
public:
    FragmentAccess(Form form, int samples, Flatness flatness = {});

    // `uniform` is what draw() points at.
    static vm::Arguments arguments(const void* uniform, TileMemory& memory, const void* items);
    static vm::Address draw();

    int samples() const { return samples_; }
    vm::Mask coverage(int sample) const;
    void setCoverage(int sample, vm::Mask lanes) const;

    vm::I32 read(int slot, int sample) const;
    void write(int slot, int sample, vm::I32 words, vm::Mask lanes) const;

    // The pixel's centre, in the window.
    vm::F32 windowPosition(int axis) const;
    vm::Mask front() const;
    vm::F32 centreDepth() const;
    vm::F32 depth(int sample) const;
    vm::F32 inverseW() const;
    // Of the second or the third vertex. For a point, its coordinates from its centre.
    vm::F32 screenWeight(int vertex) const;
    vm::F32 varying(int word, PrimitiveKind kind) const;

private:
    // `place` gives an offset into TileMemory from a Quad's or a Fragments' fields.
    template <typename Place>
    vm::QuadAddress locate(size_t offset, Place place) const;
    vm::QuadAddress pixels(int slot, int sample) const;
    vm::F32 centre(int axis) const;
    vm::F32 field(size_t offset) const;
    vm::F32 fieldOfFirstItem(size_t offset) const;
    vm::F32 plane(size_t gradient, vm::F32 atOrigin) const;
    vm::F32 perspective() const;

    Form form_;
    int samples_;
    Flatness flatness_;
    // One for each quad; in the Blocks form, only the first.
    std::array<vm::Scalar, 4> offsets_;
    std::array<vm::Scalar, 4> primitives_;
};

}  // namespace tessera::raster
