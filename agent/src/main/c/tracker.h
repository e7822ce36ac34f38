// Reads what the Java side knows about the allocating thread. It reads fields and calls no method
// for that: an allocation can happen anywhere, as while a thread-local map is resized.
#pragma once

#include "base.h"

typedef enum {
  // The thread is in the agent's own code.
  PLACE_AGENT,
  // It is in a transaction whose objects the hooks track.
  PLACE_HOOKED,
  PLACE_SHARE,
  PLACE_SAMPLED
} Place;

// The arguments of LeakChaserLibrary.startSampling.
typedef struct {
  jobject states;
  jclass state_class, frame_class;
  jstring frame_descriptor, owner_descriptor;
  jlongArray clock;
  jobject observer;
} Connection;

// What Java has asked of the sampler.
typedef struct {
  bool calls_back;
  jlong density;
} Steering;

// Returns false, perhaps with an exception pending, if a field is missing.
bool tracker_connect(JNIEnv *jni, const Connection *connection);

// Lets go of the agent's classes. No other function may be running, or be called afterwards.
void tracker_disconnect(JNIEnv *jni);

// Gives a local reference to the transaction that owns what the thread creates, or NULL.
Place tracker_place(JNIEnv *jni, jthread thread, jobject *owner);

// Adds allocated bytes to the work that the clock counts.
Steering tracker_add_work(JNIEnv *jni, double bytes);

// Runs the observer on this thread, and lets nothing that it throws reach the application.
void tracker_call_back(JNIEnv *jni);
