#pragma once

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "raster/jobs/job.h"

namespace tessera::raster {

// The process's one pool of workers, shared by all contexts. A thread that waits does work meanwhile, so
// there is one worker fewer than there are threads to use, and with none the callers do everything.
class Scheduler {
public:
    static Scheduler& get();
    Scheduler();

    // Returns the job's serial, which rises by one with each. A small job is done there and then, unless
    // it has to wait for a large one.
    uint64_t submit(std::unique_ptr<Job> job);
    // The errand must live until it is done.
    void submit(Errand& errand);

    bool isDone(uint64_t serial) const { return finished_.load(std::memory_order_acquire) >= serial; }
    // `condition` may change only through a Job or an Errand being done.
    void workUntil(const std::function<bool()>& condition);
    void workUntilDone(uint64_t serial);
    // Works until as many errands are done as had been submitted.
    void finishErrands();
    bool sleepUntilDone(uint64_t serial, std::chrono::nanoseconds timeout);

    // Lends the calling thread a workspace, for work outside any job.
    void runHere(const std::function<void(Workspace&)>& work);

    // Finishes all work and ends the workers.
    void release();

private:
    enum class Phase : uint8_t { Waiting, Starting, Working, Finishing };
    enum class Wake : bool { No, Yes };  // Whether news is worth waking a sleeping worker for.
    using Lock = std::unique_lock<std::mutex>;

    struct Queued {
        std::unique_ptr<Job> job;
        bool isSmall;
    };

    // Threads are numbered: workers from 1, and every caller as this.
    static constexpr int kCaller = 0;

    void startWorkers();
    void workerMain();
    void workUntil(Lock& lock, Workspace& workspace, int thread, const std::function<bool()>& condition);
    bool runErrand(Lock& lock, Workspace& workspace);
    bool runJob(Lock& lock, Workspace& workspace, int thread);
    void finishJob(Lock& lock);
    void announce(Wake wake);
    void idle(Lock& lock, int thread);
    bool isIdle() const { return jobs_.empty() && errandsDone_ == errandsSubmitted_; }
    Lock admit();
    void lockWhenIdle();
    void unlock();
    void resetInChild();

    // Held by a thread that waits for all work to end, which it might never do if more kept coming.
    std::mutex door_;
    std::mutex mutex_;
    std::deque<Errand*> errands_;
    std::atomic<uint64_t> errandsSubmitted_ = 0;
    std::atomic<uint64_t> errandsDone_ = 0;
    std::deque<Queued> jobs_;
    int largeJobs_ = 0;
    uint64_t submitted_ = 0;

    // Of the first job.
    Phase phase_ = Phase::Waiting;
    int participants_ = 0;
    TaskShares tasks_;

    std::vector<pthread_t> workers_;
    int workersNumbered_ = 0;
    bool workersStarted_ = false;
    bool stopping_ = false;
    std::vector<Workspace> spareWorkspaces_;
    std::condition_variable wakeUp_;
    int watchingCallers_ = 0;
    int sleepingCallers_ = 0;  // They wait for work to end, so all news wakes them.

    alignas(kCacheLine) std::atomic<uint64_t> finished_ = 0;
    // Rises whenever a waiting thread should look again.
    std::atomic<uint32_t> news_ = 0;
};

}  // namespace tessera::raster
