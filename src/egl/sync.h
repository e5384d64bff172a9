#pragma once

#include <condition_variable>
#include <mutex>

#include "egl/error.h"
#include "raster/fence.h"

namespace tessera::egl {

class Sync {
public:
    virtual ~Sync() = default;

    virtual EGLenum type() const = 0;
    // Whether the sync was signalled within `timeout`, which may be 0 or EGL_FOREVER.
    virtual bool wait(EGLTime timeout) = 0;
    // The handle is gone, so nobody may be left waiting.
    virtual void abandon() {}
};

class FenceSync final : public Sync {
public:
    explicit FenceSync(raster::Fence fence) : fence_(fence) {}

    EGLenum type() const override { return EGL_SYNC_FENCE; }
    bool wait(EGLTime timeout) override;

private:
    const raster::Fence fence_;
};

class ReusableSync final : public Sync {
public:
    EGLenum type() const override { return EGL_SYNC_REUSABLE_KHR; }
    bool wait(EGLTime timeout) override;
    void abandon() override { setSignaled(true); }
    void setSignaled(bool signaled);

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool signaled_ = false;
    uint64_t signalCount_ = 0;  // A signal releases its waiters even if it is withdrawn before they wake.
};

}  // namespace tessera::egl
