#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tessera::vm::jit {

// Pages of their own for one kernel's code: writable while they are filled, executable ever after.
// Sharing pages would need a second, writable view of running code, which a fork would also share.
class CodeMemory {
public:
    explicit CodeMemory(std::span<const uint8_t> code);
    ~CodeMemory();
    CodeMemory(const CodeMemory&) = delete;
    CodeMemory& operator=(const CodeMemory&) = delete;

    // Null if the system refused.
    uint8_t* start() const { return start_; }

private:
    uint8_t* start_ = nullptr;
    size_t size_;
};

}  // namespace tessera::vm::jit
