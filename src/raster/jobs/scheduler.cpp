#include "raster/jobs/scheduler.h"

#include <sched.h>

#include <algorithm>
#include <csignal>

#include "base/float_mode.h"
#include "base/immortal.h"
#include "base/settings.h"

namespace tessera::raster {
namespace {

using Clock = std::chrono::steady_clock;

// Waking from sleep takes longer than most gaps between jobs, so an idle thread first watches for a while.
constexpr std::chrono::microseconds kWatchTime{200};
constexpr size_t kWorkerStackBytes = size_t{512} * 1024;

void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    asm volatile("yield");
#endif
}

// The scheduler's lock is held for nanoseconds, which is not worth a trip through the kernel.
void relock(std::unique_lock<std::mutex>& lock) {
    for (int tries = 0; tries < 100; tries++) {
        if (lock.try_lock()) return;
        relax();
    }
    lock.lock();
}

std::unique_lock<std::mutex> acquire(std::mutex& mutex) {
    std::unique_lock lock(mutex, std::defer_lock);
    relock(lock);
    return lock;
}

template <typename Work>
void whileUnlocked(std::unique_lock<std::mutex>& lock, Work work) {
    lock.unlock();
    work();
    relock(lock);
}

}  // namespace

Scheduler& Scheduler::get() { return immortal<Scheduler>(); }

Scheduler::Scheduler() {
    // Never exceeded, so that giving a workspace back cannot fail.
    spareWorkspaces_.reserve(8);
    pthread_atfork([] { get().lockWhenIdle(); }, [] { get().unlock(); }, [] { get().resetInChild(); });
}

Scheduler::Lock Scheduler::admit() {
    const Lock door = acquire(door_);
    Lock lock = acquire(mutex_);
    startWorkers();
    return lock;
}

uint64_t Scheduler::submit(std::unique_ptr<Job> job) {
    const bool isSmall = job->isSmall();
    Lock lock = admit();
    jobs_.push_back({std::move(job), isSmall});
    largeJobs_ += isSmall ? 0 : 1;
    const uint64_t serial = ++submitted_;
    if (workers_.empty() || largeJobs_ == 0)
        whileUnlocked(lock, [&] { workUntilDone(serial); });
    else
        announce(Wake::Yes);
    return serial;
}

void Scheduler::submit(Errand& errand) {
    Lock lock = admit();
    errands_.push_back(&errand);
    errandsSubmitted_++;
    announce(Wake::Yes);
    if (workers_.empty()) whileUnlocked(lock, [&] { workUntil([&] { return errand.done.load(); }); });
}

void Scheduler::runHere(const std::function<void(Workspace&)>& work) {
    const ScopedFloatMode floatMode;
    Workspace workspace;
    Lock lock = acquire(mutex_);
    if (!spareWorkspaces_.empty()) {
        workspace = std::move(spareWorkspaces_.back());
        spareWorkspaces_.pop_back();
    }
    whileUnlocked(lock, [&] { work(workspace); });
    if (spareWorkspaces_.size() < spareWorkspaces_.capacity())
        spareWorkspaces_.push_back(std::move(workspace));
}

void Scheduler::workUntil(const std::function<bool()>& condition) {
    if (condition()) return;
    runHere([this, &condition](Workspace& workspace) {
        Lock lock = acquire(mutex_);
        workUntil(lock, workspace, kCaller, condition);
        // What this thread has uncovered and now leaves must not wait for it to come back.
        if (!jobs_.empty() || !errands_.empty()) announce(Wake::Yes);
    });
}

void Scheduler::workUntilDone(uint64_t serial) {
    workUntil([this, serial] { return isDone(serial); });
}

void Scheduler::finishErrands() {
    const uint64_t submitted = errandsSubmitted_;
    workUntil([this, submitted] { return errandsDone_ >= submitted; });
}

bool Scheduler::sleepUntilDone(uint64_t serial, std::chrono::nanoseconds timeout) {
    constexpr std::chrono::nanoseconds kForever = std::chrono::hours(24 * 365);
    Lock lock = acquire(mutex_);
    sleepingCallers_++;
    const bool done = wakeUp_.wait_for(lock, std::min(timeout, kForever), [&] { return isDone(serial); });
    sleepingCallers_--;
    return done;
}

void Scheduler::workUntil(Lock& lock, Workspace& workspace, int thread,
                          const std::function<bool()>& condition) {
    while (!condition())
        if (!runErrand(lock, workspace) && !runJob(lock, workspace, thread)) idle(lock, thread);
}

bool Scheduler::runErrand(Lock& lock, Workspace& workspace) {
    const auto found = std::find_if(errands_.begin(), errands_.end(),
                                    [&](const Errand* errand) { return isDone(errand->after); });
    if (found == errands_.end()) return false;
    Errand& errand = **found;
    errands_.erase(found);
    whileUnlocked(lock, [&] { errand.run(workspace); });
    errandsDone_++;
    errand.done.store(true, std::memory_order_release);
    announce(Wake::No);
    return true;
}

bool Scheduler::runJob(Lock& lock, Workspace& workspace, int thread) {
    if (jobs_.empty()) return false;
    Job* job = jobs_.front().job.get();
    if (phase_ == Phase::Waiting && job->ready()) {
        phase_ = Phase::Starting;
        int count = 0;
        whileUnlocked(lock, [&] { count = job->start(); });
        tasks_.deal(count, static_cast<int>(workers_.size()) + 1);
        phase_ = Phase::Working;
        if (count > 1 && !jobs_.front().isSmall) announce(Wake::Yes);
    } else if (phase_ != Phase::Working || !tasks_.mayHaveMore()) {
        return false;
    }
    participants_++;
    Tasks tasks(tasks_, thread);
    if (tasks_.mayHaveMore()) whileUnlocked(lock, [&] { job->work(tasks, workspace); });
    if (--participants_ == 0) finishJob(lock);
    return true;
}

void Scheduler::finishJob(Lock& lock) {
    // The job lets go of what it used before anyone can see that it is done.
    phase_ = Phase::Finishing;
    std::unique_ptr<Job> job = std::move(jobs_.front().job);
    whileUnlocked(lock, [&] { job.reset(); });
    largeJobs_ -= jobs_.front().isSmall ? 0 : 1;
    jobs_.pop_front();
    phase_ = Phase::Waiting;
    finished_.fetch_add(1, std::memory_order_release);
    announce(Wake::No);
}

void Scheduler::announce(Wake wake) {
    // Workers would only contend for the lock, to find nothing.
    if (isIdle() && watchingCallers_ == 0 && sleepingCallers_ == 0 && !stopping_) return;
    news_.fetch_add(1, std::memory_order_relaxed);
    if (wake == Wake::Yes || sleepingCallers_ != 0 || stopping_) wakeUp_.notify_all();
}

void Scheduler::idle(Lock& lock, int thread) {
    const uint32_t seen = news_.load(std::memory_order_relaxed);
    const auto hasNews = [&] { return news_.load(std::memory_order_relaxed) != seen; };
    const int callers = thread == kCaller ? 1 : 0;
    watchingCallers_ += callers;
    whileUnlocked(lock, [&] {
        for (const auto end = Clock::now() + kWatchTime; !hasNews() && Clock::now() < end;) {
            for (int i = 0; i < 64 && !hasNews(); i++) relax();
            if (!hasNews()) sched_yield();
        }
    });
    watchingCallers_ -= callers;
    if (hasNews()) return;
    sleepingCallers_ += callers;
    wakeUp_.wait(lock);
    sleepingCallers_ -= callers;
}

void Scheduler::startWorkers() {
    if (workersStarted_ || stopping_) return;
    workers_.reserve(settings().threads);
    workersStarted_ = true;
    workersNumbered_ = 0;

    // Workers inherit a mask that blocks every signal, so the program's handlers run on its own threads.
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    // No less than the default, because the program's thread-local variables are taken out of it.
    size_t stackBytes = 0;
    pthread_attr_getstacksize(&attributes, &stackBytes);
    pthread_attr_setstacksize(&attributes, std::max(stackBytes, kWorkerStackBytes));
    const auto main = [](void* scheduler) -> void* {
        static_cast<Scheduler*>(scheduler)->workerMain();
        return nullptr;
    };
    // If the system refuses a thread, the same work is done with fewer.
    pthread_t worker;
    for (int i = 1; i < settings().threads && pthread_create(&worker, &attributes, main, this) == 0; i++)
        workers_.push_back(worker);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &saved, nullptr);
}

void Scheduler::workerMain() {
    pthread_setname_np(pthread_self(), "tessera");
    const ScopedFloatMode floatMode;
    Workspace workspace;
    Lock lock = acquire(mutex_);
    workUntil(lock, workspace, ++workersNumbered_, [this] { return stopping_ && isIdle(); });
}

void Scheduler::lockWhenIdle() {
    door_.lock();
    const ScopedFloatMode floatMode;
    Workspace workspace;
    Lock lock = acquire(mutex_);
    workUntil(lock, workspace, kCaller, [this] { return isIdle(); });
    lock.release();
}

void Scheduler::unlock() {
    mutex_.unlock();
    door_.unlock();
}

void Scheduler::release() {
    lockWhenIdle();
    Lock lock(mutex_, std::adopt_lock);
    door_.unlock();
    if (stopping_) return;
    stopping_ = true;
    const std::vector<pthread_t> workers = std::exchange(workers_, {});
    announce(Wake::Yes);
    whileUnlocked(lock, [&] {
        for (const pthread_t worker : workers) pthread_join(worker, nullptr);
    });
    stopping_ = false;
    workersStarted_ = false;
    spareWorkspaces_.clear();
}

void Scheduler::resetInChild() {
    // The other threads are gone, but the condition variable still counts those that were asleep on it.
    new (&wakeUp_) std::condition_variable;
    watchingCallers_ = sleepingCallers_ = 0;
    workers_.clear();
    workersStarted_ = false;
    stopping_ = false;
    unlock();
}

}  // namespace tessera::raster
