// Machine code for GatherGrid and GatherGrid2x2, which avoids the hardware's slow gathers.
//
// A fetch takes the first of these ways that its coordinates allow:
//   window    AVX-512: all lanes lie in one 8x8 window of one grid. Load its rows and permute them.
//   adjacent  AVX2, which has no permute across two registers: as below, but x1 is x0 + 1 in every lane.
//   quads     Each quad names one grid, and x0 and x1 are at most one apart: one load for each lane and row.
//   lanes     Anything else, such as the seam of a repeating texture: a scalar loop that all fetches share.
#pragma once

#include <deque>

#include "shader_vm/jit/x86/assembler.h"
#include "shader_vm/jit/x86/grid_fetch.h"

namespace tessera::vm::jit::x86 {

class GridEncoder {
public:
    static constexpr size_t kMaxBytesPerFetch = 3072;
    static constexpr size_t kMaxSharedBytes = 1024;

    explicit GridEncoder(Assembler& assembler) : as_(assembler) {}

    // Must precede any fetch, outside the path of execution, at a multiple of 64.
    void emitConstants();
    void emitFetch(GridFetch shape, std::span<const Operand> operands);
    // The less likely ways of all fetches so far.
    void emitOutOfLine();

private:
    enum Constant : uint8_t { kCorners, kWindowSize, kRowStride, kPairWidth, kWords };
    enum Word : uint8_t { kOutsideWindow, kUpperRows, kColumnBits, kLowHalf, kOutsidePair, kOne };

    struct Fetch {
        GridFetch shape;
        std::array<Vector, 4> results;
        std::array<Vector, GridFetch::kVectorTemporaries> temporaries;
        std::array<Xbyak::Reg64, GridFetch::kGeneralTemporaries> generals;
        std::array<Xbyak::Opmask, 2> masks;
        Xbyak::RegExp grids;
        Vector near;  // The point (x0, y0).
        Vector far;   // The point (x1, y1).
        Vector numbers;
        Xbyak::Label byQuads, byLanes, done;
    };

    Xbyak::Address constantVector(Constant which) const;
    Xbyak::Address constantWord(Word which) const;
    Xbyak::Address stash(int vector, int byte = 0) const;

    void fetchWindow(Fetch& fetch);
    Xbyak::RegExp findWindow(Fetch& fetch);
    void loadWindowRows(const Fetch& fetch, int firstRow);
    void fetchAdjacent(Fetch& fetch);
    void fetchByQuads(Fetch& fetch);
    void describeQuads(Fetch& fetch, const Vector& pitch, const Vector& size, bool wantsSize);
    void stashOffsets(const Fetch& fetch, const Vector& x, const Vector& pitch);
    Xbyak::Address laneAddress(const Fetch& fetch, int offsets, int lane);
    void loadWords(const Fetch& fetch);
    void loadPairs(const Fetch& fetch, int row, const Vector& left, const Vector& right);
    void fetchByLanes(Fetch& fetch);
    void emitLaneLoop();

    Assembler& as_;
    const uint8_t* constants_ = nullptr;
    std::deque<Fetch> fetches_;
    Xbyak::Label laneLoop_;
};

}  // namespace tessera::vm::jit::x86
