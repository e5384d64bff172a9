// eglGetDisplay gets a bare pointer, and has to tell what it points at without trusting it.
#pragma once

#include <cstddef>

namespace tessera::egl {

// Whether the word `offset` bytes into `object` is readable and holds the address of `symbol` in `library`.
// It loads nothing: a program that has such an object has the library too.
bool pointsToSymbol(const void* object, size_t offset, const char* library, const char* symbol);

}  // namespace tessera::egl
