// From texture coordinates to texel numbers.
#pragma once

#include "raster/texture/texture.h"
#include "shader_vm/memory.h"

namespace tessera::raster {

// The two texels that a linear filter blends along one axis.
struct TexelSpan {
    vm::I32 first;
    vm::I32 second;
    vm::I32 position;  // Its fraction is the second texel's share.
};

// The same along two axes, with the texels as points of a Grid.
struct TexelSquare {
    vm::I32 first;
    vm::I32 second;
    std::array<vm::I32, 2> positions;
};

// One axis of a mip level. The texels that it returns exist, whatever the coordinate.
class Axis {
public:
    // `level` does not exist for level 0, whose sizes are the same in every lane.
    Axis(const SamplerKey& key, vm::Address descriptor, int axis, vm::I32 level);

    vm::I32 nearest(vm::F32 coordinate) const;
    TexelSpan linear(vm::F32 coordinate) const;
    static TexelSquare bilinear(const Axis& x, vm::F32 s, const Axis& y, vm::F32 t);

    // The size in level 0.
    static vm::F32 baseSize(vm::Address descriptor, int axis);

private:
    bool repeatsByMasking() const { return wrap_ == Wrap::Repeat && powerOfTwo_; }
    // Takes whole periods out of a repeating or mirrored coordinate.
    vm::F32 fold(vm::F32 coordinate) const;

    Wrap wrap_;
    bool powerOfTwo_;
    vm::I32 last_;
    vm::I32 lastAsY_;  // last_ << 16, but its low half is garbage.
    // The level's size is texels_ * shrink_. In that order, the first product serves every level.
    vm::F32 texels_;
    vm::F32 subtexels_;
    vm::F32 shrink_ = 1.f;
};

}  // namespace tessera::raster
