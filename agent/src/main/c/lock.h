// A mutex for every platform. Its holder must not call the JVM, which may suspend a thread in any
// call: a debugger that stopped one thread would then stop all that allocate.
#pragma once

#ifdef _WIN32
#include <windows.h>
typedef SRWLOCK Lock;
#define UNLOCKED SRWLOCK_INIT
static inline void lock_acquire(Lock *lock) { AcquireSRWLockExclusive(lock); }
static inline void lock_release(Lock *lock) { ReleaseSRWLockExclusive(lock); }
#else
#include <pthread.h>
typedef pthread_mutex_t Lock;
#define UNLOCKED PTHREAD_MUTEX_INITIALIZER
static inline void lock_acquire(Lock *lock) { pthread_mutex_lock(lock); }
static inline void lock_release(Lock *lock) { pthread_mutex_unlock(lock); }
#endif
