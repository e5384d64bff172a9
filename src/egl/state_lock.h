#pragma once

namespace tessera::egl {

// Holds the one lock over what threads share here: the displays, the handles, and who has what current.
// It is held briefly, never around a call into GL or a destructor, and is free in the child of a fork.
class StateLock {
public:
    StateLock();
    ~StateLock();
    StateLock(const StateLock&) = delete;
    StateLock& operator=(const StateLock&) = delete;
};

}  // namespace tessera::egl
