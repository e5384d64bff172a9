// Xbyak compiles only for x86.
#if defined(__x86_64__)

#include "shader_vm/jit/x86/grid_encoder.h"

#include <algorithm>
#include <cstddef>

#include "shader_vm/program.h"

namespace tessera::vm::jit::x86 {
namespace {

using namespace Xbyak::util;  // The registers' names.

constexpr auto kNear = Xbyak::CodeGenerator::T_NEAR;
// Work goes left to right in strips of 64 pixels, so a large image has time to arrive from this far on.
constexpr int kPrefetchBytes = 288;
constexpr int kWindow = 8;
static_assert(kWindow <= Grid::kMinWidth && kWindow <= Grid::kMinHeight);

// A Grid read as four words: the pointer's two, the two steps, and the size as a point.
constexpr int kStepsAt = offsetof(Grid, columnStep);
constexpr int kPitchAt = offsetof(Grid, pitch);
constexpr int kSizeAt = offsetof(Grid, readableWidth);
constexpr int kGridShift = 4;
static_assert(kStepsAt == 8 && kPitchAt == 10 && kSizeAt == 12 && sizeof(Grid) == 1 << kGridShift);

constexpr uint32_t point(int x, int y) { return static_cast<uint32_t>(x) | static_cast<uint32_t>(y) << 16; }

// What the stash holds during a fetch. Numbers and points are for the lane loop.
constexpr int kStashedNumbers = 0;
constexpr int kStashedNear = 1;
constexpr int kStashedFar = 2;
constexpr int kStashedGrids = 3;
constexpr int kStashedCorners = 4;  // For each, the lanes' offsets; a shared function leaves their words.
static_assert(kStashedCorners + 4 <= kStashVectors);

}  // namespace

void GridEncoder::emitConstants() {
    constants_ = as_.getCurr();
    for (int lane = 0; lane < kLanes; ++lane) as_.dd(lane % 4 * 5);  // Lanes 0, 5, 10 and 15.
    for (uint32_t word : {point(kWindow, kWindow), point(1, kWindow)}) {
        for (int lane = 0; lane < kLanes; ++lane) as_.dd(word);
    }
    // AVX2 cannot broadcast an operand, so each word fills one of its vectors.
    for (uint32_t word : {~point(kWindow - 1, kWindow - 1), point(4 * kWindow, 0), point(kWindow - 1, 0),
                          point(0xffff, 0), point(1, 0)}) {
        for (int lane = 0; lane < 8; ++lane) as_.dd(word);
    }
}

Xbyak::Address GridEncoder::constantVector(Constant which) const {
    return ptr[rip + (constants_ + 64 * which)];
}

Xbyak::Address GridEncoder::constantWord(Word which) const {
    return (as_.isWide() ? ptr_b : ptr)[rip + (constants_ + 64 * kWords + 32 * which)];
}

Xbyak::Address GridEncoder::stash(int vector, int byte) const {
    return ptr[as_.frame(stashOffset(vector) + byte)];
}

void GridEncoder::emitFetch(GridFetch shape, std::span<const Operand> operands) {
    Fetch& fetch = fetches_.emplace_back();
    auto next = operands.begin();
    fetch.shape = shape;
    for (int i = 0; i < shape.results(); ++i) fetch.results[i] = as_.vector(next++->reg);
    for (int i = 0; i < shape.vectorTemporaries(); ++i) fetch.temporaries[i] = as_.vector(next++->reg);
    for (int i = 0; i < shape.generalTemporaries(); ++i) fetch.generals[i] = Assembler::general(next++->reg);
    for (int i = 0; i < shape.maskTemporaries(); ++i) fetch.masks[i] = Assembler::mask(next++->reg);
    fetch.grids = as_.placeOf(*next++);
    fetch.near = as_.vector(next++->reg);
    fetch.far = shape.is2x2 ? as_.vector(next++->reg) : fetch.near;
    if (shape.hasGridNumbers) fetch.numbers = as_.vector(next->reg);

    if (shape.triesWindow) {
        fetchWindow(fetch);
    } else {
        fetchByQuads(fetch);
    }
    as_.L(fetch.done);
}

void GridEncoder::emitOutOfLine() {
    const auto any = [&](bool GridFetch::*trait) {
        return std::any_of(fetches_.begin(), fetches_.end(),
                           [&](const Fetch& fetch) { return fetch.shape.*trait; });
    };
    if (any(&GridFetch::is2x2)) emitWordLoads();
    if (any(&GridFetch::hasGridNumbers)) emitLaneLoop();
    for (Fetch& fetch : fetches_) {
        if (fetch.shape.triesWindow) {
            as_.L(fetch.byQuads);
            fetchByQuads(fetch);
            as_.jmp(fetch.done, kNear);
        }
        if (fetch.shape.is2x2) fetchByWords(fetch);
        if (fetch.shape.hasGridNumbers) fetchByLanes(fetch);
    }
}

// Leaves the window's origin in the first temporary, and the points relative to it in the first and last
// results. Goes on to the next way if any lane is outside. Returns where the Grid is.
Xbyak::RegExp GridEncoder::findWindow(Fetch& fetch) {
    const auto& [origin, other, limit, unused] = fetch.temporaries;
    const auto& [outside, otherGrid] = fetch.masks;
    Xbyak::RegExp grid = fetch.grids;
    if (fetch.shape.hasGridNumbers) {
        const Xbyak::Reg64& number = fetch.generals[2];
        as_.vmovd(number.cvt32(), Assembler::lowQuad(fetch.numbers));
        as_.shl(number.cvt32(), kGridShift);
        as_.vpbroadcastd(other, Assembler::lowQuad(fetch.numbers));
        as_.vpcmpd(otherGrid, other, fetch.numbers, 4);
        grid = grid + number;
    }
    as_.vpbroadcastd(limit, ptr[grid + kSizeAt]);
    as_.vpsubw(limit, limit, constantVector(kWindowSize));

    // Coordinates are close to linear across a block, so their least is at one of its corners.
    as_.vmovups(origin, constantVector(kCorners));
    as_.vpminuw(limit, limit, fetch.near);
    if (fetch.shape.is2x2) as_.vpminuw(limit, limit, fetch.far);
    as_.vpermd(origin, origin, limit);
    for (uint8_t exchange : {0x4e, 0xb1}) {
        as_.vpshufd(other, origin, exchange);
        as_.vpminuw(origin, origin, other);
    }

    as_.vpsubw(fetch.results[0], fetch.near, origin);
    if (fetch.shape.is2x2) {
        as_.vpsubw(fetch.results[3], fetch.far, origin);
        as_.vpord(other, fetch.results[0], fetch.results[3]);
    }
    as_.vptestmd(outside, fetch.shape.is2x2 ? other : fetch.results[0], constantWord(kOutsideWindow));
    as_.kortestw(outside, fetch.shape.hasGridNumbers ? otherGrid : outside);
    as_.jnz(fetch.byQuads, kNear);
    return grid;
}

// Four rows into two temporaries, from the address and the pitch in bytes in the first general registers.
void GridEncoder::loadWindowRows(const Fetch& fetch, int firstRow) {
    const auto& [row, pitch, unused] = fetch.generals;
    for (int pair = firstRow / 2; pair < firstRow / 2 + 2; ++pair) {
        const Xbyak::Zmm rows(fetch.temporaries[pair].getIdx());
        if (pair > 0) as_.lea(row, ptr[row + pitch * 2]);
        as_.vmovups(Assembler::vector(rows.getIdx(), 32), ptr[row]);
        as_.vinserti64x4(rows, rows, ptr[row + pitch], 1);
        const int wanted = fetch.shape.rowsToPrefetch >> 2 * pair % 4;
        if ((wanted & 1) != 0) as_.prefetcht0(ptr[row + kPrefetchBytes]);
        if ((wanted & 2) != 0) as_.prefetcht0(ptr[row + pitch + kPrefetchBytes]);
    }
}

void GridEncoder::fetchWindow(Fetch& fetch) {
    const Xbyak::RegExp grid = findWindow(fetch);
    const auto& [row, pitch, unused] = fetch.generals;
    as_.vmovd(eax, Assembler::lowQuad(fetch.temporaries[0]));
    as_.movsx(pitch, word[grid + kPitchAt]);
    as_.shl(pitch, 2);
    as_.movzx(row.cvt32(), ax);
    as_.shr(eax, 16);
    as_.imul(rax, pitch);
    as_.shl(row, 2);
    as_.add(row, ptr[grid]);
    as_.add(row, rax);
    loadWindowRows(fetch, 0);

    // Each result register starts as its lanes' places in the window, which the permutes replace.
    const auto& [nearNear, farNear, nearFar, farFar] = fetch.results;
    as_.vpmaddwd(nearNear, nearNear, constantVector(kRowStride));
    if (fetch.shape.is2x2) {
        constexpr uint8_t kThirdSelectsSecondElseFirst = 0xd8;
        as_.vpmaddwd(farFar, farFar, constantVector(kRowStride));
        as_.vmovaps(farNear, nearNear);
        as_.vmovaps(nearFar, farFar);
        as_.vpternlogd(farNear, farFar, constantWord(kColumnBits), kThirdSelectsSecondElseFirst);
        as_.vpternlogd(nearFar, nearNear, constantWord(kColumnBits), kThirdSelectsSecondElseFirst);
    }
    const auto& [rows01, rows23, rows45, rows67] = fetch.temporaries;
    const auto& [upper, lower] = fetch.masks;
    const std::span<const Vector> results = std::span(fetch.results).first(fetch.shape.results());

    as_.vptestmd(upper, nearNear, constantWord(kUpperRows));
    if (fetch.shape.is2x2) as_.vptestmd(lower, farFar, constantWord(kUpperRows));
    // Four rows may do. With mipmaps they seldom do for a 2x2 fetch, and the branch would be hard to predict.
    if (!fetch.shape.is2x2 || !fetch.shape.hasGridNumbers) {
        Xbyak::Label tall;
        as_.kortestw(upper, fetch.shape.is2x2 ? lower : upper);
        as_.jnz(tall);
        for (const Vector& result : results) as_.vpermi2d(result, rows01, rows23);
        as_.jmp(fetch.done, kNear);
        as_.L(tall);
    }

    loadWindowRows(fetch, 4);
    for (size_t i = 0; i < results.size(); ++i) {
        const Xbyak::Opmask& lanes = fetch.masks[i / 2];
        as_.vpermi2d(results[i] | lanes, rows45, rows67);
    }
    for (size_t i = 0; i < results.size(); ++i) {
        const Xbyak::Opmask& lanes = fetch.masks[i / 2];
        if (i % 2 == 0) as_.knotw(lanes, lanes);
        as_.vpermi2d(results[i] | lanes, rows01, rows23);
    }
}

// Gives each lane its grid's steps in the first temporary, or goes on to the last way if a quad has several
// grids.
void GridEncoder::describeQuads(Fetch& fetch) {
    const Vector& steps = fetch.temporaries[0];
    if (!fetch.shape.hasGridNumbers) {
        as_.mov(fetch.generals[0], ptr[fetch.grids]);
        as_.vpbroadcastd(steps, ptr[fetch.grids + kStepsAt]);
        return;
    }
    as_.vmovups(stash(kStashedNumbers), fetch.numbers);
    as_.vpshufd(steps, fetch.numbers, 0);
    as_.bitXor(steps, steps, fetch.numbers);
    as_.testBits(steps, steps);
    as_.jnz(fetch.byLanes, kNear);

    for (int quad = 0; quad < as_.lanes() / 4; ++quad) {
        as_.mov(eax, stash(kStashedNumbers, 16 * quad));
        as_.shl(eax, kGridShift);
        const Xbyak::Address grid = ptr[fetch.grids + rax];
        quad == 0 ? as_.vmovups(Assembler::lowQuad(steps), grid) : as_.insertQuad(steps, steps, grid, quad);
    }
    as_.vmovups(stash(kStashedGrids), steps);
    as_.vpshufd(steps, steps, 0xaa);
}

void GridEncoder::stashOffsets(const Fetch& fetch, int corner, const Vector& points) {
    as_.vpmaddwd(as_.scratchVector(), points, fetch.temporaries[0]);
    as_.vmovups(stash(kStashedCorners + corner), as_.scratchVector());
}

// Lanes must be asked for in order.
Xbyak::Address GridEncoder::laneAddress(const Fetch& fetch, int corner, int lane, int byte) {
    const Xbyak::Reg64& words = fetch.generals[0];
    if (fetch.shape.hasGridNumbers && lane % 4 == 0) as_.mov(words, stash(kStashedGrids, 4 * lane));
    as_.movsxd(rax, dword[as_.frame(stashOffset(kStashedCorners + corner) + 4 * lane)]);
    const int column = (lane & 1) | (lane >> 1 & 2);
    const int row = (lane >> 1 & 1) | (lane >> 2 & 2);
    if (column == 0 && (fetch.shape.rowsToPrefetch >> row & 1) != 0)
        as_.prefetcht0(ptr[words + rax * 4 + kPrefetchBytes]);
    return ptr[words + rax * 4 + byte];
}

void GridEncoder::loadWords(const Fetch& fetch, int corner, const Vector& result) {
    for (int quad = 0; quad < as_.lanes() / 4; ++quad) {
        const Vector part = Assembler::lowQuad(quad == 0 ? result : as_.scratchVector());
        as_.vmovd(part, laneAddress(fetch, corner, 4 * quad));
        for (uint8_t i = 1; i < 4; ++i) as_.vpinsrd(part, part, laneAddress(fetch, corner, 4 * quad + i), i);
        if (quad > 0) as_.insertQuad(result, result, part, quad);
    }
}

// The first row's pairs start at the near point, and the second's end at the far one.
void GridEncoder::loadPairs(const Fetch& fetch, int row) {
    const Vector& firstLanes = fetch.temporaries[0];
    const Vector& lastLanes = fetch.results[2 * row + 1];
    const auto pairOf = [&](int lane) { return laneAddress(fetch, 3 * row, lane, -4 * row); };
    for (int lane = 0; lane < as_.lanes(); lane += 2) {
        const Vector& pairs = lane % 4 == 0 ? firstLanes : lastLanes;
        const Vector part = Assembler::lowQuad(lane < 4 ? pairs : as_.scratchVector());
        as_.vmovq(part, pairOf(lane));
        as_.vmovhps(part, part, pairOf(lane + 1));
        if (lane >= 4) as_.insertQuad(pairs, pairs, part, lane / 4);
    }
    as_.vshufps(fetch.results[2 * row], firstLanes, lastLanes, 0x88);
    as_.vshufps(fetch.results[2 * row + 1], firstLanes, lastLanes, 0xdd);
}

void GridEncoder::fetchByQuads(Fetch& fetch) {
    describeQuads(fetch);
    stashOffsets(fetch, 0, fetch.near);
    if (!fetch.shape.is2x2) return loadWords(fetch, 0, fetch.results[0]);

    stashOffsets(fetch, 3, fetch.far);
    const Vector step = as_.scratchVector();
    as_.vpsubw(step, fetch.far, fetch.near);
    as_.bitXor(step, step, constantWord(kOne));
    as_.testBits(step, constantWord(kLowHalf));
    as_.jnz(fetch.byWords, kNear);
    loadPairs(fetch, 0);
    loadPairs(fetch, 1);
}

// Goes on from where fetchByQuads() gave up.
void GridEncoder::fetchByWords(Fetch& fetch) {
    as_.L(fetch.byWords);
    const Vector& differenceInX = fetch.results[0];
    const Vector scratch = as_.scratchVector();
    as_.bitXor(differenceInX, fetch.near, fetch.far);
    as_.bitAnd(differenceInX, differenceInX, constantWord(kLowHalf));
    for (int corner : {1, 2}) {
        as_.bitXor(scratch, corner == 1 ? fetch.near : fetch.far, differenceInX);
        stashOffsets(fetch, corner, scratch);
    }
    if (!fetch.shape.hasGridNumbers) {
        as_.vbroadcastsd(scratch, ptr[fetch.grids]);
        as_.vmovups(stash(kStashedGrids), scratch);
    }
    callShared(fetch, wordLoads_);
}

void GridEncoder::fetchByLanes(Fetch& fetch) {
    as_.L(fetch.byLanes);
    as_.vmovups(stash(kStashedNear), fetch.near);
    as_.vmovups(stash(kStashedFar), fetch.far);
    as_.lea(rax, ptr[fetch.grids]);
    callShared(fetch, laneLoop_);
}

void GridEncoder::callShared(Fetch& fetch, const Xbyak::Label& function) {
    as_.call(function);
    for (int i = 0; i < fetch.shape.results(); ++i) as_.vmovups(fetch.results[i], stash(kStashedCorners + i));
    as_.jmp(fetch.done, kNear);
}

// A function that replaces the stashed offsets by the words there. It changes only the scratch registers.
void GridEncoder::emitWordLoads() {
    Fetch anyFetch;
    anyFetch.shape.hasGridNumbers = true;
    anyFetch.generals[0] = rcx;
    const Vector words = as_.vector(0);
    as_.L(wordLoads_);
    as_.push(rcx);
    as_.vmovups(stash(kStashedNear), words);
    for (int corner = 0; corner < 4; ++corner) {
        loadWords(anyFetch, corner, words);
        as_.vmovups(stash(kStashedCorners + corner), words);
    }
    as_.vmovups(words, stash(kStashedNear));
    as_.pop(rcx);
    as_.ret();
}

// A function that fetches 2x2 words for each lane of the stash from the Grids at rax. It changes no register.
void GridEncoder::emitLaneLoop() {
    const std::array borrowed{rcx, rsi, rdi, r8, r9, r10};
    const auto& [lane, grid, row, x0, x1, fetched] = borrowed;
    const auto stashed = [&](int vector, int byte = 0) {
        return as_.frame(stashOffset(vector) + byte) + borrowed[0] * 4;
    };

    as_.L(laneLoop_);
    for (const Xbyak::Reg64& reg : borrowed) as_.push(reg);
    as_.mov(lane.cvt32(), as_.lanes() - 1);
    const uint8_t* nextLane = as_.getCurr();
    as_.mov(grid.cvt32(), ptr[stashed(kStashedNumbers)]);
    as_.shl(grid, kGridShift);
    as_.add(grid, rax);
    as_.movzx(x0.cvt32(), word[stashed(kStashedNear)]);
    as_.movzx(x1.cvt32(), word[stashed(kStashedFar)]);
    for (int y = 0; y < 2; ++y) {
        as_.movzx(row.cvt32(), word[stashed(kStashedNear + y, 2)]);
        as_.movsx(fetched, word[grid + kPitchAt]);
        as_.imul(row, fetched);
        as_.shl(row, 2);
        as_.add(row, ptr[grid]);
        for (int x = 0; x < 2; ++x) {
            as_.mov(fetched.cvt32(), ptr[row + (x == 0 ? x0 : x1) * 4]);
            as_.mov(ptr[stashed(kStashedCorners + 2 * y + x)], fetched.cvt32());
        }
    }
    as_.dec(lane.cvt32());
    as_.jns(nextLane);
    for (auto reg = borrowed.rbegin(); reg != borrowed.rend(); ++reg) as_.pop(*reg);
    as_.ret();
}

}  // namespace tessera::vm::jit::x86

#endif
