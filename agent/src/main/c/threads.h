// What Java cannot tell of a thread, or make it do, without starting JMX or touching its state.
#pragma once

#include "base.h"

jint JNICALL threads_frame_count(JNIEnv *jni, jobject self, jthread thread);
jlong JNICALL threads_processor_nanos(JNIEnv *jni, jobject self);
void JNICALL threads_nap(JNIEnv *jni, jobject self);
