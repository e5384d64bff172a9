// Random programs whose results are fully defined, and memory to run them on.
#pragma once

#include <cstdint>
#include <vector>

#include "shader_vm/kernel.h"

namespace tessera::vm {

// A program of about `statements` operations of all kinds, as no optimizer has seen it.
Program randomProgram(uint32_t seed, int statements);

// What a random program reads and writes.
class RandomMemory {
public:
    RandomMemory(uint32_t seed, size_t items);
    RandomMemory(const RandomMemory&) = delete;
    RandomMemory& operator=(const RandomMemory&) = delete;

    // Puts the output back as it was at first.
    Arguments freshArguments();
    const std::vector<uint32_t>& output() const { return output_; }

private:
    std::vector<uint32_t> inputs_;
    std::vector<uint32_t> table_;
    std::vector<uint32_t> initialOutput_;
    std::vector<uint32_t> output_;
    std::vector<Grid> grids_;
    std::vector<const void*> pointers_;
};

}  // namespace tessera::vm
