// Takes the JVM's sampled allocations, and hands those that live on to Java.
#pragma once

#include "library.h"

void JNICALL sampler_on_allocation(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object,
                                   jclass type, jlong size);
void JNICALL sampler_on_thread_start(jvmtiEnv *env, JNIEnv *jni, jthread thread);
void JNICALL sampler_on_class(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass type);

// Calls nothing of the JVM, so it may run inside a pause.
void sampler_on_pause_end(void);

// While set, what the calling thread allocates leads to no call of JNI.
void sampler_ignore_this_thread(bool ignore);

// Any thread may call these at any time.
void JNICALL sampler_add(JNIEnv *jni, jobject self, jobject object, jfloat weight);
jboolean JNICALL sampler_has_met_thread(JNIEnv *jni, jobject self);
jlong JNICALL sampler_bytes_since_pause(JNIEnv *jni, jobject self);
void JNICALL sampler_steer(JNIEnv *jni, jobject self);
void JNICALL sampler_age(JNIEnv *jni, jobject self);

// One thread at a time may call these.
jint JNICALL sampler_start(JNIEnv *jni, jobject self, jobject states, jclass state_class,
                           jclass frame_class, jlongArray clock, jlong pinnable_heap);
jboolean JNICALL sampler_stop(JNIEnv *jni, jobject self);
jint JNICALL sampler_next(JNIEnv *jni, jobject self, jint most_left, jobjectArray objects,
                          jdoubleArray numbers, jlongArray frames);
jstring JNICALL sampler_frame(JNIEnv *jni, jobject self, jint index);
