// Tells whether a thread that is inside a patched import may ask the JVM for its stack.
#pragma once

#include "pool.h"

// Learns where the JVM keeps a thread's state. Returns false if this JVM fails the self-test.
bool pool_threads_start(JNIEnv *jni);

// Returns NULL unless a Java method called this thread's native code, and it can safely call back.
JNIEnv *pool_threads_enterable_jvm(const uintptr_t *frame);
