// Window-system libraries load on demand, so that the driver itself needs only the C library.
#pragma once

#include <dlfcn.h>

namespace tessera::egl {

// The base of a struct whose members are TESSERA_IMPORTs. The library stays loaded for good.
class Library {
public:
    explicit Library(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)), complete_(handle_) {}

    // Whether the library and every symbol imported from it were found.
    bool complete() const { return complete_; }

protected:
    void* find(const char* name) {
        void* symbol = handle_ ? dlsym(handle_, name) : nullptr;
        if (!symbol) complete_ = false;
        return symbol;
    }

private:
    void* handle_;
    bool complete_;
};

template <typename Imports>
const Imports& loaded() {
    static const Imports imports;
    return imports;
}

// A pointer with the name and the type of one of the library's functions or variables.
#define TESSERA_IMPORT(name) decltype(&::name) const name = reinterpret_cast<decltype(&::name)>(find(#name))

}  // namespace tessera::egl
