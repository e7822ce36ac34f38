// The hooks that report to pool_samples.h. To put them in again reaches libraries that were loaded
// since, and returns NULL or why it cannot be done.
#pragma once

#include "pool.h"

const char *pool_malloc_hook(void);
void pool_malloc_unhook(void);

const char *pool_descriptors_hook(void);
void pool_descriptors_unhook(void);

// The JVM's own imports are left alone, so Unsafe's blocks need hooks of their own. They are left
// out on a JDK whose Unsafe has other methods.
void pool_unsafe_hook(JNIEnv *jni);
void pool_unsafe_unhook(JNIEnv *jni);
