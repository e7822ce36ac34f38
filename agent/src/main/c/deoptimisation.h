// When HotSpot leaves compiled code, it makes the objects that the compiler had removed, and may
// sample them. It has room for one such change on each thread, so Java code that ran then and left
// compiled code in its turn would crash the JVM.
#pragma once

#include "base.h"

// Learns where the JVM's code for that is, and how to see who has called the JVM.
void deoptimisation_start(JNIEnv *jni);

void JNICALL deoptimisation_on_code(jvmtiEnv *env, const char *name, const void *code, jint length);

// For the thread that is in an event's callback. It is always true where that cannot be told.
bool deoptimisation_may_be_under_way(JNIEnv *jni);
