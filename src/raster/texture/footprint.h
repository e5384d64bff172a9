// Where a lookup falls on a texture, and how much of it a pixel covers.
#pragma once

#include <array>
#include <span>

#include "raster/texture/texture.h"
#include "shader_vm/memory.h"

namespace tessera::raster {

// Coordinates or their differences. The third exists only for volumes, and for a cube's directions.
using Coordinates = std::array<vm::F32, 3>;

// A row of samples across an elongated footprint.
struct AnisotropicProbes {
    vm::F32 count;     // A whole number from 1 to kMaxAnisotropy.
    Coordinates span;  // The footprint's longer axis.
    vm::I32 lod;
};

// Levels of detail are in fixed point, unclamped but far from overflow. Implicit ones are those of the quad.
class Footprint {
public:
    // `arguments` start at the coordinates.
    Footprint(const shader::TextureCall& call, vm::Address descriptor, std::span<const vm::Id> arguments);

    // Within the face, for a cube.
    const Coordinates& centre() const { return centre_; }
    vm::I32 face() const { return face_; }
    vm::F32 referenceDepth() const { return referenceDepth_; }

    // Unless `needsFraction`, the result need only compare correctly with multiples of one half.
    vm::I32 lod(bool needsFraction) const;
    // Not for an explicit level of detail.
    AnisotropicProbes probes() const;

private:
    void projectOntoCube();
    // The change in centre() for a small change in the lookup's coordinates.
    Coordinates project(const Coordinates& change) const;
    vm::F32 squaredTexels(const Coordinates& projected) const;
    Coordinates changeAcrossQuad() const;
    Coordinates gradient(int direction) const;
    vm::I32 lodFor(vm::F32 squaredLength, bool needsFraction) const;

    shader::TextureCall call_;
    vm::Address descriptor_;
    int coordinateCount_;
    Coordinates given_;
    std::span<const vm::Id> lodArguments_;
    vm::F32 referenceDepth_;
    Coordinates centre_;
    vm::I32 face_ = 0;

    // Of a cube: the major axis, and the signed factors from the other two axes to the face's coordinates.
    vm::Mask xIsMajor_;
    vm::Mask yIsMajor_;
    vm::F32 halfOverMajor_;
    std::array<vm::F32, 2> faceScale_;
};

}  // namespace tessera::raster
