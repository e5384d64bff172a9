#include "raster/probe/meter.h"

#include <bit>
#include <ctime>
#include <utility>

#include "raster/probe/shaded_chunk.h"
#include "raster/tile/tile_memory.h"

namespace tessera::raster {
namespace {

// Charges the time since this thread's last switch to the counter that was running, and returns that counter.
Counter* switchTo(Counter* next) {
    [[gnu::tls_model("initial-exec")]] static constinit thread_local Counter* running = nullptr;
    [[gnu::tls_model("initial-exec")]] static constinit thread_local uint64_t since = 0;
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    const uint64_t now = time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
    if (running) *running += now - since;
    since = now;
    return std::exchange(running, next);
}

}  // namespace

void DrawMeter::countGeometry(const ShadedChunk& shaded) {
    uint32_t toDraw = 0;
    uint32_t toClip = 0;
    for (uint32_t first = 0; first < shaded.chunk.primitives; first += vm::kLanes) {
        const uint32_t lanes = (1U << std::min<uint32_t>(shaded.chunk.primitives - first, vm::kLanes)) - 1;
        toDraw += std::popcount(shaded.culled[first / vm::kLanes].toDraw & lanes);
        toClip += std::popcount(shaded.culled[first / vm::kLanes].toClip & lanes);
    }
    primitives += shaded.chunk.primitives;
    clipped += toClip;
    culled += shaded.chunk.primitives - toDraw - toClip;
    if (census) census->add(shaded);
}

void DrawMeter::countShaded(std::span<const Fragments> fragments) {
    uint64_t count = 0;
    for (const Fragments& block : fragments) {
        // A pixel is shaded once, however many of its samples are covered.
        const uint64_t halves = block.coverage | block.coverage >> 2 * vm::kLanes;
        count += std::popcount(static_cast<uint16_t>(halves | halves >> vm::kLanes));
    }
    fragmentsShaded += count;
}

void Stopwatch::start() { outer_ = switchTo(total_); }

void Stopwatch::stop() { switchTo(outer_); }

}  // namespace tessera::raster
