// Machine code for GatherGrid and GatherGrid2x2, which avoids the hardware's slow gathers.
//
// A fetch takes the first of these ways that its coordinates allow:
//   window    AVX-512: all lanes lie in one 8x8 window of one grid. Load its rows and permute them.
//   pairs     Each quad names one grid, and x1 is x0 + 1 in every lane: one load for each lane and row.
//   words     Each quad names one grid, as at an edge or a seam: one load for each word.
//   lanes     Anything else: a scalar loop.
#pragma once

#include <deque>

#include "shader_vm/jit/x86/assembler.h"
#include "shader_vm/jit/x86/grid_fetch.h"

namespace tessera::vm::jit::x86 {

class GridEncoder {
public:
    static constexpr size_t kMaxBytesPerFetch = 3072;
    static constexpr size_t kMaxSharedBytes = 3072;

    explicit GridEncoder(Assembler& assembler) : as_(assembler) {}

    // Must precede any fetch, outside the path of execution, at a multiple of 64.
    void emitConstants();
    void emitFetch(GridFetch shape, std::span<const Operand> operands);
    // The less likely ways of all fetches so far.
    void emitOutOfLine();

private:
    enum Constant : uint8_t { kCorners, kWindowSize, kRowStride, kWords };
    enum Word : uint8_t { kOutsideWindow, kUpperRows, kColumnBits, kLowHalf, kOne };

    struct Fetch {
        GridFetch shape;
        std::array<Vector, 4> results;
        std::array<Vector, 4> temporaries;
        std::array<Xbyak::Reg64, 3> generals;
        std::array<Xbyak::Opmask, 2> masks;
        Xbyak::RegExp grids;
        Vector near;  // The point (x0, y0).
        Vector far;   // The point (x1, y1).
        Vector numbers;
        Xbyak::Label byQuads, byWords, byLanes, done;
    };

    Xbyak::Address constantVector(Constant which) const;
    Xbyak::Address constantWord(Word which) const;
    Xbyak::Address stash(int vector, int byte = 0) const;

    void fetchWindow(Fetch& fetch);
    Xbyak::RegExp findWindow(Fetch& fetch);
    void loadWindowRows(const Fetch& fetch, int firstRow);
    void fetchByQuads(Fetch& fetch);
    void describeQuads(Fetch& fetch);
    void stashOffsets(const Fetch& fetch, int corner, const Vector& points);
    Xbyak::Address laneAddress(const Fetch& fetch, int corner, int lane, int byte = 0);
    void loadWords(const Fetch& fetch, int corner, const Vector& result);
    void loadPairs(const Fetch& fetch, int row);
    void fetchByWords(Fetch& fetch);
    void fetchByLanes(Fetch& fetch);
    void callShared(Fetch& fetch, const Xbyak::Label& function);
    void emitWordLoads();
    void emitLaneLoop();

    Assembler& as_;
    const uint8_t* constants_ = nullptr;
    std::deque<Fetch> fetches_;
    Xbyak::Label wordLoads_;
    Xbyak::Label laneLoop_;
};

}  // namespace tessera::vm::jit::x86
