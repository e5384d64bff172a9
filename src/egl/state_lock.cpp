#include "egl/state_lock.h"

#include <pthread.h>

namespace tessera::egl {
namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void lock() { pthread_mutex_lock(&mutex); }
void unlock() { pthread_mutex_unlock(&mutex); }

[[maybe_unused]] const int kForkHandlers = pthread_atfork(lock, unlock, unlock);

}  // namespace

StateLock::StateLock() { lock(); }
StateLock::~StateLock() { unlock(); }

}  // namespace tessera::egl
