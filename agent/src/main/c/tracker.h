// Reads what the Java side knows about the allocating thread. It reads fields and calls no method:
// an allocation can happen anywhere, as while a thread-local map is resized or a class is loaded.
#pragma once

#include "library.h"

typedef enum {
  // The thread is in the agent's own code.
  PLACE_AGENT,
  // It is in a transaction whose objects the hooks track.
  PLACE_HOOKED,
  PLACE_SHARE,
  PLACE_SAMPLED
} Place;

// Returns false, perhaps with an exception pending, if a field is missing.
bool tracker_connect(JNIEnv *jni, jobject states, jclass state_class, jclass frame_class,
                     jlongArray clock);

// Lets go of the agent's classes. No other function may be running, or be called afterwards.
void tracker_disconnect(JNIEnv *jni);

// Gives a local reference to the transaction that owns what the thread creates, or NULL.
Place tracker_place(JNIEnv *jni, jthread thread, jobject *owner);

typedef struct {
  jlong transactions;
  jlong work;
} Moment;

// Adds allocated bytes to the work that the clock counts.
void tracker_add_work(JNIEnv *jni, double bytes);

Moment tracker_now(JNIEnv *jni);
