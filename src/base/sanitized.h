#pragma once

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TESSERA_SANITIZED 1
#elif defined(__has_feature)
#define TESSERA_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define TESSERA_SANITIZED 0
#endif

namespace tessera {

// A sanitizer sees the bounds and the lifetime of only what comes straight from the heap, so pools and
// arenas step aside for it.
constexpr bool kSanitized = TESSERA_SANITIZED;

}  // namespace tessera
