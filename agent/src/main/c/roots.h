// Finds the roots that Java cannot see: local variables and JNI's global references.
#pragma once

#include "base.h"

// One thread at a time may call it.
jobjectArray JNICALL roots_find(JNIEnv *jni, jobject self, jlong caller_id,
                                jobjectArray virtual_threads, jclass ignored);
