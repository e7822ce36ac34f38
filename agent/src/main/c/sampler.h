// Takes the JVM's sampled allocations, and hands those that live on to Java.
#pragma once

#include "base.h"

void JNICALL sampler_on_allocation(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object,
                                   jclass type, jlong size);

// While set, what the calling thread allocates leads to no call of JNI.
void sampler_ignore_this_thread(bool ignore);

// Any thread may call these at any time.
jboolean JNICALL sampler_has_met_thread(JNIEnv *jni, jobject self);
void JNICALL sampler_steer(JNIEnv *jni, jobject self);

// One thread of the agent at a time may call these.
jint JNICALL sampler_start(JNIEnv *jni, jobject self, jobject states, jclass state_class,
                           jclass frame_class, jstring frame_descriptor, jstring owner_descriptor,
                           jlongArray clock, jobject observer);
jboolean JNICALL sampler_stop(JNIEnv *jni, jobject self);
void JNICALL sampler_enable(JNIEnv *jni, jobject self, jboolean enabled);
void JNICALL sampler_want(JNIEnv *jni, jobject self, jobjectArray classes);
void JNICALL sampler_forget_frames(JNIEnv *jni, jobject self);
jint JNICALL sampler_next(JNIEnv *jni, jobject self, jboolean only_survivors, jobjectArray objects,
                          jlongArray numbers);
jstring JNICALL sampler_frame(JNIEnv *jni, jobject self, jint index);
