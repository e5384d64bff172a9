#include "egl/platform/probe.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace tessera::egl {
namespace {

// Through a pipe, a bad address is an error and not a signal. The raw call keeps sanitizers from objecting.
const void* readPointer(uintptr_t address) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return nullptr;
    const void* pointer = nullptr;
    constexpr ssize_t kBytes = sizeof pointer;
    const bool readable =
        syscall(SYS_write, ends[1], address, kBytes) == kBytes && read(ends[0], &pointer, kBytes) == kBytes;
    close(ends[0]);
    close(ends[1]);
    return readable ? pointer : nullptr;
}

}  // namespace

bool pointsToSymbol(const void* object, size_t offset, const char* library, const char* symbol) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return false;
    // A program that names a library's variable holds the copy that the library then uses.
    const void* inProgram = dlsym(RTLD_DEFAULT, symbol);
    const void* inLibrary = dlsym(handle, symbol);
    dlclose(handle);
    const void* pointer = readPointer(reinterpret_cast<uintptr_t>(object) + offset);
    return pointer && (pointer == inProgram || pointer == inLibrary);
}

}  // namespace tessera::egl
