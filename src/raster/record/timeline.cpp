#include "raster/record/timeline.h"

#include "raster/jobs/scheduler.h"

namespace tessera::raster {
namespace {

constexpr size_t kMaxWeight = 2 * Timeline::kFullWeight;
constexpr size_t kMaxJobs = 64;

}  // namespace

void Timeline::submit(std::unique_ptr<Pass> pass) {
    const size_t weight = pass->weight() + pass->takeTargetWeight();
    track(Pass::submit(std::move(pass)), weight);
}

void Timeline::submit(std::unique_ptr<Job> job, size_t weight) {
    track(Scheduler::get().submit(std::move(job)), weight);
}

void Timeline::run(std::unique_ptr<Job> job) {
    lastSerial_ = Scheduler::get().submit(std::move(job));
    last().wait();
}

void Timeline::finishGeometry() { Scheduler::get().finishErrands(); }

void Timeline::track(uint64_t serial, size_t weight) {
    lastSerial_ = serial;
    inFlight_.push_back({last(), weight});
    weight_ += weight;
    while (!inFlight_.empty() &&
           (inFlight_.front().fence.passed() || weight_ > kMaxWeight || inFlight_.size() > kMaxJobs)) {
        inFlight_.front().fence.wait();
        weight_ -= inFlight_.front().weight;
        inFlight_.pop_front();
    }
}

}  // namespace tessera::raster
