// What the parts that find a pool's takers share. java.lang.LeakChaserPools documents them.
#pragma once

#include <stdint.h>

#include "base.h"

// Elsewhere only pooled buffers can be watched.
#if defined(__linux__) && defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))
#define CAN_PATCH 1
#endif

// These must equal the constants of LeakChaserPools.
typedef enum { POOL_MALLOC, POOL_DESCRIPTORS, POOL_BUFFERS, POOLS } Pool;

// Who is taking: a native method of ours has `jni`, and a patched import has the other two.
typedef struct {
  JNIEnv *jni;
  uintptr_t code;
  const uintptr_t *frame;
} Caller;

#define CALLER_OF_IMPORT \
  ((Caller){.code = (uintptr_t)__builtin_return_address(0), .frame = __builtin_frame_address(0)})

// Its high bits depend on all of the number's.
static inline uint64_t pool_hash(uint64_t number) { return number * 0x9E3779B97F4A7C15u; }
