#include "shader_vm/jit/code_memory.h"

#include <sys/mman.h>

#include <cstring>

namespace tessera::vm::jit {

CodeMemory::CodeMemory(std::span<const uint8_t> code) : size_(code.size()) {
    void* pages =
        mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages == MAP_FAILED) return;
    std::memcpy(pages, code.data(), size_);
    if (mprotect(pages, size_, PROT_READ | PROT_EXEC) != 0) {
        munmap(pages, size_);
        return;
    }
    start_ = static_cast<uint8_t*>(pages);
}

CodeMemory::~CodeMemory() {
    if (start_) munmap(start_, size_);
}

}  // namespace tessera::vm::jit
